//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Share a loop among OpenMP's threads.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/PlanEmitter.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace polly::nest {

/// The tiles of a pipeline end in order, so a ring with a slot for each that
/// can be under way holds their progress. A slot has the tile's number in its
/// high bits and its coordinate in the low ones, and only ever grows.
static constexpr int64_t RingSlots = 16, MaxTrailingThreads = RingSlots - 2;
static constexpr int64_t SlotBytes = 2 * CacheLine, PositionBits = 34;

Value *PlanEmitter::teamSize() {
  if (Threads)
    return B.getInt32(Threads);
  return B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
      "omp_get_max_threads", B.getInt32Ty()));
}

void PlanEmitter::keepingErrno(function_ref<void()> Body) {
  Module &Mod = *B.GetInsertBlock()->getModule();
  const Triple &Target = Mod.getTargetTriple();
  Value *Errno = B.CreateCall(Mod.getOrInsertFunction(
      Target.isOSLinux() ? (Target.isAndroid() ? "__errno" : "__errno_location")
      : Target.isOSWindows() ? "_errno"
                             : "__error",
      B.getPtrTy()));
  Value *Old = B.CreateLoad(B.getInt32Ty(), Errno);
  Body();
  B.CreateStore(Old, Errno);
}

void PlanEmitter::inTurn(const Plan &P, Value *Last,
                         function_ref<void()> Step) {
  if (&P != Pipeline.Trailing)
    return Step();
  auto Slot = [&](Value *Number) {
    return B.CreatePtrAdd(
        Pipeline.Progress,
        B.CreateMul(B.CreateAnd(Number, RingSlots - 1), W.constant(SlotBytes)));
  };
  // Beyond its range, a coordinate waits for the end and reports nothing.
  constexpr int64_t End = (int64_t(1) << PositionBits) - 1;
  auto Mark = [&](Value *Number, int64_t OutOfRange) {
    Value *Position = Last ? W.plus(Last, End / 2) : W.constant(End);
    Position =
        B.CreateSelect(B.CreateICmpULT(Position, W.constant(End + !Last)),
                       Position, W.constant(OutOfRange));
    return B.CreateAdd(B.CreateShl(Number, PositionBits), Position);
  };

  Value *Before = W.plus(Pipeline.Number, -1);
  BasicBlock *Look = W.block("look"), *Wait = W.block("wait"),
             *Go = W.block("go");
  B.CreateBr(Look);
  B.SetInsertPoint(Look);
  LoadInst *Seen = B.CreateLoad(B.getInt64Ty(), Slot(Before));
  Seen->setAtomic(AtomicOrdering::Acquire);
  B.CreateCondBr(B.CreateICmpSGE(Seen, Mark(Before, End)), Go, Wait);
  B.SetInsertPoint(Wait);
  B.CreateCall(Look->getModule()->getOrInsertFunction("sched_yield", //
                                                      B.getInt32Ty()));
  B.CreateBr(Look);
  B.SetInsertPoint(Go);
  Step();
  B.CreateStore(Mark(Pipeline.Number, 0), Slot(Pipeline.Number))
      ->setAtomic(AtomicOrdering::Release);
}

void PlanEmitter::emitParallel(const Plan &P, Value *First, Value *Last,
                               Value *Granule, RangeUser Share) {
  Module &Mod = *N.Root.getHeader()->getModule();
  OpenMPIRBuilder OpenMP(Mod);
  OpenMP.initialize();
  uint32_t Length = 0;
  Constant *Source = OpenMP.getOrCreateDefaultSrcLocStr(Length);
  Constant *Where = OpenMP.getOrCreateIdent(Source, Length);
  auto Runtime = [&](omp::RuntimeFunction Name, ArrayRef<Value *> Arguments) {
    return B.CreateCall(OpenMP.getOrCreateRuntimeFunctionPtr(Name), Arguments);
  };

  // Threads take parts as they come free: iterations differ in a triangle.
  AllocaInst *Next = W.variable(B.getInt64Ty());
  B.CreateStore(First, Next);
  Value *IsLarge = W.holds(P.ParallelWork);
  Value *Count = W.plus(B.CreateSub(Last, First), 1);
  Value *Team = teamSize();
  Value *Size = Granule;
  if (P.IsPipelined) {
    Team = W.least(Team, B.getInt32(MaxTrailingThreads));
    AllocaInst *Ring =
        W.variable(ArrayType::get(B.getInt8Ty(), RingSlots * SlotBytes));
    Ring->setAlignment(Align(CacheLine));
    // All ones is the end of tile -1.
    B.CreateMemSet(Ring, B.getInt8(0xff), RingSlots * SlotBytes, Align(8));
    Pipeline = {P.Children[0], Ring, nullptr};
  } else {
    Value *Parts = B.CreateMul(B.CreateSExt(Team, B.getInt64Ty()),
                               W.constant(P.Kind == Plan::Tile ? 64 : 16));
    Size = B.CreateUDiv(
        B.CreateSelect(IsLarge, B.CreateUDiv(Count, Parts), Count), Granule);
    Size = B.CreateMul(W.plus(Size, 1), Granule);
  }
  CallInst *Alone = W.outline("polly.part", [&]() -> Value * {
    BasicBlock *Take = W.block("take"), *Work = W.block("work"),
               *Done = W.block("done");
    B.CreateBr(Take);
    B.SetInsertPoint(Take);
    Value *From = B.CreateAtomicRMW(AtomicRMWInst::Add, Next, Size, Align(8),
                                    AtomicOrdering::Monotonic);
    B.CreateCondBr(B.CreateICmpSLE(From, Last), Work, Done);
    B.SetInsertPoint(Work);
    if (P.IsPipelined)
      Pipeline.Number = B.CreateUDiv(B.CreateSub(From, First), Size);
    Code.withOwnVariables(P.Body, [&] {
      Share(From, W.least(Last, W.plus(B.CreateAdd(From, Size), -1)));
    });
    if (P.IsPipelined)
      inTurn(*P.Children[0], nullptr, [] {});
    B.CreateBr(Take);
    B.SetInsertPoint(Done);
    return nullptr;
  });
  Pipeline = {};
  Function *Part = Alone->getCalledFunction();
  SmallVector<Value *, 16> Arguments(Alone->args());
  Alone->eraseFromParent();

  // The runtime passes two thread numbers, then our one pointer.
  auto *Packet =
      StructType::get(B.getContext(), Part->getFunctionType()->params());
  auto Fork = [&] {
    AllocaInst *Shared = W.variable(Packet);
    for (auto [Number, V] : enumerate(Arguments))
      B.CreateStore(V, B.CreateStructGEP(Packet, Shared, Number));
    Function *Task = Function::Create(
        FunctionType::get(B.getVoidTy(),
                          {B.getPtrTy(), B.getPtrTy(), B.getPtrTy()}, false),
        GlobalValue::InternalLinkage, Part->getName() + ".task", Mod);
    Task->addFnAttrs(
        AttrBuilder(B.getContext(), Part->getAttributes().getFnAttrs()));

    W.Outlined.push_back(Task);
    IRBuilder<> T(BasicBlock::Create(B.getContext(), "entry", Task));
    T.CreateCall(
        Part,
        map_to_vector(seq<unsigned>(Arguments.size()),
                      [&](unsigned Number) -> Value * {
                        return T.CreateLoad(
                            Packet->getElementType(Number),
                            T.CreateStructGEP(Packet, Task->getArg(2), Number));
                      }));
    T.CreateRetVoid();
    if (Threads || P.IsPipelined)
      Runtime(
          omp::OMPRTL___kmpc_push_num_threads,
          {Where, Runtime(omp::OMPRTL___kmpc_global_thread_num, Where), Team});
    Runtime(omp::OMPRTL___kmpc_fork_call, {Where, B.getInt32(1), Task, Shared});
  };
  W.when(B.CreateAnd(IsLarge, B.CreateICmpSGT(Count, Granule)), Fork,
         [&] { B.CreateCall(Part, Arguments); });
}

} // namespace polly::nest
