//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Builds kernel models from what clang emits for CPUs and for GPUs.
///
//===----------------------------------------------------------------------===//

#include "KernelModel.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace llvm::omp;

/// Calls that would grow a model beyond this many instructions stay calls.
static constexpr unsigned MaxModelSize = 20000;

bool llvm::omp::isRuntimeFunction(const Function *F) {
  return F && (F->getName().starts_with("__kmpc_") ||
               F->getName().starts_with("omp_"));
}

KernelModels::~KernelModels() {
  for (Function *Model : make_second_range(Models)) {
    FAM.clear(*Model, Model->getName());
    Model->dropAllReferences();
  }
  for (Function *Model : make_second_range(Models))
    Model->eraseFromParent();
  if (ChunkStride)
    ChunkStride->eraseFromParent();
}

/// Keeps SROA away from the variables that other threads can see written.
static void pinSharedWrites(Function &Region) {
  auto IsShared = [](Value *Ptr) {
    return !isa<AllocaInst>(getUnderlyingObject(Ptr));
  };
  for (Instruction &I : instructions(Region)) {
    if (auto *Store = dyn_cast<StoreInst>(&I)) {
      if (IsShared(Store->getPointerOperand()))
        Store->setVolatile(true);
    } else if (auto *Mem = dyn_cast<MemIntrinsic>(&I)) {
      if (IsShared(Mem->getDest()))
        Mem->setVolatile(ConstantInt::getTrue(I.getContext()));
    }
  }
}

static AllocaInst *createLocal(Function &F, Type *Ty) {
  return IRBuilder<>(&F.front().front()).CreateAlloca(Ty);
}

/// Replaces a fork by a call of the region's model, and returns that.
CallBase *KernelModels::lowerParallelRegion(CallBase &Call) {
  // The GPU runtime takes the captures in an array, the host's as varargs.
  constexpr unsigned NumThreadIds = 2, GPUCapturesArg = 7;
  bool IsGPU = !Call.getFunctionType()->isVarArg();
  unsigned RegionArg = IsGPU ? 5 : 2;
  auto *Region = dyn_cast<Function>(Call.getArgOperand(RegionArg));
  if (!Region || Region->isDeclaration() || Region->arg_size() < NumThreadIds)
    return nullptr;
  auto Captures = drop_begin(Region->getFunctionType()->params(), NumThreadIds);
  auto Given = drop_begin(Call.args(), RegionArg + 1);
  if (IsGPU ? !all_of(Captures, std::mem_fn(&Type::isIntOrPtrTy))
            : !equal(Captures, Given,
                     [](Type *Ty, Value *V) { return V->getType() == Ty; }))
    return nullptr;
  Function *Model = get(*Region, /*IsParallel=*/true);
  if (!Model)
    return nullptr;

  IRBuilder<> Builder(&Call);
  Value *ThreadId = Builder.CreatePointerBitCastOrAddrSpaceCast(
      createLocal(*Call.getFunction(), Builder.getInt32Ty()),
      Builder.getPtrTy());
  Builder.CreateStore(Builder.getInt32(0), ThreadId);
  SmallVector<Value *> Args(NumThreadIds, ThreadId);
  if (!IsGPU)
    append_range(Args, Given);
  else
    for (auto [Index, Ty] : enumerate(Captures))
      Args.push_back(Builder.CreateBitOrPointerCast(
          Builder.CreateLoad(Builder.getPtrTy(),
                             Builder.CreateConstGEP1_64(
                                 Builder.getPtrTy(),
                                 Call.getArgOperand(GPUCapturesArg), Index)),
          Ty));
  CallBase *Direct = Builder.CreateCall(Model, Args);
  Call.eraseFromParent();
  return Direct;
}

/// Leaves the bounds as they are, so that the one chunk is the whole loop.
void KernelModels::lowerStaticInit(CallBase &Call) {
  enum : uint8_t { Schedule = 2, IsLast, Lower, Upper, Stride, Step, Chunk };
  IRBuilder<> Builder(&Call);
  Builder.CreateStore(Builder.getInt32(1), Call.getArgOperand(IsLast));

  // With chunks of one, GPU code steps by the stride and has no inner loop.
  auto *Kind = dyn_cast<ConstantInt>(Call.getArgOperand(Schedule));
  auto *ChunkSize = dyn_cast<ConstantInt>(Call.getArgOperand(Chunk));
  Type *Ty = Call.getArgOperand(Chunk)->getType();
  constexpr OMPScheduleType Chunked = OMPScheduleType::UnorderedStaticChunked;
  if (Kind && ChunkSize && ChunkSize->isOne() &&
      static_cast<uint16_t>(Kind->getZExtValue()) == to_underlying(Chunked)) {
    Builder.CreateStore(Builder.CreateLoad(Ty, Call.getArgOperand(Lower)),
                        Call.getArgOperand(Upper));
    Builder.CreateStore(ChunkSize, Call.getArgOperand(Stride));
  } else {
    if (!ChunkStride)
      ChunkStride =
          Function::Create(FunctionType::get(Builder.getInt64Ty(), false),
                           GlobalValue::ExternalLinkage, "omp.chunk_stride", M);
    Builder.CreateStore(
        Builder.CreateTrunc(Builder.CreateCall(ChunkStride), Ty),
        Call.getArgOperand(Stride));
  }
  Call.eraseFromParent();
}

/// Returns a call to inline, if that is what \p Call becomes.
CallBase *KernelModels::lowerRuntimeCall(CallBase &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  if (!isa<CallInst>(Call) || !Name.consume_front("__kmpc_"))
    return nullptr;
  if (Name == "fork_call" || Name == "fork_teams" || Name == "parallel_60")
    return lowerParallelRegion(Call);

  if (Name.starts_with("for_static_init_") ||
      Name.starts_with("distribute_static_init_")) {
    lowerStaticInit(Call);
  } else if (Name == "target_init") {
    // This is what the threads that run the user's code get.
    Call.replaceAllUsesWith(Constant::getAllOnesValue(Call.getType()));
    Call.eraseFromParent();
  } else if (Name == "alloc_shared") {
    auto *Size = dyn_cast<ConstantInt>(Call.getArgOperand(0));
    if (!Size)
      return nullptr;
    IRBuilder<> Builder(&Call);
    Call.replaceAllUsesWith(Builder.CreatePointerBitCastOrAddrSpaceCast(
        createLocal(*Call.getFunction(),
                    ArrayType::get(Builder.getInt8Ty(), Size->getZExtValue())),
        Call.getType()));
    Call.eraseFromParent();
  } else if (Name == "free_shared") {
    Call.eraseFromParent();
  }
  return nullptr;
}

Function *KernelModels::get(Function &F, bool IsParallel) {
  auto [It, IsNew] = Models.try_emplace({&F, IsParallel}, nullptr);
  if (!IsNew)
    return It->second;

  ValueToValueMapTy Map;
  Function *Model = CloneFunction(&F, Map);
  Model->setLinkage(GlobalValue::PrivateLinkage);
  Model->removeFnAttr(Attribute::OptimizeNone);
  stripDebugInfo(*Model);

  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(Model))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->getCalledFunction())
      Calls.push_back(Call);

  unsigned Size = Model->getInstructionCount();
  for (CallBase *Call : Calls) {
    Function *Callee = Call->getCalledFunction();
    if (isRuntimeFunction(Callee)) {
      Call = lowerRuntimeCall(*Call);
      Callee = Call ? Call->getCalledFunction() : nullptr;
    } else if (Callee->isDeclaration() || Callee->isInterposable() ||
               Callee->isVarArg()) {
      continue;
    } else {
      Callee = get(*Callee, /*IsParallel=*/false);
    }
    if (!Callee || Size + Callee->getInstructionCount() > MaxModelSize)
      continue;
    Size += Callee->getInstructionCount();
    Call->setCalledFunction(Callee);
    InlineFunctionInfo Info;
    InlineFunction(*Call, Info);
  }

  // The second run splits what the first found to be held in a variable.
  removeUnreachableBlocks(*Model);
  for (int Run = 0; Run < 2; ++Run)
    FAM.invalidate(*Model, SROAPass(SROAOptions::PreserveCFG).run(*Model, FAM));
  if (IsParallel)
    pinSharedWrites(*Model);
  return Models[{&F, IsParallel}] = Model;
}

/// Makes \p L leave after one pass through its body.
static void runOnce(Loop &L) {
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch();
  BasicBlock *Exit = L.getExitBlock();
  if (!Latch || !Exit || Latch == Header || L.getExitingBlock() != Header)
    return;
  for (PHINode &Phi : Exit->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(Header), Latch);
  Header->removePredecessor(Latch);
  Latch->getTerminator()->replaceSuccessorWith(Header, Exit);
}

/// Finds a loop that adds \p Stride.
static Loop *findLoopSteppedBy(Value *Stride, LoopInfo &Loops) {
  for (User *U : Stride->users()) {
    auto *I = cast<Instruction>(U);
    Loop *L = Loops.getLoopFor(I->getParent());
    if (isa<TruncInst>(I))
      L = findLoopSteppedBy(I, Loops);
    else if (I->getOpcode() != Instruction::Add ||
             (L && L->contains(cast<Instruction>(Stride))))
      continue;
    if (L)
      return L;
  }
  return nullptr;
}

void KernelModels::simplify(Function &Model) {
  SmallVector<Instruction *> Strides;
  for (Instruction &I : instructions(Model))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (Call->getCalledOperand() == ChunkStride)
        Strides.push_back(Call);
  // The loops over chunks have but one chunk.
  for (Instruction *Stride : Strides) {
    DominatorTree DT(Model);
    LoopInfo Loops(DT);
    if (Loop *L = findLoopSteppedBy(Stride, Loops))
      runOnce(*L);
  }
  FAM.invalidate(Model, PreservedAnalyses::none());

  auto Run = [&](auto Pass) { FAM.invalidate(Model, Pass.run(Model, FAM)); };
  for (int Round = 0; Round < 2; ++Round) {
    Run(SimplifyCFGPass());
    Run(EarlyCSEPass());
    Run(InstCombinePass());
  }
  Run(LoopSimplifyPass());
}
