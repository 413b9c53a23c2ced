//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lets libomptarget put off a transfer until the host depends on it.
///
///   for (t = 0; t < T; ++t) {          for (t = 0; t < T; ++t) {
///     launch(map a[0:n]);                launch_deferred(map a[0:n]);
///     if (t % 10 == 0)                   if (t % 10 == 0) {
///       printf("%g", a[k]);                wait(&a[k], &a[k + 1], Read);
///   }                                      printf("%g", a[k]);
///                                        }
///                                      }
///                                      wait(everything, Write);
///
/// A deferred launch leaves its data on the device, where the next one finds
/// it. A deferred data begin, end or update returns while its copies run. This
/// pass's part is to announce each host access that cannot be proved to miss
/// all mapped memory. The runtime compares the addresses, and finishes just the
/// transfers that the access overlaps.
///
/// As no construct is added or removed, the mapping table goes through the same
/// states as without the pass. So zero-trip loops, if and device clauses, data
/// that is already mapped and early exits need no thought here.
///
/// A function returns with nothing pending, unless it is "open". Each function
/// that offloads and has a caller in the module gets an open form for it.
///
//===----------------------------------------------------------------------===//

#include "HostFunction.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"
#include "llvm/Transforms/IPO/OpenMPTransferOpt.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace llvm::omp;

#define DEBUG_TYPE "openmp-defer-transfers"

STATISTIC(NumDeferred, "Number of launches and data operations deferred");
STATISTIC(NumWaits, "Number of waits inserted");

static cl::opt<bool> EnableTransferOpt(
    "openmp-transfer-opt", cl::init(true), cl::Hidden,
    cl::desc("Remove and hide the transfers of OpenMP offloading"));

bool llvm::isOpenMPTransferOptEnabled() { return EnableTransferOpt; }

static bool canTransform(Function &F) {
  if (F.hasOptNone() || F.isPresplitCoroutine() ||
      F.hasAvailableExternallyLinkage() ||
      (F.hasPersonalityFn() &&
       isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn()))))
    return false;
  return none_of(
      F, [](BasicBlock &BB) { return BB.getTerminatingMustTailCall(); });
}

static bool canOpen(Function &F) {
  // A caller copies a by-value argument where no wait can go.
  return !F.isInterposable() && !F.isVarArg() &&
         none_of(F.args(),
                 std::mem_fn(&Argument::hasPassPointeeByValueCopyAttr)) &&
         none_of(F, std::mem_fn(&BasicBlock::hasAddressTaken));
}

/// The direct calls of \p Callee from functions that can be transformed.
static SmallVector<CallBase *> callsOf(Function &Callee) {
  SmallVector<CallBase *> Calls;
  for (Use &U : Callee.uses()) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    if (Call && Call->isCallee(&U) && Call->getCalledFunction() &&
        canTransform(*Call->getFunction()))
      Calls.push_back(Call);
  }
  return Calls;
}

/// The functions that offload, by themselves or through open callees.
static SmallSetVector<Function *, 16> findOffloadingFunctions(Module &M) {
  SmallSetVector<Function *, 16> Found;
  auto AddCallers = [&](Function &Callee) {
    for (CallBase *Call : callsOf(Callee))
      Found.insert(Call->getFunction());
  };
  for (Function &F : M)
    if (OffloadCall::kindOf(&F) && !F.getName().contains("nowait"))
      AddCallers(F);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    if (canOpen(*Found[Next]))
      AddCallers(*Found[Next]);
  return Found;
}

/// A wait in an open function may write the memory behind any argument, without
/// going through that argument.
static AttributeList withoutMemoryPromises(AttributeList Attributes,
                                           const Function &F) {
  AttributeMask Promises;
  for (Attribute::AttrKind Kind :
       {Attribute::NoAlias, Attribute::ReadOnly, Attribute::ReadNone,
        Attribute::WriteOnly, Attribute::Captures, Attribute::Initializes})
    Promises.addAttribute(Kind);
  for (unsigned Arg = 0; Arg < F.arg_size(); ++Arg)
    Attributes =
        Attributes.removeParamAttributes(F.getContext(), Arg, Promises);
  // What it returns may be mapped, and so have a wait write it.
  return Attributes.removeRetAttribute(F.getContext(), Attribute::NoAlias);
}

/// Opens the functions that have callers here, or clones of those that have
/// others too. Returns the clones.
static SmallVector<Function *> openCallees(ArrayRef<Function *> Functions,
                                           SmallPtrSetImpl<Function *> &Open) {
  SmallVector<std::pair<Function *, Function *>> Forms;
  SmallVector<Function *> Clones;
  for (Function *F : Functions) {
    size_t NumCalls = canOpen(*F) ? callsOf(*F).size() : 0;
    if (!NumCalls)
      continue;
    Function *Form = F;
    if (!F->hasLocalLinkage() || F->getNumUses() != NumCalls) {
      ValueToValueMapTy Map;
      Form = Clones.emplace_back(CloneFunction(F, Map));
      Form->setName(F->getName() + ".open");
      Form->setLinkage(GlobalValue::InternalLinkage);
      Form->setDLLStorageClass(GlobalValue::DefaultStorageClass);
      Form->setComdat(nullptr);
    }
    Forms.emplace_back(F, Form);
  }
  for (auto [F, Form] : Forms) {
    Open.insert(Form);
    Form->setAttributes(withoutMemoryPromises(Form->getAttributes(), *F));
    for (CallBase *Call : callsOf(*F)) {
      Call->setCalledFunction(Form);
      Call->setAttributes(withoutMemoryPromises(Call->getAttributes(), *F));
    }
  }
  return Clones;
}

static void defer(CallBase &Call, OffloadCall::KindTy Kind) {
  static constexpr StringLiteral Names[] = {
      "__tgt_target_kernel_deferred", "__tgt_target_data_begin_issue",
      "__tgt_target_data_end_issue", "__tgt_target_data_update_issue"};
  Call.setCalledFunction(Call.getModule()->getOrInsertFunction(
      Names[Kind], Call.getFunctionType(),
      Call.getCalledFunction()->getAttributes()));
  ++NumDeferred;
}

/// Emits \p Waits and \p Issues. A flag skips them from the time that a wait
/// finds nothing pending to the next issue.
static void emit(HostFunction &Host, ArrayRef<Wait> Waits,
                 ArrayRef<Wait> Issues) {
  IRBuilder<> Builder(&*Host.F.front().getFirstNonPHIOrDbgOrAlloca());
  AllocaInst *Pending =
      IRBuilder<>(&Host.F.front().front())
          .CreateAlloca(Builder.getInt1Ty(), nullptr, "omp.pending");
  Builder.CreateStore(Builder.getInt1(Host.IsOpen), Pending);
  for (const Instruction *I : Host.Issuing)
    IRBuilder<>(const_cast<Instruction *>(I))
        .CreateStore(Builder.getTrue(), Pending);

  // Expand all bounds while the analyses still describe the function.
  SmallVector<CallInst *> Calls;
  for (auto [Index, W] : enumerate(concat<const Wait>(Issues, Waits))) {
    SmallVector<Value *, 3> Args = {
        Host.Ranges.expand(W.Range.Begin, *W.Before),
        Host.Ranges.expand(W.Range.End, *W.Before)};
    Builder.SetInsertPoint(W.Before);
    if (Index < Issues.size()) {
      Calls.push_back(
          callRuntime(Builder, "__tgt_host_issue", Builder.getVoidTy(), Args));
      continue;
    }
    Args.push_back(Builder.getInt32(to_underlying(W.Kind)));
    Calls.push_back(
        callRuntime(Builder, "__tgt_host_wait", Builder.getInt32Ty(), Args));
    ++NumWaits;
  }

  for (CallInst *Call : Calls) {
    Builder.SetInsertPoint(Call);
    Instruction *Then = SplitBlockAndInsertIfThen(
        Builder.CreateLoad(Builder.getInt1Ty(), Pending), Call->getIterator(),
        /*Unreachable=*/false);
    Call->moveBefore(Then->getIterator());
    Builder.SetInsertPoint(Then);
    if (!Call->getType()->isVoidTy())
      Builder.CreateStore(Builder.CreateIsNotNull(Call), Pending);
  }
  Host.DT.recalculate(Host.F);
  PromoteMemToReg(Pending, Host.DT);
}

/// Splitting the entry block must leave its allocas in it.
static void gatherStaticAllocas(Function &F) {
  BasicBlock::iterator Top = F.front().getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I : make_early_inc_range(make_range(Top, F.front().end())))
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && Local->isStaticAlloca())
      Local->moveBefore(F.front().begin());
}

PreservedAnalyses OpenMPDeferTransfersPass::run(Module &M,
                                                ModuleAnalysisManager &MAM) {
  if (isOpenMPDevice(M) || M.getDataLayout().getPointerSizeInBits() != 64)
    return PreservedAnalyses::all();
  SmallVector<Function *, 16> Functions =
      findOffloadingFunctions(M).takeVector();
  if (Functions.empty())
    return PreservedAnalyses::all();

  SmallPtrSet<Function *, 16> Open;
  SmallVector<Function *> Clones = openCallees(Functions, Open);
  Functions.append(Clones);

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  HostAccessFinder Finder(FAM);
  for (Function *F : Functions) {
    gatherStaticAllocas(*F);
    FAM.invalidate(*F, PreservedAnalyses::none());
    FAM.invalidate(*F, LoopSimplifyPass().run(*F, FAM));
    {
      HostFunction Host(*F, Open, Finder, FAM);
      if (is_contained(Clones, F))
        Host.Remarks = nullptr;
      issueUploadsEarly(Host);
      sealRegions(Host);
      SmallVector<Wait> Waits = placeWaits(Host);
      emitResidencyRemarks(Host, Waits);
      emit(Host, Waits, issueDownloadsEarly(Host, Waits));
      for (auto &[Call, Offload] : Host.Offloads)
        defer(*Call, Offload.Kind);
    }
    FAM.invalidate(*F, PreservedAnalyses::none());
  }
  return PreservedAnalyses::none();
}
