//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Branches and loop bounds as constraints.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/IndexAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace polly::nest {

static constexpr unsigned MaxAlternatives = 8;

static Condition negated(Condition C) {
  std::swap(C.When[0], C.When[1]);
  return C;
}

static Condition both(const Condition &L, const Condition &R) {
  Condition Result{{L.When[0], {}}, L.Needs & R.Needs};
  append_range(Result.When[0], R.When[0]);
  for (const System &A : L.When[1])
    for (const System &B : R.When[1])
      Result.When[1].push_back(A & B);
  return Result;
}

static Condition either(const Condition &L, const Condition &R) {
  return negated(both(negated(L), negated(R)));
}

static Condition isLess(const Polynomial &L, const Polynomial &R) {
  if ((R - L).isConstant())
    return (R - L).constant() > 0 ? Condition{{{}, {System()}}, {}}
                                  : Condition{{{System()}, {}}, {}};
  return {{{atMost(R, L)}, {less(L, R)}}, {}};
}

static Condition isLess(const Index &L, const Index &R) {
  auto Across = [](const Index &I, bool All, auto Test) {
    Condition Result = Test(I.poly());
    for (const Polynomial &P : drop_begin(I.Arms))
      Result = All ? both(Result, Test(P)) : either(Result, Test(P));
    return Result;
  };
  Condition Result = Across(L, L.IsGreatest, [&](const Polynomial &A) {
    return Across(R, !R.IsGreatest,
                  [&](const Polynomial &B) { return isLess(A, B); });
  });
  Result.Needs = L.Needs & R.Needs;
  return Result;
}

std::optional<Condition> IndexAnalysis::compare(ICmpInst &Compare,
                                                const Loop *Scope,
                                                bool MayBeNegative) {
  std::optional<Index> L = evaluate(Compare.getOperand(0), Scope),
                       R = evaluate(Compare.getOperand(1), Scope);
  Type *Ty = Compare.getOperand(0)->getType();
  bool Unsigned = Compare.isUnsigned();
  if (L && R && Ty->isPointerTy()) {
    // Addresses within one object do not wrap, so compare their difference.
    L = Index{{L->poly() - R->poly()}, false, L->Needs & R->Needs};
    R = Index{{0}};
    Unsigned = false;
  }
  L = withRowLengths(L);
  R = withRowLengths(R);
  if (!L || !R || L->Arms.size() * R->Arms.size() > 4 ||
      (MayBeNegative &&
       any_of(concat<Polynomial>(L->Arms, R->Arms),
              [&](const Polynomial &P) { return N.hiddenCounters(P); })))
    return std::nullopt;

  // Wide values are taken to be below the sign bit. Narrow ones often are not.
  unsigned Bits = Ty->isPointerTy() ? 64 : Ty->getIntegerBitWidth();
  bool Signed = Bits >= 32 || Compare.isSigned();
  L = exact(*L, Bits, Signed);
  R = exact(*R, Bits, Signed);
  Unsigned &= Signed;
  auto Less = [&](const Index &A, const Index &B) {
    if (!Unsigned)
      return isLess(A, B);
    // A negative constant is above all else.
    if (B.isSingle() && B.poly().isConstant() && B.poly().constant() < 0)
      return either(negated(isLess(A, Index{{0}})), isLess(A, B));
    if (MayBeNegative && !A.Unsigned)
      return both(negated(isLess(A, Index{{0}})),
                  isLess(A, exact(B, Bits, false)));
    if (MayBeNegative && !B.Unsigned)
      return either(isLess(B, Index{{0}}), isLess(A, B));
    return isLess(exact(A, Bits, false), exact(B, Bits, false));
  };
  switch (Compare.getSignedPredicate()) {
  case ICmpInst::ICMP_SLT:
    return Less(*L, *R);
  case ICmpInst::ICMP_SGT:
    return Less(*R, *L);
  case ICmpInst::ICMP_SLE:
    return negated(Less(*R, *L));
  case ICmpInst::ICMP_SGE:
    return negated(Less(*L, *R));
  default:
    Condition Differ = either(Less(*L, *R), Less(*R, *L));
    return Compare.getPredicate() == ICmpInst::ICMP_NE ? Differ
                                                       : negated(Differ);
  }
}

/// The overflow bit of checked arithmetic on indices: false, given its needs.
std::optional<Condition> IndexAnalysis::overflow(Value *V, const Loop *Scope) {
  auto *Op = dyn_cast<WithOverflowInst>(V);
  if (!Op || scopeOf(Op) != Scope)
    return std::nullopt;
  unsigned Bits = Op->getLHS()->getType()->getScalarSizeInBits();
  std::optional<Index> Result =
      withRowLengths(evaluateArithmetic(*Op, Op->getBinaryOp(), false, false));
  if (!Result)
    return std::nullopt;
  System Needs;
  for (unsigned Number : {0, 1}) {
    std::optional<Index> I = withRowLengths(operand(*Op, Number));
    if (!I ||
        (I->poly().isConstant() && I->poly().constant() < 0 && !Op->isSigned()))
      return std::nullopt;
    Needs = Needs & exact(*I, Bits, Op->isSigned()).Needs;
  }
  return Condition{{{System()}, {}},
                   Needs & exact(*Result, Bits, Op->isSigned()).Needs};
}

std::optional<Condition> IndexAnalysis::condition(Value *V, const Loop *Scope,
                                                  bool MayBeNegative) {
  if (Fuel == 0)
    return std::nullopt;
  --Fuel;
  std::optional<Condition> Result;
  Value *L = nullptr, *R = nullptr;
  if (auto *Compare = dyn_cast<ICmpInst>(V)) {
    Result = compare(*Compare, Scope, MayBeNegative);
  } else if (match(V, m_Not(m_Value(L)))) {
    if ((Result = condition(L, Scope, MayBeNegative)))
      Result = negated(*Result);
  } else if (match(V, m_Freeze(m_Value(L)))) {
    Result = condition(L, Scope, MayBeNegative);
  } else if (match(V, m_ExtractValue<1>(m_Value(L)))) {
    Result = overflow(L, Scope);
  } else if (match(V, m_LogicalOp(m_Value(L), m_Value(R)))) {
    // One side matters only where the other does not decide.
    bool IsAnd = match(V, m_LogicalAnd());
    std::optional<Condition> First = condition(L, Scope, MayBeNegative);
    if (!First) {
      std::swap(L, R);
      First = condition(L, Scope, MayBeNegative);
    }
    std::optional<Condition> Second = condition(R, Scope, MayBeNegative);
    if (First && !Second) {
      Known.emplace_back();
      suppose(L, IsAnd);
      Second = condition(R, Scope, MayBeNegative);
      Known.pop_back();
    }
    if (First && Second)
      Result = IsAnd ? both(*First, *Second) : either(*First, *Second);
  }
  if (Result && Result->When[0].size() <= MaxAlternatives &&
      Result->When[1].size() <= MaxAlternatives)
    return Result;

  // Any invariant flag is a parameter.
  std::optional<Index> Flag = evaluate(V, Scope);
  if (!Flag || !Flag->Signed || !isInvariant(Flag->poly()))
    return std::nullopt;
  return isLess(*Flag, Index{{0}});
}

/// Whether \p BB soon ends in a panic, a throw or an abort.
static bool isDeadEnd(const BasicBlock *BB, unsigned Depth = 6) {
  const Instruction *End = BB->getTerminator();
  if (const auto *Invoke = dyn_cast<InvokeInst>(End))
    return Invoke->doesNotReturn();
  if (isa<UnreachableInst>(End))
    return BB->size() < 16;
  return Depth && isa<BranchInst>(End) &&
         all_of(successors(BB),
                [&](const BasicBlock *To) { return isDeadEnd(To, Depth - 1); });
}

std::pair<BasicBlock *, BasicBlock *> IndexAnalysis::mainExit(const Loop &L) {
  auto [It, IsNew] = MainExits.try_emplace(&L);
  if (!IsNew)
    return It->second;
  SmallVector<Loop::Edge, 4> Exits;
  L.getExitEdges(Exits);
  BasicBlock *Latch = L.getLoopLatch();
  erase_if(Exits, [&](const Loop::Edge &E) {
    return !Latch || LI.getLoopFor(E.first) != &L ||
           !DT.dominates(E.first, Latch);
  });
  auto Rank = [&](const Loop::Edge &E) {
    const Loop *Parent = L.getParentLoop();
    return std::tuple(Parent && Parent->contains(E.second),
                      !isDeadEnd(E.second), DT.getNode(E.first)->getLevel());
  };
  if (!Exits.empty())
    It->second =
        *max_element(Exits, [&](const Loop::Edge &A, const Loop::Edge &B) {
          return Rank(A) < Rank(B);
        });
  return It->second;
}

bool IndexAnalysis::isSideExit(BasicBlock &From, BasicBlock &To) {
  const Loop &L = *LI.getLoopFor(&From);
  return !L.contains(&To) && mainExit(L) != std::pair(&From, &To);
}

BasicBlock *IndexAnalysis::assumedSuccessor(BasicBlock &BB) {
  auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
  const Loop &L = *LI.getLoopFor(&BB);
  if (!Branch || Branch->isUnconditional() || mainExit(L).first == &BB)
    return nullptr;
  for (unsigned Side : {0, 1})
    if (isSideExit(BB, *Branch->getSuccessor(Side)))
      return Branch->getSuccessor(1 - Side);
  if (auto It = Assumed.find(&BB); It != Assumed.end())
    return It->second;

  // A test such as `n > 0` around a loop goes the way that large sizes go.
  auto HasLoop = [&](BasicBlock *To) {
    return any_of(L, [&](const Loop *Inner) {
      return DT.dominates(BasicBlockEdge(&BB, To), Inner->getHeader());
    });
  };
  bool GuardsLoop = any_of(Branch->successors(), HasLoop);
  std::optional<Condition> C =
      GuardsLoop ? condition(Branch->getCondition(), &L) : std::nullopt;
  auto TestsSize = [&](const Polynomial &P) {
    SmallVector<Symbol, 4> Symbols = P.symbols();
    return Symbols.size() == 1 && isInvariant(P) &&
           N.parameter(Symbols[0]).Ty->getScalarSizeInBits() >= 32;
  };
  auto HoldsIfLarge = [](const Polynomial &P) {
    return P.leading().Coefficient > 0;
  };
  BasicBlock *Taken = nullptr;
  if (C && all_of(C->When[1], [&](System &S) { return all_of(S, TestsSize); }))
    Taken = Branch->getSuccessor(none_of(
        C->When[1], [&](System &S) { return all_of(S, HoldsIfLarge); }));
  // So do `begin != end`, and a test that could not be a bound, such as
  // `length != i * n`.
  auto IsNoBound = [&](const Polynomial &P) {
    return P.isAffine() ? isInvariant(P) && P.symbols().size() > 1
                        : !P.usesAny(isLocal);
  };
  if (C && !all_of(Branch->successors(), HasLoop) &&
      any_of(C->When[1], [&](const System &S) { return any_of(S, IsNoBound); }))
    Taken = *find_if(Branch->successors(), HasLoop);
  if (Taken || Known.size() == 1)
    Assumed[&BB] = Taken;
  return Taken;
}

bool IndexAnalysis::isLive(BasicBlock &From, BasicBlock &To) {
  if (!N.Root.contains(&From))
    return true;
  if (Fuel == 0)
    return true;
  --Fuel;
  BasicBlock *Taken = assumedSuccessor(From);
  return (!Taken || Taken == &To) &&
         any_of(predecessors(&From), [&](BasicBlock *Before) {
           return !DT.dominates(&From, Before) && isLive(*Before, From);
         });
}

bool IndexAnalysis::addBound(LoopShape &Shape, const Polynomial &Stay) {
  Symbol X = Shape.Counter;
  Polynomial Step = -Stay.coefficient(X), Room = Stay.substitute(X, 0);
  if (Step.leading().Coefficient <= 0) {
    // This never ends the loop if it holds throughout.
    Shape.Needs.push_back(Stay);
  } else if (Stay.isAffine() &&
             (Stay.tightened().slope(X) == -1 || !isInvariant(Room))) {
    Shape.Stays = Shape.Stays & System{Stay.tightened()};
  } else if (isInvariant(Room) && isInvariant(Step)) {
    Symbol Last = derived(Parameter::Quotient, {Room + Step, Step});
    Shape.Stays.push_back(Last - X - 1);
    // `p != end` ends the loop only if a step lands on the end.
    if (auto *It = find(Shape.Others, System{-Stay - 2});
        It != Shape.Others.end()) {
      Shape.Others.erase(It);
      append_range(Shape.EntryNeeds, equal(Room + 1, Step * Last));
    }
  } else {
    return false;
  }
  return true;
}

std::optional<LoopShape> IndexAnalysis::shape(const Loop &L) {
  Leader Lead = leader(L);
  auto [Exiting, Exit] = mainExit(L);
  auto *Branch = Exiting ? dyn_cast<BranchInst>(Exiting->getTerminator()) //
                         : nullptr;
  std::optional<Index> Start = counterStart(Lead);
  std::optional<Condition> C =
      Branch ? condition(Branch->getCondition(), &L) : std::nullopt;
  if (!Start || !C)
    return std::nullopt;

  SmallVector<System, 2> &Ways = C->When[Branch->getSuccessor(1) == Exit];
  auto *Way = find_if(Ways, [&](const System &S) {
    return any_of(S, [&](const Polynomial &P) {
      return P.coefficient(Lead.Counter).leading().Coefficient < 0;
    });
  });
  if (Way == Ways.end())
    return std::nullopt;
  System Stay = *Way;
  Ways.erase(Way);
  LoopShape Shape{Lead.Counter, Exiting, Exit,         Start->Arms,
                  {},           {},      Start->Needs, C->Needs};
  Shape.Others.assign(Ways);
  for (const Polynomial &P : Stay)
    if (!addBound(Shape, P))
      return std::nullopt;
  return Shape;
}

} // namespace polly::nest
