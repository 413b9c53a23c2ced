//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Find the arrays behind a nest's addresses.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Arrays.h"
#include "polly/Nest/GuardBuilder.h"
#include "polly/Nest/IndexAnalysis.h"
#include "polly/Nest/Operations.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/IntrinsicInst.h"
#include <numeric>

using namespace llvm;

namespace polly::nest {
namespace {

/// The events that go through one array.
struct Group {
  Array *Arr;
  /// An invariant part of the offset that sets these events apart.
  Polynomial Origin;
  bool HoldsIndex;
  SmallVector<MemoryEvent *, 4> Events = {};
  SmallVector<Access, 4> Elements = {};
  const Footprint *Touched = nullptr;
};

class ArrayFinder {
public:
  ArrayFinder(Nest &N, ControlFlow &Flow, IndexAnalysis &Indices,
              GuardBuilder &Tests, AAResults &AA)
      : N(N), Flow(Flow), Indices(Indices), Tests(Tests), AA(AA) {}

  bool run();

private:
  Symbol rootOf(const MemoryEvent &E) const;
  Type *elementType(const MemoryEvent &E) const;
  bool addLoop(MutableArrayRef<MemoryEvent> Sides);
  Polynomial originOf(const Polynomial &Offset) const;
  bool addToGroup(MemoryEvent &E);
  bool addSubscripts(Group &G);
  bool mayOverlap(const Group &A, const Group &B);
  const Footprint *footprint(Group &G);

  Nest &N;
  ControlFlow &Flow;
  IndexAnalysis &Indices;
  GuardBuilder &Tests;
  AAResults &AA;
  DenseMap<const Instruction *, Type *> BlockTypes;
  std::deque<Group> Groups;
};

} // namespace

/// The pointer, or the table of rows, that \p E goes through.
Symbol ArrayFinder::rootOf(const MemoryEvent &E) const {
  Symbol Base = N.baseOf(E.Address);
  return Indices.isRowField(Base) ? N.baseOf(N.parameter(Base).Operands[0])
                                  : Base;
}

Type *ArrayFinder::elementType(const MemoryEvent &E) const {
  return E.Data ? E.Data->getType() : BlockTypes.lookup(E.Inst);
}

/// Turns a memset or memcpy back into a loop over the elements that the rest of
/// the nest sees.
bool ArrayFinder::addLoop(MutableArrayRef<MemoryEvent> Sides) {
  MemoryEvent &Write = Sides.back();
  Type *Ty = nullptr;
  for (const MemoryEvent &Side : Sides)
    for (const MemoryEvent &E : Flow.Events)
      if (!isa<MemIntrinsic>(E.Inst) && rootOf(E) == rootOf(Side) &&
          !Tests.isIndexLoad(*E.Inst) && !elementType(E)->isPointerTy())
        Ty = elementType(E);
  if (!Ty)
    Ty = Type::getIntNTy(Write.Inst->getContext(),
                         Write.Length.divideExactly(8)   ? 64
                         : Write.Length.divideExactly(4) ? 32
                                                         : 8);
  int64_t Size = Ty->getScalarSizeInBits() / 8;
  std::optional<Polynomial> Count = Write.Length.divideExactly(Size);
  auto *Set = dyn_cast<MemSetInst>(Write.Inst);
  if (!Count || !Count->isAffine() ||
      (Set && !isa<ConstantInt>(Set->getValue())))
    return N.reject(Write.Inst,
                    "this block of memory is not a row of elements");
  BlockTypes[Write.Inst] = Ty;
  Symbol X = N.addCounter(Write.Inst->getDebugLoc());
  for (MemoryEvent &E : Sides) {
    E.At.Loops.push_back(X);
    E.At.Domain = E.At.Domain & between(0, X, *Count - 1);
    E.Address = E.Address + X * Size;
  }
  return Tests.admit(Write.At.Domain);
}

/// The terms of \p Offset with a parameter that is neither a bound nor a
/// stride. They place a part within a larger block, and nothing could be proved
/// about two such parts; a test for overlap does better.
Polynomial ArrayFinder::originOf(const Polynomial &Offset) const {
  auto IsShape = [&](Symbol S) {
    return any_of(Flow.Events, [&](const MemoryEvent &E) {
      return !Indices.isInvariant(E.Address.coefficient(S)) ||
             any_of(E.At.Domain, [&](auto &P) { return P.uses(S); });
    });
  };
  return Offset - Offset.map([&](Symbol S) -> Polynomial {
    return !Indices.isInvariant(S) || IsShape(S) ? Polynomial(S) : 0;
  });
}

bool ArrayFinder::addToGroup(MemoryEvent &E) {
  Array Key{Array::Memory, rootOf(E)};
  Symbol Base = N.baseOf(E.Address);
  Access A{nullptr, elementType(E)};
  A.Offset = E.Address - Base;
  if (isa<LoadInst, StoreInst>(E.Inst))
    A.Alignment = std::min(getLoadStoreAlignment(E.Inst), Align(A.size()));

  if (!E.Twin.isZero()) {
    Key.Kind = Array::Pair;
    Key.Twin = E.Twin;
    A.Row = E.Turn;
  } else if (Base != Key.Base) {
    Key.Kind = Array::Rows;
    for (const MemoryEvent &O : Flow.Events)
      if (Symbol Row = N.baseOf(O.Address);
          Indices.isRowField(Row) && rootOf(O) == Key.Base)
        for (const Polynomial::Term &T : N.parameter(Row).Operands[0].terms())
          if (T.Monomial && Symbol(T.Monomial) != Key.Base)
            Key.RowStride = std::gcd(Key.RowStride, T.Coefficient);
    Polynomial Entry = N.parameter(Base).Operands[0] - Key.Base;
    Key.RowField = mod(Entry.constant(), Key.RowStride);
    std::optional<Polynomial> Row =
        (Entry - Key.RowField).divideExactly(Key.RowStride);
    if (!Row || any_of(Indices.Sources[Base], [&](const Instruction *Load) {
          return Flow.reaches(*Load) && !Flow.placeOf(*Load).Conditions.empty();
        }))
      return N.reject(E.Inst, "the rows that this reads depend on data");
    A.Row = *Row;
  }

  // A struct's other fields lie apart from the array in it.
  bool Fixed = Indices.isInvariant(A.Offset) && Key.Kind == Array::Memory;
  bool HoldsIndex = !E.IsWrite && Tests.isIndexLoad(*E.Inst);
  N.Test.Chores[E.At.Loops.back()] += HoldsIndex;
  bool Apart = Fixed && (HoldsIndex || any_of(Flow.Events, [&](auto &O) {
                           return rootOf(O) == Key.Base &&
                                  elementType(O)->getScalarSizeInBits() !=
                                      A.Ty->getScalarSizeInBits();
                         }));
  Polynomial Origin = Apart ? A.Offset + Base : originOf(A.Offset);
  auto G = find_if(Groups, [&](const Group &O) {
    return O.Arr->Kind == Key.Kind && O.Arr->Base == Key.Base &&
           O.Arr->RowField == Key.RowField && O.Arr->Twin == Key.Twin &&
           O.Origin == Origin && O.HoldsIndex == HoldsIndex;
  });
  if (G == Groups.end())
    G = Groups.insert(G, {&N.addArray(Key), Origin, HoldsIndex});
  G->Arr->Written |= E.IsWrite;
  A.Arr = G->Arr;
  G->Events.push_back(&E);
  G->Elements.push_back(A);
  return true;
}

bool ArrayFinder::addSubscripts(Group &G) {
  int64_t Size = G.Elements[0].size();
  Polynomial Origin = G.Origin.substitute(G.Arr->Base, 0);
  if (!G.Origin.uses(G.Arr->Base))
    Origin = Origin + G.Elements[0].Offset.constant() % Size;
  SmallVector<Polynomial, 4> Offsets;
  for (auto [A, E] : zip(G.Elements, G.Events)) {
    std::optional<Polynomial> Offset = (A.Offset - Origin).divideExactly(Size);
    if (N.hiddenCounters(A.Offset))
      return N.reject(E->Inst, "it writes an array that it indexes with a "
                               "minimum or maximum");
    if (A.size() != Size || !Offset)
      return N.reject(E->Inst, "it writes an array whose elements it accesses "
                               "in different sizes");
    Offsets.push_back(*Offset);
  }
  auto Subscripts = delinearize(N, Tests, Offsets, G.Events);
  if (!Subscripts)
    return false;
  for (auto [A, S] : zip(G.Elements, *Subscripts)) {
    if (G.Arr->Kind == Array::Rows)
      A.Subscripts.push_back(A.Row);
    append_range(A.Subscripts, S);
  }
  return true;
}

bool ArrayFinder::mayOverlap(const Group &A, const Group &B) {
  const Parameter &P = N.parameter(A.Arr->Base), &Q = N.parameter(B.Arr->Base);
  if (A.Arr->Kind == Array::Memory && B.Arr->Kind == Array::Memory &&
      P.Kind == Parameter::Input && Q.Kind == Parameter::Input &&
      AA.isNoAlias(MemoryLocation::getBeforeOrAfter(P.V),
                   MemoryLocation::getBeforeOrAfter(Q.V)))
    return false;

  auto Differ = [&](const MemoryEvent *X, const MemoryEvent *Y) {
    if (isa<MemIntrinsic>(X->Inst) || isa<MemIntrinsic>(Y->Inst))
      return false;
    MemoryLocation L = wholeObject(*X->Inst), R = wholeObject(*Y->Inst);
    return AA.isNoAlias(L, R) &&
           !AA.isNoAlias(L.getWithoutAATags(), R.getWithoutAATags());
  };
  return any_of(A.Events, [&](const MemoryEvent *X) {
    return any_of(B.Events, [&](const MemoryEvent *Y) {
      return (X->IsWrite || Y->IsWrite) && !Differ(X, Y);
    });
  });
}

/// Adds \p New to a union of intervals.
static void include(SmallVectorImpl<Interval> &All, const Interval &New) {
  auto Comparable = [](const Greatest &L, const Greatest &R) {
    return L == R ||
           (L.size() == 1 && R.size() == 1 && (L[0] - R[0]).isConstant());
  };
  auto Widen = [](Greatest &L, const Greatest &R) {
    if ((L[0] - R[0]).constant() > 0)
      L = R;
  };
  for (Interval &I : All)
    if (Comparable(I.Low, New.Low) &&
        Comparable(I.NegatedHigh, New.NegatedHigh)) {
      Widen(I.Low, New.Low);
      Widen(I.NegatedHigh, New.NegatedHigh);
      return;
    }
  All.push_back(New);
}

const Footprint *ArrayFinder::footprint(Group &G) {
  if (G.Touched)
    return G.Touched;
  Footprint &F = N.Test.Footprints.emplace_back(Footprint{G.Arr, {}, {}});
  for (auto [A, E] : zip(G.Elements, G.Events)) {
    if (N.Solve.isEmpty(E->At.Domain))
      continue;
    System Signs;
    SmallVector<Polynomial, 2> Lows = N.underestimates(A.Offset, Signs),
                               Highs = N.underestimates(-A.Offset, Signs);
    if (!Tests.require(Signs, E->At, E->Inst))
      return nullptr;
    for (size_t I : seq(std::max(Lows.size(), Highs.size()))) {
      std::optional<Interval> Bytes = Tests.interval(
          Lows[I % Lows.size()], A.size() - 1 - Highs[I % Highs.size()], E->At,
          E->Inst);
      if (!Bytes)
        return nullptr;
      include(F.Bytes, *Bytes);
    }
    if (G.Arr->Kind == Array::Pair)
      F.Rows = {{{0}, {-1}}};
    if (G.Arr->Kind != Array::Rows)
      continue;
    std::optional<Interval> Rows = Tests.tightInterval(A.Row, E->At, E->Inst);
    if (!Rows || !Tests.requireReached(E->At, E->Inst))
      return nullptr;
    include(F.Rows, *Rows);
  }
  return G.Touched = &F;
}

bool ArrayFinder::run() {
  MutableArrayRef<MemoryEvent> Events = Flow.Events;
  for (MemoryEvent &E : Events)
    for (const auto &[Kept, Twin] : Indices.Equalities)
      if (Twin.terms().size() == 1 && Twin.isAffine() &&
          Twin.leading().Coefficient == 1 && !Twin.isConstant())
        E.Address = E.Address.substitute(Twin.symbols()[0], Kept);
  for (auto [Number, E] : enumerate(Events)) {
    size_t Sides = isa<MemCpyInst>(E.Inst) ? 2 : 1;
    if (isa<MemIntrinsic>(E.Inst) && E.IsWrite &&
        !addLoop(Events.slice(Number + 1 - Sides, Sides)))
      return false;
  }
  if (!all_of(Events, [&](MemoryEvent &E) { return addToGroup(E); }))
    return false;

  for (const MemoryEvent &E : Events)
    if (!N.ErrnoCalls.empty() && E.Data && E.Data->getType()->isIntegerTy(32) &&
        Indices.isInvariant(E.Address) && !Tests.isIndexLoad(*E.Inst) &&
        isModSet(
            AA.getModRefInfo(N.ErrnoCalls[0], MemoryLocation::get(E.Inst))))
      return N.reject(E.Inst, "this may be errno, which its calls set; "
                              "-fno-math-errno would help");
  for (Group &G : Groups) {
    if (G.Arr->Written && !addSubscripts(G))
      return false;
    for (auto [A, E] : zip(G.Elements, G.Events))
      E->Element = N.get(A);
  }
  for (auto [Number, A] : enumerate(Groups))
    for (Group &B : drop_begin(Groups, Number)) {
      if (&A == &B ? !A.Arr->Written || A.Arr->Kind == Array::Memory
                   : !mayOverlap(A, B))
        continue;
      const Footprint *L = footprint(A), *R = L ? footprint(B) : nullptr;
      if (!R)
        return false;
      if (!L->Bytes.empty() && !R->Bytes.empty())
        N.Test.Disjoint.emplace_back(L, R);
    }
  return true;
}

bool findArrays(Nest &N, ControlFlow &Flow, IndexAnalysis &Indices,
                GuardBuilder &Tests, AAResults &AA) {
  return ArrayFinder(N, Flow, Indices, Tests, AA).run();
}

} // namespace polly::nest
