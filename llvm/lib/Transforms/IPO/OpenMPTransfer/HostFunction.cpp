//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds what a function issues, and which of its accesses could conflict.
///
//===----------------------------------------------------------------------===//

#include "HostFunction.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/StackLifetime.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::omp;
using Flags = OpenMPOffloadMappingFlags;

bool llvm::omp::isPlainMap(const MapEntry &Entry) {
  constexpr auto Plain = to_underlying(
      Flags::OMP_MAP_TO | Flags::OMP_MAP_FROM | Flags::OMP_MAP_TARGET_PARAM |
      Flags::OMP_MAP_IMPLICIT | Flags::OMP_MAP_CLOSE);
  return Entry.isFullyKnown() && Entry.Pointer->getType()->isPointerTy() &&
         !(to_underlying(*Entry.Type) & ~Plain) &&
         !PatternMatch::match(Entry.Size, PatternMatch::m_Zero());
}

CallInst *llvm::omp::callRuntime(IRBuilderBase &Builder, StringRef Name,
                                 Type *Result, ArrayRef<Value *> Args) {
  auto *Ty = FunctionType::get(
      Result, map_to_vector(Args, std::mem_fn(&Value::getType)), false);
  CallInst *Call = Builder.CreateCall(
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(Name, Ty),
      Args);
  Call->setDoesNotThrow();
  return Call;
}

Value *llvm::omp::createArray(IRBuilderBase &Builder,
                              ArrayRef<Value *> Elements) {
  if (Elements.empty())
    return ConstantPointerNull::get(Builder.getPtrTy());
  Type *Ty = Elements.front()->getType();
  BasicBlock &Entry = Builder.GetInsertBlock()->getParent()->front();
  Value *Array = IRBuilder<>(&Entry.front())
                     .CreateAlloca(ArrayType::get(Ty, Elements.size()), nullptr,
                                   "omp.array");
  for (auto [Index, Element] : enumerate(Elements))
    Builder.CreateStore(Element,
                        Builder.CreateConstInBoundsGEP1_64(Ty, Array, Index));
  return Array;
}

bool llvm::omp::isLongCall(const Instruction &I) {
  if (auto *Mem = dyn_cast<MemIntrinsic>(&I))
    return !isa<Constant>(Mem->getLength());
  return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
}

HostFunction::HostFunction(Function &F, const SmallPtrSetImpl<Function *> &Open,
                           HostAccessFinder &Finder,
                           FunctionAnalysisManager &FAM)
    : F(F), IsOpen(Open.contains(&F)),
      Remarks(&FAM.getResult<OptimizationRemarkEmitterAnalysis>(F)),
      Loops(FAM.getResult<LoopAnalysis>(F)),
      DT(FAM.getResult<DominatorTreeAnalysis>(F)),
      PDT(FAM.getResult<PostDominatorTreeAnalysis>(F)),
      SE(FAM.getResult<ScalarEvolutionAnalysis>(F)), Ranges(F, FAM),
      AA(FAM.getResult<AAManager>(F)) {
  AA.enableCrossIterationMode();
  if (!IsOpen)
    Mapped.emplace();

  const OffloadArrayInfo &Info = FAM.getResult<OffloadArrayAnalysis>(F);
  OffloadArrays = Info.Arrays;
  for (const auto &[Call, Offload] : Info.Calls) {
    if (!Offload.IsBlocking || !DT.isReachableFromEntry(Call->getParent()))
      continue;
    Offloads.insert({Call, Offload});
    Issuing.insert(Call);
    findMappedPointers(Offload);
  }
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (Call && Open.contains(Call->getCalledFunction())) {
      Issuing.insert(Call);
      Mapped.reset();
    }
  }

  for (Instruction &I : instructions(F)) {
    if (!DT.isReachableFromEntry(I.getParent()) || issues(I))
      continue;
    HostAccessList List =
        isa<ReturnInst>(I) ? accessesOfReturn() : Finder.find(I);
    erase_if(List, [&](const HostAccess &Access) {
      return Access.Pointer && !mayBeMapped(Access.Pointer);
    });
    if (!List.empty())
      Accesses[&I] = std::move(List);
  }
  checkLifetimeEnds();
}

void HostFunction::findMappedPointers(const OffloadCall &Offload) {
  if (!Offload.Entries)
    Mapped.reset();
  if (!Mapped)
    return;
  for (const MapEntry &Entry : *Offload.Entries) {
    // The runtime is done with these by the time that the call returns.
    if (Entry.hasAny(Flags::OMP_MAP_LITERAL | Flags::OMP_MAP_PRIVATE |
                     Flags::OMP_MAP_ATTACH))
      continue;
    if (!Entry.isFullyKnown() || !Entry.Pointer->getType()->isPointerTy()) {
      Mapped.reset();
      return;
    }
    Mapped->insert(Entry.Pointer);
  }
}

bool HostFunction::mayAlias(const Value *A, const Value *B) {
  return AA.alias(MemoryLocation::getBeforeOrAfter(A),
                  MemoryLocation::getBeforeOrAfter(B)) != AliasResult::NoAlias;
}

bool HostFunction::mayBeMapped(const Value *Pointer) {
  const Value *Object = getUnderlyingObject(Pointer);
  if (isConstantGlobal(Object) ||
      isa<ConstantPointerNull, UndefValue>(Pointer) || isOffloadArray(Object))
    return false;

  auto [It, IsNew] = ObjectMayBeMapped.try_emplace(Object);
  if (IsNew) {
    bool IsPrivate = (isa<AllocaInst>(Object) || isNoAliasCall(Object)) &&
                     !PointerMayBeCaptured(Object, /*ReturnCaptures=*/false);
    It->second = !IsPrivate && (!Mapped || any_of(*Mapped, [&](const Value *V) {
      return mayAlias(Object, V);
    }));
  }
  return It->second;
}

/// A return ends the life of the function's frame.
HostAccessList HostFunction::accessesOfReturn() {
  HostAccessList List;
  bool HasUntrackedMemory = false;
  for (Instruction &I : instructions(F)) {
    auto *Local = dyn_cast<AllocaInst>(&I);
    if (!Local)
      continue;
    if (!Local->isStaticAlloca()) {
      HasUntrackedMemory = true;
      continue;
    }
    // One with lifetime markers may have given its slot to another variable.
    bool HasMarkers = any_of(Local->users(), [](User *U) {
      return cast<Instruction>(U)->isLifetimeStartOrEnd();
    });
    if (!HasMarkers)
      List.push_back({Local, nullptr, HostAccessKind::Discard});
    else if (IsOpen)
      List.push_back({Local, nullptr, HostAccessKind::Write});
  }
  if (!IsOpen || HasUntrackedMemory)
    List.push_back(HostAccess::barrier());
  return List;
}

/// The end of a lifetime that is already over must not discard anything: the
/// slot may be another variable's by then.
void HostFunction::checkLifetimeEnds() {
  SmallVector<Instruction *> Ends;
  SmallSetVector<const AllocaInst *, 8> Locals;
  for (Instruction &I : instructions(F)) {
    if (I.isLifetimeStartOrEnd() && Accesses.contains(&I)) {
      Ends.push_back(&I);
      Locals.insert(cast<AllocaInst>(I.getOperand(0)));
    }
  }
  if (Ends.empty())
    return;
  StackLifetime Lifetimes(F, Locals.getArrayRef(),
                          StackLifetime::LivenessType::Must);
  Lifetimes.run();
  for (Instruction *End : Ends) {
    auto *Local = cast<AllocaInst>(End->getOperand(0));
    auto IsAliveAfter = [&](Instruction *I) {
      return Lifetimes.isReachable(I) && Lifetimes.isAliveAfter(Local, I);
    };
    bool IsAlive =
        End->getPrevNode()
            ? IsAliveAfter(End->getPrevNode())
            : all_of(predecessors(End->getParent()), [&](BasicBlock *Pred) {
                return IsAliveAfter(Pred->getTerminator());
              });
    if (!IsAlive)
      Accesses[End].front().Kind = HostAccessKind::Write;
  }
}

ArrayRef<HostAccess> HostFunction::accessesOf(const Instruction &I) const {
  auto It = Accesses.find(&I);
  return It == Accesses.end() ? ArrayRef<HostAccess>() : ArrayRef(It->second);
}

BasicBlock *HostFunction::fallbackOf(BasicBlock &BB) const {
  using namespace PatternMatch;
  CmpPredicate Predicate;
  Instruction *Result;
  BasicBlock *IfTrue, *IfFalse;
  if (!match(BB.getTerminator(),
             m_Br(m_ICmp(Predicate, m_Instruction(Result), m_Zero()), IfTrue,
                  IfFalse)) ||
      !ICmpInst::isEquality(Predicate) || IfTrue == IfFalse)
    return nullptr;
  auto Backwards = reverse(BB);
  auto Last = find_if(Backwards, [&](Instruction &I) { return issues(I); });
  if (Last == Backwards.end() || &*Last != Result ||
      !Offloads.contains(cast<CallBase>(Result)))
    return nullptr;
  return Predicate == ICmpInst::ICMP_EQ ? IfFalse : IfTrue;
}

void HostFunction::walkFrom(Instruction &From,
                            function_ref<bool(Instruction &)> Visit) const {
  SmallVector<Instruction *> Worklist = {&From};
  SmallPtrSet<BasicBlock *, 32> Visited;
  auto Reach = [&](Instruction &I) {
    if (Visit(I))
      Worklist.push_back(&I);
  };
  while (!Worklist.empty()) {
    Instruction *I = Worklist.pop_back_val();
    if (!I->isTerminator()) {
      Reach(*I->getNextNode());
      continue;
    }
    BasicBlock *Fallback = fallbackOf(*I->getParent());
    for (BasicBlock *Next : successors(I))
      if (Next != Fallback && Visited.insert(Next).second)
        Reach(Next->front());
  }
}
