//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// From a loop in IR to its model.
//
// Each store becomes a statement. The work is in saying where its operands come
// from, because LLVM has moved values out of memory by now:
//
//   for (k...) C[i][j] += x;     c = C[i][j];  for (k...) C[i][j] = c += x;
//   b[j] = a[j - 1] + a[j];      b[j] = last + a[j];  last = a[j];
//
// The registers on the right tie the iterations together. So a value is read
// from its *home*, an element that is known to hold it, wherever one survives
// until the use. Only what has no home gets a scalar.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/ModelBuilder.h"
#include "polly/Nest/Arrays.h"
#include "polly/Nest/GuardBuilder.h"
#include "polly/Nest/IndexAnalysis.h"
#include "polly/Nest/Operations.h"
#include "llvm/Analysis/CFG.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace polly::nest {
namespace {

/// An element, and the place at which it gets a value.
struct Home {
  const Access *Where;
  Place Since;
};

class StatementBuilder {
public:
  StatementBuilder(Nest &N, LoopInfo &LI, DominatorTree &DT,
                   IndexAnalysis &Indices, ControlFlow &Flow,
                   GuardBuilder &Tests)
      : N(N), LI(LI), DT(DT), Indices(Indices), Flow(Flow), Tests(Tests) {}

  bool run();

private:
  Value *resolve(Value *V) const;
  SmallVector<Home, 4> homesOf(Value *V, const Place &Use) const;
  bool survives(const Home &H, const Place &Use);
  void findPhiHomes();
  bool holdsOnEveryEdge(PHINode &Phi, const Access *A);
  const Access *onEdge(PHINode &Phi, const Access *A, const Place &Edge,
                       int64_t Direction);
  const Access *variableOf(PHINode &Phi);
  const Expr *valueAt(Value *V, const Place &Use);
  const Expr *findValue(Instruction &I, const Place &Use);
  bool readsLostValue(Instruction &I, const Place &Use, unsigned Depth);
  const Expr *complexProduct(PHINode &Phi, const Place &Use);
  const Expr *compute(Instruction &I, const Place &Use);
  const Expr *temporary(Instruction &I, unsigned Depth);
  const Expr *storedValue(const MemoryEvent &E);
  void addStatement(const Access *Target, const Expr *Value, const Place &At,
                    const Instruction &Origin, const PHINode *Choice = nullptr);
  void addResults();

  Nest &N;
  LoopInfo &LI;
  DominatorTree &DT;
  IndexAnalysis &Indices;
  ControlFlow &Flow;
  GuardBuilder &Tests;
  std::vector<Home> Writes;
  DenseMap<const Value *, SmallVector<const Access *, 2>> PhiHomes;
  DenseMap<const Value *, const Access *> Variables;
  SmallVector<PHINode *, 8> Unassigned;
  DenseMap<std::tuple<const Value *, unsigned, size_t>, const Expr *> Values;
  DenseMap<std::pair<const Value *, unsigned>, const Expr *> Temporaries;
};

} // namespace

/// Looks through phis with one live edge.
Value *StatementBuilder::resolve(Value *V) const {
  auto *Phi = dyn_cast<PHINode>(V);
  if (!Phi || !Flow.reaches(*Phi))
    return V;
  auto Edges = Flow.incoming(*Phi);
  return Edges.size() == 1 ? resolve(Edges[0].second) : V;
}

/// The elements of memory that have held \p V on the way to \p Use.
SmallVector<Home, 4> StatementBuilder::homesOf(Value *V,
                                               const Place &Use) const {
  SmallVector<Home, 4> Homes;
  for (const Access *A : PhiHomes.lookup(V))
    Homes.push_back({A, Flow.placeOf(*cast<PHINode>(V))});
  for (const MemoryEvent &E : Flow.Events)
    if (E.IsWrite ? E.Data && resolve(E.Data) == V && E.At.Order < Use.Order &&
                        E.At.Conditions.size() <= Use.Conditions.size() &&
                        Flow.precedes(*E.Inst, Use)
                  : E.Data == V)
      Homes.push_back({E.Element, E.At});
  return Homes;
}

/// Whether nothing writes the element between \p H's place and \p Use.
bool StatementBuilder::survives(const Home &H, const Place &Use) {
  unsigned Shared = H.Since.sharedLoops(Use);
  if (any_of(drop_begin(H.Since.Loops, Shared),
             [&](Symbol X) { return H.Where->uses(X); }))
    return false;
  return none_of(Writes, [&](const Home &W) {
    if (W.Where->Arr != H.Where->Arr || W.Since.Order <= H.Since.Order ||
        (W.Since.Order >= Use.Order && W.Since.sharedLoops(Use) <= Shared))
      return false;
    // A write on the other side of a branch is not on the way.
    if (W.Since.Loops == Use.Loops && Shared == Use.Loops.size() &&
        any_of(W.Since.Conditions, [&](std::pair<Value *, bool> C) {
          return is_contained(Use.Conditions, std::pair(C.first, !C.second));
        }))
      return false;
    return !N.Solve.isEmpty(
        Use.Domain & primed(W.Since.Domain) & N.Test.Known &
        sameIteration(ArrayRef(Use.Loops).take_front(Shared)) &
        sameElement(*H.Where, *W.Where));
  });
}

/// Carries \p A over \p Edge, against its \p Direction or with it. The result
/// is null if \p A cannot be named on the other side.
const Access *StatementBuilder::onEdge(PHINode &Phi, const Access *A,
                                       const Place &Edge, int64_t Direction) {
  Place At = Flow.placeOf(Phi);
  Symbol X = At.Loops.back();
  if (!LI.isLoopHeader(Phi.getParent()) || !A->uses(X))
    return A;
  if (A->Clamped)
    return nullptr;
  if (Edge.Loops.size() == At.Loops.size())
    return N.substitute(A, X, X - Direction);
  std::optional<Polynomial> Start = Flow.start(X);
  return Start ? N.substitute(A, X, *Start) : nullptr;
}

bool StatementBuilder::holdsOnEveryEdge(PHINode &Phi, const Access *A) {
  return all_of(Flow.incoming(Phi), [&](const std::pair<Place, Value *> &In) {
    const Place &Edge = In.first;
    const Access *Wanted = onEdge(Phi, A, Edge, -1);
    if (!Wanted)
      return false;
    Value *V = resolve(In.second);
    SmallVector<Home, 4> Homes = homesOf(V, Edge);
    auto IsSame = [&](const Polynomial &L, const Polynomial &R) {
      return L == R ||
             ((L - R).isAffine() && N.Solve.implies(Edge.Domain, equal(L, R)));
    };
    return N.Solve.isEmpty(Edge.Domain) || any_of(Homes, [&](const Home &H) {
             const Access &Has = *H.Where;
             return Has.Arr == A->Arr && Has.Ty == A->Ty &&
                    IsSame(Has.Row, Wanted->Row) &&
                    (A->Arr->Written
                         ? all_of(zip(Has.Subscripts, Wanted->Subscripts),
                                  [&](auto Pair) {
                                    return std::apply(IsSame, Pair);
                                  })
                         : IsSame(Has.Offset, Wanted->Offset)) &&
                    survives(H, Edge);
           });
  });
}

/// Proposes homes for phis from those of their inputs, then strikes out the
/// ones that do not hold until the rest support each other.
void StatementBuilder::findPhiHomes() {
  constexpr unsigned MaxHomes = 4;
  SmallVector<PHINode *, 8> Phis;
  for (PHINode *Phi : Flow.Phis)
    if (resolve(Phi) == Phi && isDataType(Phi->getType()) &&
        !Indices.evaluate(Phi, LI.getLoopFor(Phi->getParent())))
      Phis.push_back(Phi);

  for (bool Changed = true; std::exchange(Changed, false);)
    for (PHINode *Phi : Phis) {
      CounterSet Around = 0;
      for (Symbol X : Flow.placeOf(*Phi).Loops)
        Around |= setOf(X);
      auto Edges = Flow.incoming(*Phi);
      for (auto &[Edge, V] : reverse(Edges))
        for (const Home &H : homesOf(resolve(V), Edge)) {
          const Access *A = onEdge(*Phi, H.Where, Edge, 1);
          SmallVector<const Access *, 2> &Homes = PhiHomes[Phi];
          if (A && !(A->Counters & ~Around) && Homes.size() < MaxHomes &&
              !is_contained(Homes, A)) {
            Homes.push_back(A);
            Changed = true;
          }
        }
    }
  for (bool Changed = true; std::exchange(Changed, false);)
    for (PHINode *Phi : Phis)
      for (const Access *A : PhiHomes.lookup(Phi))
        if (!holdsOnEveryEdge(*Phi, A)) {
          erase(PhiHomes[Phi], A);
          Changed = true;
        }
}

/// The scalar that each edge into \p Phi's block assigns.
const Access *StatementBuilder::variableOf(PHINode &Phi) {
  if (const Access *Known = Variables.lookup(&Phi))
    return Known;
  auto Edges = Flow.incoming(Phi);
  const Access *Variable = N.addScalar(Phi.getType(), Edges[0].first.Loops);
  for (const Place &Edge : make_first_range(Edges))
    Writes.push_back({Variable, Edge});
  Unassigned.push_back(&Phi);
  return Variables[&Phi] = Variable;
}

const Expr *StatementBuilder::valueAt(Value *V, const Place &Use) {
  V = resolve(V);
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !N.Root.contains(I) || N.isRejected())
    return N.get(Expr{Expr::Input, V->getType(), V});
  if (const Expr *Known = Values.lookup({V, Use.Order, Use.Conditions.size()}))
    return Known;
  const Expr *Found = findValue(*I, Use);
  return Values[{V, Use.Order, Use.Conditions.size()}] = Found;
}

const Expr *StatementBuilder::findValue(Instruction &I, const Place &Use) {
  Place Def = Flow.placeOf(I);
  unsigned Shared = Def.sharedLoops(Use);
  bool HasLeft = Shared < Def.Loops.size();
  if (isa<PHINode, ExtractValueInst>(I) || HasLeft ||
      I.getType()->isPointerTy()) {
    std::optional<Index> Value = Indices.evaluate(&I, Use.Scope);
    auto HasBase = [&](int64_t Turn) {
      return N.baseOf(Value->poly().map([&](Symbol S) -> Polynomial {
        return isParameter(S) && N.parameter(S).Kind == Parameter::Parity
                   ? Polynomial(Turn)
                   : S;
      })) != Symbol::None;
    };
    if (Value && Value->isSingle() && !N.hiddenCounters(Value->poly()) &&
        (!I.getType()->isPointerTy() || (HasBase(0) && HasBase(1)))) {
      if (Tests.require(Value->Needs, Use, &I))
        Tests.define(Value->poly());
      return N.get(Expr{Expr::Index, I.getType(), nullptr, Value->poly()});
    }
  }
  if (!isDataType(I.getType())) {
    N.reject(&I, "it computes a value that is not a plain integer, float or "
                 "double");
    return valueAt(&I, Use);
  }

  for (const Home &H : homesOf(&I, Use))
    if (survives(H, Use))
      return N.read(H.Where);
  // After a loop, a phi's scalar holds the value meant for the next iteration.
  if (HasLeft)
    for (PHINode *Phi : Flow.Phis) {
      const Loop *L = LI.getLoopFor(Phi->getParent());
      auto [Back, Next] = Flow.incoming(*Phi).back();
      if (L->getHeader() == Phi->getParent() && resolve(Next) == &I &&
          PhiHomes.lookup(Phi).empty() && Back.Order < Use.Order &&
          Back.Domain == Flow.placeOf(*Phi).Domain && L->contains(&I) &&
          Flow.precedes(Back.Block->back(), Use) &&
          survives({variableOf(*Phi), Back}, Use))
        return N.read(variableOf(*Phi));
    }
  if (auto *Phi = dyn_cast<PHINode>(&I); Phi && !HasLeft)
    if (const Expr *Product = complexProduct(*Phi, Use))
      return Product;
  if (auto *Phi = dyn_cast<PHINode>(&I); Phi && PhiHomes.lookup(Phi).empty() &&
                                         survives({variableOf(*Phi), Def}, Use))
    return N.read(variableOf(*Phi));
  if (HasLeft || isa<PHINode, LoadInst>(I) || is_contained(N.ErrnoCalls, &I) ||
      (Shared < Use.Loops.size() && readsLostValue(I, Use, 3)))
    return temporary(I, Shared);
  return compute(I, Use);
}

/// Whether \p I, within \p Depth steps, uses a load that could not be repeated
/// at \p Use. Then one scalar for the result is better than one for the load.
bool StatementBuilder::readsLostValue(Instruction &I, const Place &Use,
                                      unsigned Depth) {
  if (isa<LoadInst>(I))
    return none_of(homesOf(&I, Use),
                   [&](const Home &H) { return survives(H, Use); });
  return Depth && isRepeatable(I) && any_of(I.operands(), [&](Value *V) {
           auto *Operand = dyn_cast<Instruction>(V);
           return Operand && Flow.reaches(*Operand) &&
                  readsLostValue(*Operand, Use, Depth - 1);
         });
}

/// Folds the branches of a complex product into one expression, if \p Phi is
/// where they meet.
const Expr *StatementBuilder::complexProduct(PHINode &Phi, const Place &Use) {
  auto Edges = Flow.incoming(Phi);
  auto *Rare =
      find_if(Edges, [](auto &In) { return complexProductOf(In.second); });
  if (Rare == Edges.end() || LI.isLoopHeader(Phi.getParent()))
    return nullptr;
  std::swap(*Rare, Edges.back());
  auto [Edge, Part] = Edges.pop_back_val();
  Place At = Flow.placeOf(Phi);
  SmallVector<Value *, 7> Operands = {Edges[0].second};
  for (auto [Test, Holds] : drop_begin(Edge.Conditions, At.Conditions.size())) {
    Value *X = nullptr;
    if (!match(Test,
               m_SpecificFCmp(Holds ? FCmpInst::FCMP_UNO : FCmpInst::FCMP_ORD,
                              m_Value(X), m_AnyZeroFP())))
      return nullptr;
    Operands.push_back(X);
  }
  append_range(Operands, complexProductOf(Part)->args());
  // The operands are evaluated unconditionally, so they must be the program's.
  auto IsEarlier = [&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    return !I || !N.Root.contains(I) || Flow.precedes(*I, At) ||
           (isa<BinaryOperator>(I) && all_of(I->operands(), [&](Value *O) {
              return DT.dominates(O, &Phi);
            }));
  };
  if (Operands.size() != 7 || !all_equal(make_second_range(Edges)) ||
      Edge.Domain != At.Domain || !all_of(Operands, IsEarlier))
    return nullptr;
  Expr E{Expr::Product, Phi.getType(), Part};
  for (Value *V : Operands)
    E.Operands.push_back(valueAt(V, Use));
  return N.get(std::move(E));
}

const Expr *StatementBuilder::compute(Instruction &I, const Place &Use) {
  if (isa<PHINode, LoadInst>(I)) {
    SmallVector<Home, 4> Homes = homesOf(&I, Use);
    return N.read(Homes.empty() ? variableOf(cast<PHINode>(I))
                                : Homes[0].Where);
  }
  if (!isRepeatable(I))
    N.reject(&I, "it has an operation that cannot be moved or vectorised");
  Expr E{Expr::Operation, I.getType(), &I};
  for (Value *Operand : drop_end(I.operands(), isa<CallInst>(I)))
    E.Operands.push_back(valueAt(Operand, Use));
  return N.get(std::move(E));
}

/// A scalar that is assigned where \p I is, and read within its \p Depth outer
/// loops.
const Expr *StatementBuilder::temporary(Instruction &I, unsigned Depth) {
  if (const Expr *Known = Temporaries.lookup({&I, Depth}))
    return Known;
  Place At = Flow.placeOf(I);
  const Access *Variable =
      N.addScalar(I.getType(), ArrayRef(At.Loops).take_front(Depth));
  bool IsCopy = is_contained(N.ErrnoCalls, &I) && Depth < At.Loops.size();
  addStatement(Variable,
               IsCopy ? temporary(I, At.Loops.size()) : compute(I, At), At, I);
  return Temporaries[{&I, Depth}] = N.read(Variable);
}

void StatementBuilder::addStatement(const Access *Target, const Expr *Value,
                                    const Place &At, const Instruction &Origin,
                                    const PHINode *Choice) {
  if (N.Solve.isEmpty(At.Domain & N.Test.Known))
    return;
  Statement S;
  static_cast<Schedule &>(S) = At;
  S.Target = Target;
  S.Value = Value;
  S.Choice = Choice;
  S.Loc = Origin.getDebugLoc();
  // A guard is evaluated whichever way it goes, so it cannot rely on its
  // outcome.
  Place Test = At;
  Test.Conditions.clear();
  for (auto [Condition, Holds] : At.Conditions) {
    S.Guards.emplace_back(valueAt(Condition, Test), Holds);
    Test.Conditions.emplace_back(Condition, Holds);
  }
  N.Body.push_back(N.add(std::move(S)));
}

const Expr *StatementBuilder::storedValue(const MemoryEvent &E) {
  if (E.Data)
    return valueAt(E.Data, E.At);
  auto *Set = dyn_cast<MemSetInst>(E.Inst);
  if (!Set)
    return N.read(std::prev(&E)->Element);
  Type *Ty = E.Element->Ty;
  APInt Bits = APInt::getSplat(Ty->getScalarSizeInBits(),
                               cast<ConstantInt>(Set->getValue())->getValue());
  return valueAt(
      ConstantExpr::getBitCast(ConstantInt::get(Ty->getContext(), Bits), Ty),
      E.At);
}

void StatementBuilder::addResults() {
  SmallPtrSet<BasicBlock *, 1> Again = {N.Root.getHeader()};
  auto IsLater = [&](const Use &U) {
    auto *User = cast<Instruction>(U.getUser());
    BasicBlock *BB = User->getParent();
    if (auto *Phi = dyn_cast<PHINode>(User)) {
      if (BB == N.Exit && Phi->getIncomingBlock(U) == N.Exiting)
        return true;
      BB = Phi->getIncomingBlock(U);
    }
    return !N.Root.contains(BB) && isPotentiallyReachable(N.Exit, BB, &Again);
  };
  for (BasicBlock *BB : N.Root.blocks())
    if (DT.dominates(BB, N.Exiting))
      for (Instruction &I : *BB)
        if (any_of(I.uses(), IsLater)) {
          const Access *Result = N.addScalar(I.getType(), {});
          addStatement(Result, valueAt(&I, Flow.End), Flow.End, I);
          N.Results.emplace_back(&I, Result);
        }
}

bool StatementBuilder::run() {
  SmallVector<const Value *, 8> Changing;
  for (const MemoryEvent &E : Flow.Events)
    if (E.IsWrite)
      Writes.push_back({E.Element, E.At});
    else if (E.Element->Arr->Written)
      Changing.push_back(E.Inst);
  if (!Indices.exclude(Changing))
    return N.reject(nullptr, "it writes a value that its loops depend on");
  findPhiHomes();

  for (CallInst *Call : N.ErrnoCalls)
    temporary(*Call, Flow.placeOf(*Call).Loops.size());
  for (const MemoryEvent &E : Flow.Events)
    if (E.IsWrite)
      addStatement(E.Element, storedValue(E), E.At, *E.Inst);
  addResults();
  while (!Unassigned.empty()) {
    PHINode &Phi = *Unassigned.pop_back_val();
    for (auto &[Edge, V] : Flow.incoming(Phi)) {
      auto *Origin = dyn_cast<Instruction>(V);
      addStatement(variableOf(Phi), valueAt(V, Edge), Edge,
                   Origin ? *Origin : Edge.Block->back(),
                   LI.isLoopHeader(Phi.getParent()) ? nullptr : &Phi);
    }
  }

  stable_sort(N.Body, [](const Statement *L, const Statement *R) {
    return L->Order < R->Order;
  });
  N.renumber();
  return !N.isRejected();
}

bool buildModel(Nest &N, LoopInfo &LI, DominatorTree &DT, AAResults &AA) {
  IndexAnalysis Indices(N, LI, DT, AA);
  ControlFlow Flow(N, LI, Indices);
  GuardBuilder Tests(N, Indices, Flow);
  return Flow.analyze(Tests) && findArrays(N, Flow, Indices, Tests, AA) &&
         StatementBuilder(N, LI, DT, Indices, Flow, Tests).run() &&
         Tests.confirmEqualities() &&
         all_of(Indices.StepNeeds,
                [&](const auto &Entry) {
                  const Instruction &Back = Entry.first->getLoopLatch()->back();
                  return !Flow.reaches(Back) ||
                         Tests.require(Entry.second, Flow.placeOf(Back), &Back);
                }) &&
         Tests.confirmRowLengths();
}

} // namespace polly::nest
