//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The phis of a nest as polynomials.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/IndexAnalysis.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace polly::nest {

/// The parameter that \p P is, if it is a loaded one.
const Parameter *IndexAnalysis::loaded(const Polynomial &P) const {
  SmallVector<Symbol, 4> Symbols = P.symbols();
  if (Symbols.size() != 1 || P != Symbols[0] || !isParameter(Symbols[0]))
    return nullptr;
  const Parameter &Found = N.parameter(Symbols[0]);
  return isa_and_present<LoadInst>(Found.V) ? &Found : nullptr;
}

/// Where a branch has just found `i == 0`, LLVM writes `a[0]` for `a[i]`.
/// Whether \p Special is such a form of \p General in the block \p From.
bool IndexAnalysis::isSameOnEdge(const Polynomial &Special,
                                 const Polynomial &General, BasicBlock &From) {
  BasicBlock *Before = From.getSinglePredecessor();
  Value *L = nullptr, *R = nullptr;
  if (!Before || !N.Root.contains(Before) ||
      !match(Before->getTerminator(),
             m_Br(m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(L), m_Value(R)),
                  m_SpecificBB(&From), m_BasicBlock())))
    return false;
  std::optional<Index> X = evaluate(L, LI.getLoopFor(Before)),
                       Y = evaluate(R, LI.getLoopFor(Before));
  if (!X || !Y || !X->isSingle() || !Y->isSingle() || !X->Signed ||
      !Y->Signed || !X->Needs.empty() || !Y->Needs.empty())
    return false;
  Polynomial Gap = X->poly() - Y->poly(), Difference = General - Special;
  const Parameter *Row = loaded(General), *Fixed = loaded(Special);
  if (Row && Fixed && Row->Kind == Parameter::RowField &&
      !Fixed->Operands.empty())
    Difference = Row->Operands[0] - Fixed->Operands[0];
  return !Gap.isConstant() && Difference.quotient(Gap) * Gap == Difference &&
         Difference.usesAny(isCounter);
}

std::optional<Index> IndexAnalysis::evaluateMerge(PHINode &Phi) {
  BasicBlock *Previous = nullptr;
  std::optional<Index> Result;
  for (auto [From, V] : zip(Phi.blocks(), Phi.incoming_values())) {
    if (!isLive(*From, *Phi.getParent()))
      continue;
    std::optional<Index> I = evaluate(V, scopeOf(&Phi));
    if (I && Result && I->isSingle() && Result->isSingle()) {
      if (isSameOnEdge(I->poly(), Result->poly(), *From))
        I->Arms = Result->Arms;
      else if (isSameOnEdge(Result->poly(), I->poly(), *Previous))
        Result->Arms = I->Arms;
    }
    Previous = Previous ? &*Phi.getParent() : From;
    if (!I || (Result && (I->Arms != Result->Arms || !I->isSingle())))
      return std::nullopt;
    if (Result) {
      I->Needs = Result->Needs & I->Needs;
      I->Signed &= Result->Signed;
      I->Unsigned &= Result->Unsigned;
    }
    Result = I;
  }
  return Result;
}

/// LLVM turns a bound that is loaded in each iteration into a web of phis,
/// whose inputs are one load before the nest and others inside it.
std::optional<Index> IndexAnalysis::evaluateUnchanging(PHINode &Phi,
                                                       bool OfLoads) {
  SmallSetVector<Value *, 8> Web;
  SmallVector<Value *, 4> Leaves;
  Web.insert(&Phi);
  for (unsigned I = 0; I < Web.size(); ++I) {
    auto *Inner = dyn_cast<PHINode>(Web[I]);
    if (Inner && scopeOf(Inner))
      Web.insert_range(Inner->incoming_values());
    else
      Leaves.push_back(Web[I]);
  }
  if (any_of(Leaves, IsaPred<Constant, Argument>) ||
      all_of(Leaves, IsaPred<LoadInst>) != OfLoads ||
      any_of(Leaves, [&](Value *V) {
        return !DT.isReachableFromEntry(cast<Instruction>(V)->getParent());
      }))
    return std::nullopt;
  // The value that is known first stands for the others.
  stable_sort(Leaves, [&](Value *L, Value *R) {
    return DT.getNode(cast<Instruction>(L)->getParent())->getLevel() <
           DT.getNode(cast<Instruction>(R)->getParent())->getLevel();
  });
  Known.emplace_back()[&Phi] = Index{{N.addLocal()}};
  scope_exit Forget([&] { Known.pop_back(); });
  SmallVector<Index, 4> Values;
  for (Value *Leaf : Leaves) {
    std::optional<Index> I = evaluateInPlace(Leaf);
    if (!I || !I->isSingle() || !isInvariant(I->poly()) ||
        cast<Instruction>(Leaf)->getOpcode() !=
            cast<Instruction>(Leaves[0])->getOpcode())
      return std::nullopt;
    Values.push_back(*I);
  }
  if (Values.empty() ||
      (OfLoads && any_of(Leaves, [&](Value *V) {
         std::optional<Index> A = operand(*cast<LoadInst>(V), 0);
         std::optional<Index> B = operand(*cast<LoadInst>(Leaves[0]), 0);
         return !A || !B || A->Arms != B->Arms;
       })))
    return std::nullopt;
  Index Result = Values[0];
  for (const Index &I : drop_begin(Values)) {
    Result.Needs = Result.Needs & I.Needs;
    std::pair Pair(Result.poly(), I.poly());
    if (Pair.first != Pair.second && !is_contained(Equalities, Pair))
      Equalities.push_back(Pair);
  }
  return Result;
}

void IndexAnalysis::equateLoads(ArrayRef<Symbol> Used) {
  std::map<std::pair<Polynomial, Type *>, Symbol> First;
  for (Symbol S : Used) {
    auto *Load = isParameter(S) && !isRowField(S)
                     ? dyn_cast_or_null<LoadInst>(N.parameter(S).V)
                     : nullptr;
    std::optional<Index> Address = Load ? operand(*Load, 0) : std::nullopt;
    if (!Address)
      continue;
    Symbol Kept =
        First.try_emplace({Address->poly(), Load->getType()}, S).first->second;
    std::pair<Polynomial, Polynomial> Pair(Kept, S);
    erase(Equalities, std::pair(Pair.second, Pair.first));
    if (Kept != S && !is_contained(Equalities, Pair))
      Equalities.push_back(Pair);
  }
}

void IndexAnalysis::suppose(Value *V, bool Holds) {
  Known.back()[V] = constantIndex(Holds ? -1 : 0);
  Value *L = nullptr, *R = nullptr;
  if (Holds ? match(V, m_LogicalAnd(m_Value(L), m_Value(R)))
            : match(V, m_LogicalOr(m_Value(L), m_Value(R)))) {
    suppose(L, Holds);
    suppose(R, Holds);
  }
  // The opposite comparison is often a separate instruction.
  if (auto *Compare = dyn_cast<ICmpInst>(V); Compare && scopeOf(V))
    for (Instruction &I : *Compare->getParent())
      if (match(&I, m_SpecificICmp(Compare->getInversePredicate(),
                                   m_Specific(Compare->getOperand(0)),
                                   m_Specific(Compare->getOperand(1)))))
        Known.back()[&I] = constantIndex(Holds ? 0 : -1);
}

Value *IndexAnalysis::latchValue(PHINode &Phi) {
  BasicBlock *Latch = scopeOf(&Phi)->getLoopLatch();
  return Latch ? Phi.getIncomingValueForBlock(Latch) : nullptr;
}

std::optional<Index> IndexAnalysis::entryValue(PHINode &Phi) {
  const Loop *L = scopeOf(&Phi);
  Value *Entry = nullptr;
  for (auto [From, V] : zip(Phi.blocks(), Phi.incoming_values()))
    if (!L->contains(From)) {
      if (Entry && Entry != V)
        return std::nullopt;
      Entry = V;
    }
  return evaluate(Entry, L->getParentLoop());
}

/// The user's own loop variable makes the best counter: subscripts are simplest
/// in it, and it may start at the greatest of several bounds.
IndexAnalysis::Leader IndexAnalysis::leader(const Loop &L) {
  if (Leaders[&L].Settled)
    return Leaders[&L];
  // If the choice turns out to depend on itself, count from zero.
  Leader Best = Leaders[&L];
  for (PHINode &Phi : L.getHeader()->phis()) {
    Value *Next = Known.size() == 1 ? latchValue(Phi) : nullptr;
    const APInt *Step = nullptr;
    if (!Next || !isIndexType(Phi.getType()) ||
        !match(Next, m_Add(m_Specific(&Phi), m_APInt(Step))) ||
        !Step->abs().isOne() ||
        (Best.Phi && widthOf(Best.Phi) >= widthOf(&Phi)))
      continue;
    Leader Candidate{Best.Counter, &Phi, Step->getSExtValue()};
    if (counterStart(Candidate))
      Best = Candidate;
  }
  Best.Settled = true;
  if (!Leaders[&L].Settled)
    Leaders[&L] = Best;
  return Leaders[&L];
}

std::optional<Index> IndexAnalysis::counterStart(const Leader &Lead) {
  if (!Lead.Phi)
    return constantIndex(0);
  std::optional<Index> Start = withRowLengths(entryValue(*Lead.Phi));
  if (!Start ||
      !all_of(Start->Arms,
              [&](const Polynomial &P) {
                return P.isAffine() && !N.hiddenCounters(P);
              }) ||
      (!Start->isSingle() && Start->IsGreatest != (Lead.Sign > 0)))
    return std::nullopt;
  Start = exact(*Start, widthOf(Lead.Phi), true);
  for (Polynomial &P : Start->Arms)
    P = P * Lead.Sign;
  return Start;
}

/// A phi may just trail the value \p Next by one iteration, as `j` does `j +
/// 1`, or as the row `a[i - 1]` does `a[i]`.
std::optional<Index> IndexAnalysis::evaluateTrailing(PHINode &Phi,
                                                     const Polynomial &Next,
                                                     const Index &Start,
                                                     const Polynomial &First) {
  Symbol X = leader(*scopeOf(&Phi)).Counter;
  if (!N.hiddenCounters(Next)) {
    Polynomial Trailing = Next.substitute(X, X - 1);
    if (Trailing.substitute(X, First) != Start.poly())
      return std::nullopt;
    return Index{{Trailing}, false, Start.Needs};
  }

  const Parameter *Row = loaded(Next), *Before = loaded(Start.poly());
  if (!Row || !Before || Row->Kind != Parameter::RowField ||
      !Phi.getType()->isPointerTy())
    return std::nullopt;
  // A load before the nest must not be out of date.
  auto *Load = cast<LoadInst>(Before->V);
  if (!scopeOf(Load) &&
      (Load->getParent() != N.Root.getLoopPredecessor() ||
       any_of(make_range(Load->getIterator(), Load->getParent()->end()),
              std::mem_fn(&Instruction::mayWriteToMemory))))
    return std::nullopt;
  Parameter Trailing = *Row;
  Trailing.Operands[0] = Row->Operands[0].substitute(X, X - 1);
  std::optional<Index> Address = Before->Operands.empty()
                                     ? operand(*Load, 0)
                                     : Index{{Before->Operands[0]}};
  if (!Address || Address->poly() != Trailing.Operands[0].substitute(X, First))
    return std::nullopt;
  return Index{
      {N.addParameter(Trailing)}, false, Address->Needs & Start.Needs, true};
}

std::optional<Index> IndexAnalysis::evaluateInduction(PHINode &Phi) {
  const Loop &L = *scopeOf(&Phi);
  Leader Lead = leader(L);
  Value *Next = latchValue(Phi);
  if (Lead.Phi == &Phi)
    return Index{{Lead.Counter * Lead.Sign},
                 false,
                 {},
                 cast<Instruction>(Next)->hasNoSignedWrap()};

  std::optional<Index> Start = entryValue(Phi), First = counterStart(Lead);
  if (!Next || !Start || !Start->isSingle() || !First || !First->isSingle())
    return std::nullopt;
  // Two buffers that are swapped after each step.
  if (auto *Twin = dyn_cast<PHINode>(Next);
      Twin && Twin != &Phi && Twin->getParent() == Phi.getParent() &&
      latchValue(*Twin) == &Phi) {
    std::optional<Index> Other = entryValue(*Twin);
    if (!Other || !Other->isSingle() || L.isInnermost() ||
        !isInvariant(Other->poly()) || !isInvariant(Start->poly()) ||
        !isInvariant(First->poly()))
      return std::nullopt;
    return Index{{Start->poly() + parity(Lead.Counter - First->poly()) *
                                      (Other->poly() - Start->poly())},
                 false,
                 Start->Needs & Other->Needs};
  }
  Symbol Self = N.addLocal();
  Known.emplace_back()[&Phi] = Index{{Self}, false, {}, true, true};
  auto *Back = dyn_cast<BranchInst>(L.getLoopLatch()->getTerminator());
  if (Back && Back->isConditional() && !all_equal(Back->successors()))
    suppose(Back->getCondition(), Back->getSuccessor(0) == L.getHeader());
  std::optional<Index> After = evaluate(Next, &L);
  Known.pop_back();
  if (!After || !After->isSingle())
    return std::nullopt;

  Polynomial Step = After->poly() - Self;
  if (!After->poly().uses(Self) && After->Needs.empty())
    return evaluateTrailing(Phi, After->poly(), *Start, First->poly());
  auto IsFixed = [&](const Polynomial &P) { return isInvariant(P); };
  // Being exact before the step proves nothing if the step needed it.
  bool Supposed = After->Needs.empty() && isa<BinaryOperator>(Next) &&
                  is_contained(cast<User>(Next)->operands(), &Phi);
  if (!IsFixed(Step))
    return std::nullopt;
  Index Result{{Start->poly() + Step * (Lead.Counter - First->poly())},
               false,
               Start->Needs,
               Supposed && Start->Signed && After->Signed,
               Supposed && Start->Unsigned && After->Unsigned};
  if (all_of(After->Needs, IsFixed)) {
    Result.Needs = Result.Needs & After->Needs;
    return Result;
  }
  unsigned Bits = widthOf(&Phi);
  System Each = substitute(After->Needs, Self, Result.poly());
  if (Each != After->Needs)
    Each = Each & exact(exact(Result, Bits, true), Bits, false).Needs;
  if (any_of(Each, [](const Polynomial &P) { return P.usesAny(isLocal); }))
    return std::nullopt;
  StepNeeds.emplace_back(&L, std::move(Each));
  return Result;
}
} // namespace polly::nest
