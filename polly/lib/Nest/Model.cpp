//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loop nest as statements over arrays.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Model.h"
#include "polly/Nest/Machine.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace polly::nest {

/// The most cases into which the clamps of one address are split.
static constexpr unsigned MaxCases = 8;

CounterSet countersOf(const Polynomial &P) {
  CounterSet Set = 0;
  for (Symbol S : P.symbols())
    Set |= setOf(S);
  return Set;
}

int64_t Access::size() const {
  return Ty->isPointerTy() ? 8 : divideCeil(Ty->getScalarSizeInBits(), 8);
}

std::optional<int64_t> Access::stride(Symbol S) const {
  if (isScalar())
    return uses(S) ? size() : 0;
  Polynomial Step = Offset.coefficient(S);
  if (Row.uses(S) || Clamped & setOf(S) || !Step.isConstant())
    return std::nullopt;
  return Step.constant();
}

bool Access::isContiguous(Symbol S) const {
  return std::abs(stride(S).value_or(0)) == size();
}

bool Access::hasShortStride(Symbol S) const {
  return std::abs(stride(S).value_or(CacheLine)) < CacheLine;
}

void walk(ArrayRef<const Expr *> Roots,
          function_ref<bool(const Expr &)> Visit) {
  SmallPtrSet<const Expr *, 16> Seen;
  SmallVector<const Expr *, 16> Work(reverse(Roots));
  while (!Work.empty()) {
    const Expr *E = Work.pop_back_val();
    if (Seen.insert(E).second && Visit(*E))
      append_range(Work, reverse(E->Operands));
  }
}

unsigned Schedule::sharedLoops(const Schedule &O) const {
  return std::distance(Loops.begin(), mismatch(Loops, O.Loops).first);
}

SmallVector<const Expr *, 2> Statement::roots() const {
  SmallVector<const Expr *, 2> Roots(make_first_range(Guards));
  Roots.push_back(Value);
  return Roots;
}

SmallVector<const Access *, 8> Statement::reads() const {
  SmallVector<const Access *, 8> Reads;
  walk(roots(), [&](const Expr &E) {
    if (E.From)
      Reads.push_back(E.From);
    return true;
  });
  return Reads;
}

SmallVector<const Access *, 8> Statement::accesses() const {
  SmallVector<const Access *, 8> All = reads();
  All.insert(All.begin(), Target);
  return All;
}

Symbol Nest::addCounter(DebugLoc Loc) {
  if (CounterLocs.size() == MaxCounters)
    reject(nullptr, "it has too many loops");
  else
    CounterLocs.push_back(std::move(Loc));
  return makeSymbol(SymbolKind::Counter, CounterLocs.size() - 1);
}

Symbol Nest::addLocal() {
  if (NumLocals == MaxSymbols - 2)
    reject(nullptr, "it is too complex");
  else
    ++NumLocals;
  return makeSymbol(SymbolKind::Local, NumLocals);
}

/// Whether the two compute the same, given the same operands.
static bool isSameOperation(const Value *L, const Value *R) {
  if (L == R)
    return true;
  const auto *A = dyn_cast_or_null<Instruction>(L);
  const auto *B = dyn_cast_or_null<Instruction>(R);
  if (!A || !B || !A->hasSameSubclassOptionalData(B) ||
      !A->isSameOperationAs(B, Instruction::CompareIgnoringAlignment))
    return false;
  if (isa<ExtractElementInst>(A))
    return A->getOperand(1) == B->getOperand(1);
  const auto *Call = dyn_cast<CallInst>(A);
  return !Call ||
         Call->getCalledOperand() == cast<CallInst>(B)->getCalledOperand();
}

Symbol Nest::addParameter(Parameter P) {
  auto It = find_if(Parameters, [&](const Parameter &O) {
    return O.Kind == P.Kind && O.Operands == P.Operands &&
           (P.Kind == Parameter::Input ? O.V == P.V
                                       : isSameOperation(O.V, P.V));
  });
  unsigned Number = std::distance(Parameters.begin(), It);
  if (Number == MaxSymbols)
    reject(nullptr, "it is too complex");
  else if (It == Parameters.end()) {
    for (const Polynomial &Operand : P.Operands)
      if (P.Kind >= Parameter::RowField)
        P.Counters |= countersOf(Operand) | hiddenCounters(Operand);
    Parameters.push_back(std::move(P));
  }
  return makeSymbol(SymbolKind::Parameter, Number % MaxSymbols);
}

CounterSet Nest::hiddenCounters(const Polynomial &P) const {
  CounterSet Set = 0;
  for (Symbol S : P.symbols())
    Set |= isParameter(S) ? parameter(S).Counters : 0;
  return Set;
}

SmallVector<Polynomial, 2> Nest::underestimates(const Polynomial &P,
                                                System &Needs) const {
  for (Symbol S : P.symbols()) {
    if (!isParameter(S) || !parameter(S).Counters ||
        parameter(S).Kind == Parameter::RowField)
      continue;
    const Parameter &Choice = parameter(S);
    SmallVector<Polynomial, 2> Values = {0, 1}, Result;
    if (Choice.isExtremum())
      Values = Choice.Operands;
    // A maximum is at least any one operand, and a clamp's limit is the best.
    Polynomial Slope = P.coefficient(S);
    bool Rises = Slope.leading().Coefficient > 0;
    if (Choice.isExtremum() && !countersOf(Slope) && !hiddenCounters(Slope) &&
        Rises == (Choice.Kind == Parameter::Greatest)) {
      Needs = Needs & System{Rises ? Slope : -Slope};
      Values = {*min_element(Values, [&](auto &L, auto &R) {
        return (countersOf(L) | hiddenCounters(L)) <
               (countersOf(R) | hiddenCounters(R));
      })};
    }
    for (const Polynomial &V : Values) {
      append_range(Result, underestimates(P.substitute(S, V), Needs));
      if (Result.size() > MaxCases || !Result.back().isValid())
        return {Polynomial::invalid()};
    }
    return Result;
  }
  return {P};
}

Symbol Nest::baseOf(const Polynomial &Address) const {
  SmallVector<Symbol, 4> Pointers = Address.symbols();
  erase_if(Pointers, [&](Symbol S) {
    return !isParameter(S) || !parameter(S).Ty->isPointerTy();
  });
  return Pointers.size() == 1 && Address.coefficient(Pointers[0]) == 1
             ? Pointers[0]
             : Symbol::None;
}

const Access *Nest::addScalar(Type *Ty, ArrayRef<Symbol> Private) {
  Array &Arr = addArray({Array::Scalar});
  Arr.Private.assign(Private.begin(), Private.end());
  Arr.Written = true;
  Access A{&Arr, Ty};
  A.Subscripts.assign(Private.begin(), Private.end());
  return get(std::move(A));
}

static hash_code hashOf(const Polynomial &P) {
  hash_code Hash = 0;
  for (const Polynomial::Term &T : P.terms())
    Hash = hash_combine(Hash, T.Monomial, T.Coefficient);
  return Hash;
}

const Access *Nest::get(Access A) {
  auto &Like =
      LikeAccesses[hash_combine(A.Arr, hashOf(A.Row), hashOf(A.Offset))];
  for (Access *O : Like)
    if (O->Arr == A.Arr && O->Ty == A.Ty && O->Row == A.Row &&
        O->Offset == A.Offset && O->Subscripts == A.Subscripts) {
      O->Alignment = std::min(O->Alignment, A.Alignment);
      return O;
    }
  if (!A.Offset.isValid() || !A.Row.isValid())
    reject(nullptr, "an address is too complex");
  A.Clamped = hiddenCounters(A.Offset);
  A.Counters = countersOf(A.Row) | countersOf(A.Offset) | A.Clamped;
  for (const Polynomial &P : A.Subscripts)
    A.Counters |= countersOf(P);
  return Like.emplace_back(&Accesses.emplace_back(std::move(A)));
}

const Expr *Nest::get(Expr E) {
  auto &Like =
      LikeExprs[hash_combine(E.Kind == Expr::Input ? E.V : nullptr, E.From,
                             hashOf(E.P), hash_combine_range(E.Operands))];
  for (const Expr *O : Like)
    if (O->Kind == E.Kind && O->Ty == E.Ty && O->From == E.From &&
        O->Operands == E.Operands && O->P == E.P &&
        (E.Kind == Expr::Input ? O->V == E.V : isSameOperation(O->V, E.V)))
      return O;
  E.Counters = E.From ? E.From->Counters : countersOf(E.P);
  for (const Expr *Operand : E.Operands)
    E.Counters |= Operand->Counters;
  return Like.emplace_back(&Exprs.emplace_back(std::move(E)));
}

void Nest::renumber() {
  for (auto [Order, S] : enumerate(Body)) {
    Statement Copy = *S;
    Copy.Order = Order;
    S = add(std::move(Copy));
  }
}

const Statement *Nest::restricted(const Statement &S, const System &Part) {
  Statement Copy = S;
  Copy.Domain = S.Domain & Part;
  return add(std::move(Copy));
}

const Access *Nest::substitute(const Access *A, Symbol X,
                               const Polynomial &By) {
  if (A->isScalar() || !A->uses(X))
    return A;
  if (A->Clamped & setOf(X))
    reject(nullptr, "it is too complex");
  Access Copy = *A;
  Copy.Row = A->Row.substitute(X, By);
  Copy.Offset = A->Offset.substitute(X, By);
  for (Polynomial &P : Copy.Subscripts)
    P = P.substitute(X, By);
  return get(std::move(Copy));
}

const Statement *Nest::substitute(const Statement &S, Symbol X,
                                  const Polynomial &By) {
  Statement Copy = rewrite(
      S, [&](const Access *A) { return substitute(A, X, By); },
      [&](const Polynomial &P) { return P.substitute(X, By); });
  Copy.Domain = nest::substitute(S.Domain, X, By);
  return add(std::move(Copy));
}

Statement Nest::rewrite(const Statement &S,
                        function_ref<const Access *(const Access *)> OnAccess,
                        function_ref<Polynomial(const Polynomial &)> OnIndex) {
  DenseMap<const Expr *, const Expr *> Done;
  auto Rewrite = [&](auto &Self, const Expr *E) -> const Expr * {
    if (const Expr *Known = Done.lookup(E))
      return Known;
    Expr Copy = *E;
    Copy.P = OnIndex(E->P);
    if (E->From)
      Copy.From = OnAccess(E->From);
    for (const Expr *&Operand : Copy.Operands)
      Operand = Self(Self, Operand);
    const Expr *Result = get(std::move(Copy));
    return Done[E] = Result;
  };
  Statement Copy = S;
  Copy.Target = OnAccess(S.Target);
  Copy.Value = Rewrite(Rewrite, S.Value);
  for (const Expr *&Condition : make_first_range(Copy.Guards))
    Condition = Rewrite(Rewrite, Condition);
  return Copy;
}

bool Nest::reject(const Instruction *At, const Twine &Why) {
  if (!isRejected()) {
    Reason = Why.str();
    Culprit = At;
  }
  return false;
}

DebugLoc inUserCode(DebugLoc Loc) {
  auto IsLibrary = [&](StringRef Folder) {
    return Loc->getFilename().contains(Folder);
  };
  while (Loc && Loc.getInlinedAt() &&
         any_of(ArrayRef<StringRef>{"include/c++/", "library/core/",
                                    "library/alloc/", "library/std/"},
                IsLibrary))
    Loc = Loc.getInlinedAt();
  return Loc;
}

DebugLoc locationOf(const Loop &L) {
  // Without clang's loop metadata, the latch's test is nearest to the `for`.
  BasicBlock *Latch = L.getLoopLatch();
  auto *Back = Latch ? dyn_cast<BranchInst>(Latch->getTerminator()) : nullptr;
  if (Back && Back->isConditional() &&
      !(L.getLoopID() &&
        any_of(L.getLoopID()->operands(), IsaPred<DILocation>)))
    for (const Value *V : {static_cast<Value *>(Back), Back->getCondition()})
      if (const auto *I = dyn_cast<Instruction>(V);
          I && I->getDebugLoc() && I->getDebugLoc().getLine())
        return inUserCode(I->getDebugLoc());
  return inUserCode(L.getStartLoc());
}

System sameElement(const Access &A, const Access &B) {
  System S;
  if (A.Arr->Kind == Array::Pair)
    S = equal(A.Row - B.Row.primed(), makeSymbol(SymbolKind::Local, 0) * 2);
  for (auto [L, R] : zip_equal(A.Subscripts, B.Subscripts))
    S = std::move(S) & equal(L, R.primed());
  return S;
}

System sameIteration(ArrayRef<Symbol> Counters) {
  System S;
  for (Symbol X : Counters)
    append_range(S, equal(X, primed(X)));
  return S;
}

static raw_ostream &operator<<(raw_ostream &OS, const Access &A) {
  if (A.isScalar())
    OS << "scalar" << static_cast<const void *>(A.Arr);
  else
    OS << Polynomial(A.Arr->Base);
  if (!A.Arr->Written)
    return OS << '(' << A.Row << ", " << A.Offset << ')';
  for (const Polynomial &P : A.Subscripts)
    OS << '[' << P << ']';
  return OS;
}

raw_ostream &operator<<(raw_ostream &OS, const Statement &S) {
  OS << *S.Target << (S.Guards.empty() ? " =" : " ?=");
  for (const Access *A : S.reads())
    OS << ' ' << *A;
  OS << " in";
  for (Symbol X : S.Loops)
    OS << ' ' << Polynomial(X);
  OS << " where";
  for (const Polynomial &P : S.Domain)
    OS << ' ' << P;
  return OS;
}

} // namespace polly::nest
