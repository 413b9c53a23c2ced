//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// When each part of a nest runs.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/ControlFlow.h"
#include "polly/Nest/GuardBuilder.h"
#include "polly/Nest/IndexAnalysis.h"
#include "polly/Nest/Operations.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace polly::nest {

/// Whether \p P can bound a loop whose counters must stay far from overflow.
static bool isTame(const Polynomial &P) {
  return P.isAffine() && all_of(P.terms(), [](const Polynomial::Term &T) {
           return isIntN(T.Monomial ? 10 : 48, T.Coefficient);
         });
}

Place ControlFlow::placeOf(const Instruction &I) const {
  Place P = Nodes.at(I.getParent()).At;
  P.Order = Orders.at(&I);
  return P;
}

SmallVector<std::pair<Place, Value *>, 2>
ControlFlow::incoming(const PHINode &Phi) const {
  SmallVector<std::pair<Place, Value *>, 2> Result;
  const BasicBlock *BB = Phi.getParent();
  for (const Edge &E : Nodes.at(BB).In) {
    Result.emplace_back(E.At, Phi.getIncomingValueForBlock(E.At.Block));
    Result.back().first.Order += Orders.at(&Phi) - Orders.at(&BB->front());
  }
  return Result;
}

bool ControlFlow::precedes(const Instruction &I, const Place &P) const {
  if (!reaches(I) || Orders.at(&I) >= P.Order)
    return false;
  for (const BasicBlock *BB = P.Block; Nodes.count(BB);
       BB = Nodes.at(BB).Dominator)
    if (BB == I.getParent())
      return true;
  return false;
}

std::optional<Polynomial> ControlFlow::start(Symbol Counter) const {
  const SmallVector<Polynomial, 1> &Bounds = Starts.at(Counter);
  return Bounds.size() == 1 ? std::optional(Bounds[0]) : std::nullopt;
}

bool ControlFlow::analyze(GuardBuilder &Builder) {
  Tests = &Builder;
  Edge Entry{{}, 1}, Exit = Entry;
  BasicBlock *Header = N.Root.getHeader();
  for (BasicBlock *From : predecessors(Header)) {
    if (N.Root.contains(From))
      continue;
    if (!Entry.At.Block)
      Entry.At.Block = From;
    if (!isa<BranchInst, SwitchInst, InvokeInst>(From->getTerminator()) ||
        !Header->canSplitPredecessors() || Header->isEHPad() ||
        any_of(Header->phis(), [&](const PHINode &Phi) {
          return Phi.getIncomingValueForBlock(From) !=
                 Phi.getIncomingValueForBlock(Entry.At.Block);
        }))
      return N.reject(nullptr, "it has several entries");
  }
  N.Test.HasSideExits = any_of(N.Root.getLoopsInPreorder(), [](const Loop *L) {
    return !L->getExitingBlock();
  });
  Nodes[N.Root.getHeader()].In.push_back(Entry);
  numberEdges(*N.Root.getHeader(), 0);
  if (!walkLoop(N.Root, Entry, Exit, N.Exit))
    return false;
  End = Exit.At;
  End.Order = NextOrder;
  N.Exiting = End.Block;
  SmallVector<Symbol, 16> Used;
  for (const MemoryEvent &E : Events)
    append_range(Used, E.Address.symbols());
  Indices.equateLoads(Used);
  return Tests->confirmEqualities();
}

/// Gives each edge a place in the text for the copy that each phi makes on it.
void ControlFlow::numberEdges(BasicBlock &BB, unsigned First) {
  for (Edge &E : drop_begin(Nodes[&BB].In, First)) {
    E.At.Order = ++NextOrder;
    NextOrder += range_size(BB.phis());
  }
}

/// Where control is on entering \p BB, or the loop that it heads.
std::optional<ControlFlow::Edge> ControlFlow::merge(BasicBlock &BB) {
  Node &This = Nodes[&BB];
  numberEdges(BB, 0);
  Edge Result = This.In.front();
  This.Dominator = Result.At.Block;
  if (This.In.size() == 1)
    return Result;

  SmallVector<System, 2> Domains = {Result.At.Domain};
  bool SameConditions = true;
  for (const Edge &E : drop_begin(This.In)) {
    Result.Share += E.Share;
    Domains.push_back(E.At.Domain);
    SameConditions &= E.At.Conditions == Result.At.Conditions;
    for (BasicBlock *Other = E.At.Block; Other != This.Dominator;) {
      if (Nodes[Other].At.Order < Nodes[This.Dominator].At.Order)
        std::swap(Other, This.Dominator);
      Other = Nodes[Other].Dominator;
    }
  }
  // If all paths from the dominator meet here, this runs whenever that does.
  if (Result.Share == Nodes[This.Dominator].Share)
    return Edge{Nodes[This.Dominator].At, Result.Share};
  Result.At.Domain = N.Solve.hull(Domains);
  if (SameConditions && N.Solve.isCovered(Result.At.Domain, Domains))
    return Result;
  N.reject(&*BB.getFirstNonPHIIt(), "its branches are too tangled");
  return std::nullopt;
}

bool ControlFlow::walkLoop(Loop &L, const Edge &Entry, Edge &Exit,
                           BasicBlock *&ExitBlock) {
  const Instruction *Head =
      (L.getLoopLatch() ? L.getLoopLatch() : L.getHeader())->getTerminator();
  if (!Entry.At.Conditions.empty())
    return N.reject(Head, "whether this loop runs depends on data");
  auto Uncounted = [&] {
    return N.reject(Head, "the number of iterations of this loop is not known "
                          "when the nest starts; give it a fixed step and a "
                          "bound that is linear in the outer loops' variables");
  };
  std::optional<LoopShape> Shape = Indices.shape(L);
  if (!Shape || !all_of(Shape->Stays, isTame) ||
      any_of(Shape->Stays, [&](auto &P) { return N.hiddenCounters(P); }) ||
      !all_of(Shape->Starts, isTame))
    return Uncounted();

  // An iteration runs if the one before it stayed. That describes the first one
  // too, if the loop is entered only when its test would pass.
  Symbol X = Shape->Counter;
  Starts[X] = Shape->Starts;
  Edge Body{Entry.At, 1};
  System Range = substitute(Shape->Stays, X, X - 1);
  System Entered = Shape->EntryNeeds;
  for (const Polynomial &Start : Shape->Starts) {
    Entered = Entered & substitute(Range, X, Start);
    Body.At.Domain.push_back(X - Start);
  }
  Body.At.Domain = Body.At.Domain & Range;
  Body.At.Loops.push_back(X);
  Body.At.Scope = &L;
  if (!Tests->require(Entered, Entry.At, Head) ||
      !Tests->admit(Body.At.Domain) ||
      any_of(Shape->Others, [&](const System &Other) {
        return !N.Solve.isCovered(Body.At.Domain & Other & N.Test.Known,
                                  {Shape->Stays});
      }))
    return Uncounted();

  unsigned NumEntries = Nodes[L.getHeader()].In.size();
  LoopBlocksRPO Blocks(&L);
  Blocks.perform(&LI);
  for (BasicBlock *BB : Blocks) {
    Loop *Inner = LI.getLoopFor(BB);
    if (Nodes[BB].In.empty() || (Inner != &L && (Inner->getParentLoop() != &L ||
                                                 Inner->getHeader() != BB)))
      continue;
    std::optional<Edge> Here = BB == L.getHeader() ? Body : merge(*BB);
    if (!Here)
      return false;
    if (Inner != &L) {
      BasicBlock *Next = nullptr;
      Edge After = *Here;
      if (!walkLoop(*Inner, *Here, After, Next))
        return false;
      if (!L.contains(Next) || (Next != L.getHeader() && reaches(Next->back())))
        return Uncounted();
      Nodes[Next].In.push_back(After);
      continue;
    }

    Here->At.Block = BB;
    Here->At.Order = ++NextOrder;
    Nodes[BB].At = Here->At;
    Nodes[BB].Share = Here->Share;
    for (Instruction &I : *BB) {
      Orders[&I] = ++NextOrder;
      if (!I.isTerminator() && !visit(I))
        return false;
    }
    auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
    if (!Branch || Here->Share < 0x1p-40)
      return N.reject(&BB->back(), "its branches are too tangled");
    if (BB != Shape->Exiting) {
      if (!branch(*Branch, *Here))
        return false;
      continue;
    }
    if (!Tests->require(Shape->Needs, Here->At, Head))
      return false;
    // The phis of a loop that ends at its latch also take their next values in
    // the last iteration, so that these can be read afterwards.
    BasicBlock *Next =
        Branch->getSuccessor(Branch->getSuccessor(0) == Shape->Exit);
    if (Next != L.getHeader())
      Here->At.Domain = N.Solve.simplify(Here->At.Domain & Shape->Stays, {});
    Nodes[Next].In.push_back(*Here);
  }
  if (Nodes[L.getHeader()].In.size() != NumEntries + 1 ||
      !reaches(Shape->Exiting->back()))
    return Uncounted();
  numberEdges(*L.getHeader(), NumEntries);
  Exit = Entry;
  Exit.At.Block = Shape->Exiting;
  ExitBlock = Shape->Exit;
  return !N.Solve.exhausted();
}

/// Has the guard prove that \p Branch's condition is always \p Holds.
bool ControlFlow::confirm(BranchInst &Branch, bool Holds, const Place &At) {
  std::optional<Condition> C =
      Indices.condition(Branch.getCondition(), At.Scope);
  if (!C || C->When[Holds].empty())
    return N.reject(&Branch, "it may end early here, on a condition that "
                             "cannot be tested before the nest starts");
  Greatest Any;
  for (const System &Way : C->When[Holds])
    if (Way.size() == 1 && Indices.isInvariant(Way[0]))
      Any.push_back(Way[0]);
  if (Any.size() > 1 &&
      any_of(Any, [](auto &P) { return P.symbols().size() > 1; }))
    return Tests->require(C->Needs, At, &Branch) && Tests->requireAny(Any);
  // Of several ways, take one that holds if the lengths tested are ample.
  auto IsLikely = [&](const Polynomial &P) {
    return P.evaluate([&](Symbol S) {
      bool IsSize = any_of(At.Domain, [&](auto &B) { return B.uses(S); }) ||
                    !P.coefficient(S).isConstant();
      return isCounter(S) ? TypicalSize / 2 : IsSize ? TypicalSize : 1e15;
    }) >= 0;
  };
  auto *Way = find_if(C->When[Holds],
                      [&](const System &S) { return all_of(S, IsLikely); });
  if (Way == C->When[Holds].end())
    Way = C->When[Holds].begin();
  return Tests->require(C->Needs & *Way, At, &Branch);
}

bool ControlFlow::branch(BranchInst &Branch, const Edge &From) {
  auto Follow = [&](BasicBlock *To, const Edge &E) {
    if (!From.At.Scope->contains(To) ||
        (reaches(To->back()) && To != From.At.Scope->getHeader()))
      return N.reject(&Branch, "its branches are too tangled");
    Nodes[To].In.push_back(E);
    return true;
  };
  if (all_equal(Branch.successors()))
    return Follow(Branch.getSuccessor(0), From);
  if (BasicBlock *Taken = Indices.assumedSuccessor(*Branch.getParent())) {
    ++N.Test.Chores[From.At.Loops.back()];
    return confirm(Branch, Taken == Branch.getSuccessor(0), From.At) &&
           Follow(Taken, From);
  }

  // A side of the branch narrows the domain if it stays convex. Otherwise the
  // condition is evaluated like any other data.
  std::optional<Condition> C =
      Indices.condition(Branch.getCondition(), From.At.Scope, true);
  if (C && !(all_of(concat<System>(C->When[0], C->When[1]),
                    [](const System &S) { return all_of(S, isTame); }) &&
             Tests->isPlausible(C->Needs, From.At)))
    C.reset();
  if (C && !Tests->require(C->Needs, From.At, &Branch))
    return false;
  for (bool Holds : {true, false}) {
    Edge Side{From.At, From.Share / 2};
    SmallVector<System, 2> Parts;
    if (C)
      for (const System &Part : C->When[Holds])
        if (!N.Solve.isEmpty(From.At.Domain & Part & N.Test.Known))
          Parts.push_back(From.At.Domain & Part);
    System Hull = N.Solve.hull(Parts);
    if (C && Parts.empty())
      Side.At.Domain.emplace_back(-1);
    else if (C && N.Solve.isCovered(Hull, Parts) && Tests->admit(Hull))
      Side.At.Domain = N.Solve.simplify(Hull, {});
    else
      Side.At.Conditions.emplace_back(Branch.getCondition(), Holds);
    if (N.isRejected() || !Follow(Branch.getSuccessor(!Holds), Side))
      return false;
  }
  return true;
}

bool ControlFlow::addEvent(Instruction &I, Value *Pointer, bool IsWrite,
                           Value *Length) {
  Place At = placeOf(I);
  std::optional<Index> Address = Indices.evaluate(Pointer, At.Scope);
  std::optional<Index> Bytes =
      Length ? Indices.evaluateSigned(Length, At.Scope) : Index{{0}};
  Polynomial Turn, Twin;
  if (Address)
    for (Symbol S : Address->poly().symbols()) {
      if (!isParameter(S) || N.parameter(S).Kind != Parameter::Parity)
        continue;
      Polynomial &P = Address->Arms[0];
      if (!Twin.isZero() || !Indices.isInvariant(P.coefficient(S)) ||
          N.hiddenCounters(P.substitute(S, 0)) ||
          N.baseOf(P.substitute(S, 1)) == Symbol::None)
        return N.reject(&I, "this address alternates in more than one way");
      bool IsOdd = P.coefficient(S).leading().Coefficient < 0;
      Turn = N.parameter(S).Operands[0] + IsOdd;
      Twin = P.coefficient(S) * (IsOdd ? -1 : 1);
      P = P.substitute(S, IsOdd);
    }
  if (!Address || !Bytes || N.hiddenCounters(Bytes->poly()) ||
      N.baseOf(Address->poly()) == Symbol::None)
    return N.reject(&I, "this address is not a linear function of the loop "
                        "variables; an index that is read from an array, or "
                        "that wraps around, cannot be analysed");
  Polynomial Offset = Address->poly();
  if (Symbol Base = N.baseOf(Offset); Indices.isRowField(Base))
    Offset = Offset - Base + N.parameter(Base).Operands[0];
  Events.push_back(
      {&I, At, IsWrite, Address->poly(), nullptr, Bytes->poly(), Turn, Twin});
  return Tests->require(Address->Needs & Bytes->Needs &
                            atMost(0, Bytes->poly()),
                        At, &I) &&
         Tests->define(Offset) && Tests->define(Twin) && Tests->define(Turn);
}

bool ControlFlow::visitAccess(Instruction &I) {
  auto *Store = dyn_cast<StoreInst>(&I);
  Value *Data = Store ? Store->getValueOperand() : &I;
  if (!addEvent(I, getLoadStorePointerOperand(&I), Store))
    return false;
  Events.back().Data = Data;
  auto *Pair = dyn_cast<FixedVectorType>(Data->getType());
  if (!Pair)
    return true;

  // The calling convention makes a vector of a small struct of floats.
  MemoryEvent Whole = Events.back();
  Events.pop_back();
  auto AddField = [&](uint64_t Number, Value *Field) {
    Events.push_back(Whole);
    Events.back().Address = Whole.Address + int64_t(4 * Number);
    Events.back().Data = Field;
    return Field && Number < Pair->getNumElements();
  };
  bool IsSplit =
      Store
          ? all_of(seq(Pair->getNumElements()),
                   [&](unsigned Number) {
                     bool Found =
                         AddField(Number, findScalarElement(Data, Number));
                     Events.back().At.Order = ++NextOrder;
                     return Found;
                   })
          : all_of(I.users(), [&](User *U) {
              uint64_t Number = 0;
              return match(U, m_ExtractElt(m_Value(), m_ConstantInt(Number))) &&
                     AddField(Number, U);
            });
  return IsSplit || N.reject(&I, "it computes with vectors already");
}

bool ControlFlow::visitCall(CallInst &Call) {
  if (auto *Copy = dyn_cast<MemCpyInst>(&Call))
    return addEvent(Call, Copy->getRawSource(), false, Copy->getLength()) &&
           addEvent(Call, Copy->getRawDest(), true, Copy->getLength());
  if (auto *Set = dyn_cast<MemSetInst>(&Call))
    return addEvent(Call, Set->getRawDest(), true, Set->getLength());
  if (int Errno = errnoOf(Call)) {
    if (!N.ErrnoCalls.empty() && errnoOf(*N.ErrnoCalls[0]) != Errno)
      return N.reject(&Call, "the order of its calls decides errno; "
                             "-fno-math-errno would help");
    N.ErrnoCalls.push_back(&Call);
  }
  return true;
}

bool ControlFlow::visit(Instruction &I) {
  if (const char *Why = obstacle(I))
    return N.reject(&I, Why);
  if (auto *Phi = dyn_cast<PHINode>(&I))
    Phis.push_back(Phi);
  if (isa<LoadInst, StoreInst>(I))
    return visitAccess(I);
  auto *Call = dyn_cast<CallInst>(&I);
  return !Call || visitCall(*Call);
}

} // namespace polly::nest
