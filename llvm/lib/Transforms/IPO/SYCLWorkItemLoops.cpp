//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The SYCL headers run a work-group on the host by calling
///
/// __sycl_run_work_group(Item, Group, NZ, NY, NX)
///
/// which calls Item(Group, Z, Y, X) for each work-item, on a fibre of its own
/// so that it can stop at __sycl_barrier(). This pass replaces the fibres by
/// loops, which can be vectorized across work-items. Where it cannot, the
/// fibres stay.
///
/// The kernel's own loops go outside those over the work-items if that looks
/// vectorizable. A kernel over a plain range asks
/// __sycl_prefers_work_groups(Item, Dims) whether this is so for it, and if so
/// runs its rows as work-groups.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/IPO/SYCLWorkItemLoops.h"
#include "SYCLGroupRewriter.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/UnifyFunctionExitNodes.h"

using namespace llvm;
using namespace llvm::sycl;

#define DEBUG_TYPE "sycl-work-item-loops"

/// The stack that the arrays for a group's private values may take.
static constexpr uint64_t MaxPrivateBytes = 2 << 20;
namespace {

/// Finds out which calls lead to a barrier.
class BarrierFinder {
public:
  enum Answer { No, Yes, Unknown };

  explicit BarrierFinder(const TargetLibraryInfo &TLI) : TLI(TLI) {}

  Answer reaches(const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    LibFunc Known;
    if (isBarrier(I))
      return Yes;
    if (!Call || isa<IntrinsicInst>(Call) || Call->onlyAccessesArgMemory() ||
        TLI.getLibFunc(*Call, Known))
      return No;
    const Function *Callee = Call->getCalledFunction();
    if (!Callee || Callee->isDeclaration() || Callee->isInterposable())
      return Unknown;
    // Recursion finds the entry that is made here.
    if (auto [It, IsNew] = Answers.try_emplace(Callee, Unknown); !IsNew)
      return It->second;
    Answer Worst = No;
    for (const Instruction &Inner : instructions(Callee))
      Worst = std::max(Worst, reaches(Inner));
    return Answers[Callee] = Worst;
  }

private:
  const TargetLibraryInfo &TLI;
  DenseMap<const Function *, Answer> Answers;
};

} // namespace

/// Inlines every call that leads to a barrier.
static bool exposeBarriers(Function &F, const TargetLibraryInfo &TLI) {
  BarrierFinder Finder(TLI);
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);
  while (!Calls.empty()) {
    CallBase *Call = Calls.pop_back_val();
    const BarrierFinder::Answer Reaches = Finder.reaches(*Call);
    if (Reaches == BarrierFinder::No || isBarrier(*Call))
      continue;
    InlineFunctionInfo Info;
    if (Reaches == BarrierFinder::Unknown ||
        !InlineFunction(*Call, Info).isSuccess())
      return false;
    append_range(Calls, Info.InlinedCallSites);
  }
  return true;
}

static void simplify(Function &F, FunctionAnalysisManager &FAM, bool Hoist) {
  FunctionPassManager FPM;
  FPM.addPass(SROAPass(SROAOptions::ModifyCFG));
  FPM.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  FPM.addPass(InstCombinePass());
  FPM.addPass(SimplifyCFGPass());
  if (Hoist)
    FPM.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                                /*UseMemorySSA=*/true));
  else
    FPM.addPass(UnifyFunctionExitNodesPass());
  FAM.invalidate(F, PreservedAnalyses::none());
  FPM.run(F, FAM);
}

/// Whether a loop over work-items can use vectors without gathering.
static bool looksVectorizable(Loop &Row, ScalarEvolution &SE) {
  if (!Row.isInnermost())
    return false;
  PredicatedScalarEvolution PSE(SE, Row);
  for (BasicBlock *BB : Row.blocks()) {
    for (Instruction &I : *BB) {
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !isTriviallyVectorizable(Call->getIntrinsicID()) &&
          !isa<AssumeInst>(Call))
        return false;
      Value *Address = getLoadStorePointerOperand(&I);
      if (!Address || SE.isLoopInvariant(SE.getSCEV(Address), &Row))
        continue;
      // Small structures are loaded whole and shuffled.
      const SCEVAddRecExpr *Walk = PSE.getAsAddRec(Address);
      const auto *Step =
          Walk ? dyn_cast<SCEVConstant>(Walk->getStepRecurrence(SE)) : nullptr;
      if (!Step ||
          Step->getAPInt().abs().ugt(
              4 * I.getDataLayout().getTypeAllocSize(getLoadStoreType(&I))))
        return false;
    }
  }
  return true;
}

static bool interchangePays(Function &F, FunctionAnalysisManager &FAM) {
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  return all_of(
      FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder(), [&](Loop *L) {
        return L->getLoopDepth() <= NumDims ||
               !findOptionMDForLoop(L, "llvm.loop.parallel_accesses") ||
               looksVectorizable(*L, SE);
      });
}

namespace {

/// An Item function turned into loops, or the reason why it was not.
struct GroupFunction {
  Function *Loops = nullptr;
  StringRef Obstacle;
  uint64_t MaxItems = 0;
  bool Interchanged = false;
};

} // namespace

static void discard(Function &F, FunctionAnalysisManager &FAM) {
  FAM.clear(F, F.getName());
  F.eraseFromParent();
}

static GroupFunction makeLoops(Function &Item, FunctionAnalysisManager &FAM,
                               bool Interchange = true) {
  ValueToValueMapTy Map;
  Function &Loops = *CloneFunction(&Item, Map);
  Loops.setName(Item.getName() + ".loops");
  Loops.setLinkage(GlobalValue::InternalLinkage);
  Loops.setComdat(nullptr);
  // What was inferred about the ids does not hold for the sizes, and the large
  // arrays must not step over the stack's guard page.
  Loops.setAttributes(AttributeList::get(
      Item.getContext(), Item.getAttributes().getFnAttrs(), {}, {}));
  Loops.addFnAttr("probe-stack", "inline-asm");

  GroupRewrite Rewrite{"it calls a function that is not defined here"};
  if (exposeBarriers(Loops, FAM.getResult<TargetLibraryAnalysis>(Item))) {
    simplify(Loops, FAM, /*Hoist=*/false);
    Rewrite = rewriteAsLoops(Loops, Interchange);
  }
  if (Rewrite.Obstacle.empty()) {
    simplify(Loops, FAM, /*Hoist=*/true);
    const uint64_t Bytes = std::max<uint64_t>(Rewrite.PrivateBytes, 1);
    if (!Rewrite.Interchanged || interchangePays(Loops, FAM))
      return {&Loops, "", std::min(MaxGroupSize, MaxPrivateBytes / Bytes),
              Rewrite.Interchanged};
  }
  discard(Loops, FAM);
  if (Rewrite.Interchanged)
    return makeLoops(Item, FAM, /*Interchange=*/false);
  return {nullptr, Rewrite.Obstacle};
}

/// Makes \p Run call the loops instead, if their arrays fit on the stack.
static void callLoops(CallInst &Run, const GroupFunction &Group,
                      FunctionAnalysisManager &FAM) {
  // With a constant size, the arrays can end up in vector registers.
  SmallVector<Value *> Args(drop_begin(Run.args()));
  ValueToValueMapTy Map;
  Function *Loops = CloneFunction(Group.Loops, Map);
  for (auto [Parameter, Given] : zip(Loops->args(), Args))
    if (isa<ConstantInt>(Given))
      Parameter.replaceAllUsesWith(Given);
  simplify(*Loops, FAM, /*Hoist=*/true);

  IRBuilder<> B(&Run);
  Value *Items = B.CreateMul(B.CreateMul(Args[1], Args[2]), Args[3]);
  Value *Fits = B.CreateICmpULE(
      Items, ConstantInt::get(Items->getType(), Group.MaxItems));
  Instruction *Then = nullptr, *Else = nullptr;
  SplitBlockAndInsertIfThenElse(Fits, Run.getIterator(), &Then, &Else);
  Run.moveBefore(Else->getIterator());
  // A later run of this pass, at link time, must leave the fallback alone.
  Run.addFnAttr(Attribute::Cold);
  B.SetInsertPoint(Then);
  B.CreateCall(Loops, Args)->setCallingConv(Loops->getCallingConv());
}

/// Whether Polly has rewritten the plain loops over a range with several
/// dimensions. It reuses values between rows, which work-groups would not.
static bool isTiledByPolly(const CallInst &Question) {
  const auto *Dims = dyn_cast<ConstantInt>(Question.getArgOperand(1));
  return Dims && !Dims->isOne() &&
         any_of(instructions(Question.getFunction()), [](const Instruction &I) {
           const auto *Call = dyn_cast<CallInst>(&I);
           return Call &&
                  Call->getCalledOperand()->getName().ends_with(".polly");
         });
}

static SmallVector<CallInst *> findCalls(Module &M, StringRef Name) {
  SmallVector<CallInst *> Calls;
  if (Function *Callee = M.getFunction(Name))
    for (User *U : Callee->users())
      if (isCallTo(*U, Name) && !cast<CallInst>(U)->hasFnAttr(Attribute::Cold))
        Calls.push_back(cast<CallInst>(U));
  return Calls;
}

PreservedAnalyses SYCLWorkItemLoopsPass::run(Module &M,
                                             ModuleAnalysisManager &MAM) {
  constexpr StringLiteral Runner = "__sycl_run_work_group";
  if (!M.getFunction(Runner))
    return PreservedAnalyses::all();
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  MapVector<Function *, GroupFunction> Groups;
  auto GroupFor = [&](CallInst &Call) -> GroupFunction {
    auto *Item = dyn_cast<Function>(Call.getArgOperand(0));
    if (!Item || Item->isDeclaration() || Item->hasOptNone())
      return {nullptr, "it is not optimized"};
    if (!Groups.contains(Item))
      Groups[Item] = makeLoops(*Item, FAM);
    return Groups[Item];
  };

  SmallSetVector<Function *, 8> Askers;
  for (CallInst *Question : findCalls(M, "__sycl_prefers_work_groups")) {
    Askers.insert(Question->getFunction());
    Question->replaceAllUsesWith(ConstantInt::get(
        Question->getType(),
        !isTiledByPolly(*Question) && GroupFor(*Question).Interchanged));
    Question->eraseFromParent();
  }
  for (Function *Asker : Askers)
    simplify(*Asker, FAM, /*Hoist=*/true);

  for (CallInst *Run : findCalls(M, Runner)) {
    const GroupFunction Group = GroupFor(*Run);
    OptimizationRemarkEmitter Remarks(Run->getFunction());
    if (!Group.Loops) {
      Remarks.emit(OptimizationRemarkMissed(DEBUG_TYPE, "Fibers", Run)
                   << "the kernel's work-items run one by one: "
                   << Group.Obstacle);
      continue;
    }
    Remarks.emit(OptimizationRemark(DEBUG_TYPE, "Loops", Run)
                 << "the kernel's work-items run as loops"
                 << (Group.Interchanged ? ", inside its own loops" : ""));
    callLoops(*Run, Group, FAM);
  }
  for (auto &[Item, Group] : Groups)
    if (Group.Loops)
      discard(*Group.Loops, FAM);
  return PreservedAnalyses::none();
}
