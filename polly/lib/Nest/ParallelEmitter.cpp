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
  Value *Parts = B.CreateMul(
      B.CreateSExt(Threads ? static_cast<Value *>(B.getInt32(Threads))
                           : Runtime(omp::OMPRTL_omp_get_max_threads, {}),
                   B.getInt64Ty()),
      W.constant(P.Kind == Plan::Tile ? 64 : 8));
  Value *Size = B.CreateUDiv(
      B.CreateSelect(IsLarge, B.CreateUDiv(Count, Parts), Count), Granule);
  Size = B.CreateMul(W.plus(Size, 1), Granule);

  CallInst *Alone = W.outline("polly.part", [&]() -> Value * {
    BasicBlock *Take = W.block("take"), *Work = W.block("work"),
               *Done = W.block("done");
    B.CreateBr(Take);
    B.SetInsertPoint(Take);
    Value *From = B.CreateAtomicRMW(AtomicRMWInst::Add, Next, Size, Align(8),
                                    AtomicOrdering::Monotonic);
    B.CreateCondBr(B.CreateICmpSLE(From, Last), Work, Done);
    B.SetInsertPoint(Work);
    Share(From, W.least(Last, W.plus(B.CreateAdd(From, Size), -1)));
    B.CreateBr(Take);
    B.SetInsertPoint(Done);
    return nullptr;
  });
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
    Task->setComdat(Part->getComdat());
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
    if (Threads)
      Runtime(omp::OMPRTL___kmpc_push_num_threads,
              {Where, Runtime(omp::OMPRTL___kmpc_global_thread_num, Where),
               B.getInt32(Threads)});
    Runtime(omp::OMPRTL___kmpc_fork_call, {Where, B.getInt32(1), Task, Shared});
  };
  W.when(B.CreateAnd(IsLarge, B.CreateICmpSGT(Count, Granule)), Fork,
         [&] { B.CreateCall(Part, Arguments); });
}

} // namespace polly::nest
