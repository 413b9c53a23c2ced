//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Put a planned nest beside the original.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Versioning.h"
#include "polly/Nest/GuardEmitter.h"
#include "polly/Nest/Options.h"
#include "polly/Nest/PlanEmitter.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

static cl::opt<bool> TrapOnFallback(
    "polly-nest-trap-on-fallback", cl::Hidden,
    cl::desc(
        "Stop the program when a nest is large enough but its guard fails"));

namespace polly::nest {

static bool needsStack(const Plan &P) {
  return !P.Buffers.empty() || (P.Blocked && P.Blocked->PanelBytes) ||
         any_of(P.Children, [](const Plan *P) { return needsStack(*P); });
}

/// The guard and the versions. They return whether the nest ran, then its
/// results.
static CallInst *emitFunctions(Writer &W, ArrayRef<Version> Versions,
                               const Machine &M, unsigned Threads) {
  IRBuilder<> &B = W.B;
  SmallVector<Type *, 4> Types = {B.getInt1Ty()};
  for (const Instruction *I : make_first_range(W.N.Results))
    Types.push_back(I->getType());
  auto *Ty = StructType::get(B.getContext(), Types);
  auto Run = [&](const Version &V) {
    PlanEmitter Emitter(W, M);
    Emitter.Threads = Threads;
    Value *All = B.CreateInsertValue(PoisonValue::get(Ty), B.getTrue(), 0);
    for (auto [Number, Result] : enumerate(Emitter.run(*V.Loops)))
      All = B.CreateInsertValue(All, Result, Number + 1);
    return All;
  };
  return W.outline("polly", [&] {
    BasicBlock *Fail = W.block("fail");
    ReturnInst::Create(B.getContext(), Constant::getNullValue(Ty), Fail);
    if (TrapOnFallback)
      IRBuilder<>(&Fail->back()).CreateIntrinsic(Intrinsic::trap, {});
    GuardEmitter(W, Fail).emit(Versions[0].Thresholds[0]);

    // The gate has found that one of the versions fits.
    AllocaInst *Result = W.variable(Ty);
    auto Choose = [&](auto &Self, ArrayRef<Version> Rest) -> void {
      const Version &V = Rest.consume_front();
      Value *Fits = Rest.empty() ? nullptr : W.holds(V.Thresholds);
      W.when(
          Fits,
          [&] {
            // Neither a guard that fails nor a small nest is to pay for the
            // frame of a large one.
            B.CreateStore(needsStack(*V.Loops) || Fits
                              ? W.outline("polly.nest", [&] { return Run(V); })
                              : Run(V),
                          Result);
          },
          [&] { Self(Self, Rest); });
    };
    Choose(Choose, Versions);
    return W.load(Result);
  });
}

/// Makes the code after the nest take its results from either version.
static void mergeResults(Nest &N, BasicBlock *Done, ArrayRef<Value *> Results) {
  for (auto [I, Fast] : zip(make_first_range(N.Results), Results)) {
    SSAUpdater Updater;
    Updater.Initialize(I->getType(), I->getName());
    Updater.AddAvailableValue(I->getParent(), I);
    Updater.AddAvailableValue(Done, Fast);
    for (Use &U : make_early_inc_range(I->uses()))
      if (!N.Root.contains(cast<Instruction>(U.getUser())))
        Updater.RewriteUse(U);
    Updater.UpdateDebugValues(I);
  }
}

SmallVector<Function *, 4> addVersions(Nest &N, ArrayRef<Version> Versions,
                                       const Machine &M, unsigned Threads,
                                       LoopInfo &LI, DominatorTree &DT) {
  BasicBlock *Header = N.Root.getHeader();
  Function &F = *Header->getParent();
  auto NewBlock = [&](StringRef Name) {
    return BasicBlock::Create(F.getContext(), Name, &F, Header);
  };
  BasicBlock *Try = NewBlock("polly.try");
  Writer W(N, Try);
  W.SteppedLevels = M.IsFrugal ? 0 : 1;
  IRBuilder<> &B = W.B;
  DebugLoc Loc = locationOf(N.Root);
  if (!Loc && F.getSubprogram())
    Loc = DILocation::get(F.getContext(), 0, 0, F.getSubprogram());
  W.locate(Loc);
  CallInst *Call = emitFunctions(W, Versions, M, Threads);
  if (W.Instructions > Versions[0].Worth)
    N.reject(nullptr, "the predicted gain is not worth the added code at -O2");
  if (N.isRejected() || N.Solve.exhausted()) {
    Try->eraseFromParent();

    for_each(W.Outlined, std::mem_fn(&Function::dropAllReferences));
    for_each(W.Outlined, std::mem_fn(&Function::eraseFromParent));
    return {};
  }

  // The original loop keeps its registers and what is known of its pointers.
  if (F.getParent()->getTargetTriple().isOSBinFormatELF()) {
    Call->setCallingConv(CallingConv::PreserveMost);
    Call->getCalledFunction()->setCallingConv(CallingConv::PreserveMost);
  }
  if (none_of(make_first_range(N.Results),
              [](Value *V) { return V->getType()->isPointerTy(); }))
    for (Argument &A : Call->getCalledFunction()->args())
      if (A.getType()->isPointerTy())
        A.addAttr(
            Attribute::getWithCaptureInfo(F.getContext(), CaptureInfo::none()));

  BasicBlock *Gate = InsertPreheaderForLoop(&N.Root, &DT, &LI, nullptr, false);
  N.Exit = SplitBlockPredecessors(N.Exit, N.Exiting, ".polly", &DT, &LI);
  Gate->moveBefore(Try);
  Gate->getTerminator()->eraseFromParent();
  BasicBlock *Done = NewBlock("polly.done"), *Slow = NewBlock("polly.original");
  B.CreateCondBr(B.CreateExtractValue(Call, 0), Done, Slow);
  B.SetInsertPoint(Done);
  auto Results =
      map_to_vector(seq<unsigned>(N.Results.size()), [&](unsigned I) {
        return B.CreateExtractValue(Call, I + 1);
      });
  B.CreateBr(N.Exit);
  B.SetInsertPoint(Slow);
  B.CreateBr(Header);
  B.SetInsertPoint(Gate);
  GuardEmitter(W, Slow).emitGate(Versions);
  B.CreateBr(Try);
  Header->replacePhiUsesWith(Gate, Slow);
  mergeResults(N, Done, Results);
  for (Loop *L : N.Root.getLoopsInPreorder())
    if (!L->isInnermost())
      addStringMetadataToLoop(L, DisableLoopProperty.data(), 1);

  if (Loop *Parent = N.Root.getParentLoop())
    for (BasicBlock &BB :
         make_range(std::next(Gate->getIterator()), Header->getIterator()))
      Parent->addBasicBlockToLoop(&BB, LI);
  DT.recalculate(F);
  return W.Outlined;
}

} // namespace polly::nest
