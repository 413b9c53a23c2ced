//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The pipeline for SYCL device code, its first pass, and its link-time step.
///
/// Whatever reads a SPIR-V image optimizes it again, knowing the device. An
/// FPGA's compiler also needs the loops and memories that the user wrote about.
/// So the pipeline only strips away C++ abstraction, by inlining and promoting
/// to registers. For an FPGA it never changes a function's control flow.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/IPO/SYCLDevice.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Frontend/SYCL/FPGAAttributes.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/SYCLLoopFusion.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::sycl::address_space;

void sycl::allowDeviceExtensions() {
  // The back end takes its extensions from this option alone.
  cl::Option *Allowed = cl::getRegisteredOptions().lookup("spirv-ext");
  if (Allowed && Allowed->getNumOccurrences() == 0)
    Allowed->addOccurrence(0, "spirv-ext",
                           "+SPV_EXT_shader_atomic_float_add,"
                           "+SPV_EXT_shader_atomic_float_min_max");
}

std::string sycl::getDevicePipeline(const Triple &TT, bool Optimize) {
  std::string Pipeline = "sycl-prepare-kernels,sycl-lower-library,globaldce";
  if (Optimize)
    Pipeline += ",cgscc(inline,function(sroa<preserve-cfg>,early-cse)),"
                "globaldce,function(dce)";
  if (fpga::isFPGA(TT))
    return Pipeline;
  if (!Optimize)
    return Pipeline + ",function(sycl-loop-fusion)";
  return Pipeline + ",function(simplifycfg,sycl-loop-fusion,sycl-unroll,"
                    "sroa<preserve-cfg>,early-cse,simplifycfg)";
}

PreservedAnalyses SYCLUnrollPass::run(Function &F,
                                      FunctionAnalysisManager &FAM) {
  LoopUnrollOptions Options;
  Options.OnlyWhenForced = true;
  return LoopUnrollPass(Options).run(F, FAM);
}

static bool isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::SPIR_KERNEL;
}

static SmallVector<CallBase *> getCallsIn(Function &Caller, Value *Callee) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(Caller))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && Call->getCalledOperand() == Callee)
      Calls.push_back(Call);
  return Calls;
}

/// A kernel took over the requests of its call operator, so it needs its loops.
static void inlineKernelPath(Function &Kernel) {
  MDNode *Path = Kernel.getMetadata(fpga::KernelPathMD);
  if (!Path)
    return;
  Kernel.setMetadata(fpga::KernelPathMD, nullptr);
  for (const MDOperand &Step : Path->operands())
    for (CallBase *Call :
         getCallsIn(Kernel, mdconst::extract_or_null<Function>(Step))) {
      InlineFunctionInfo Info;
      InlineFunction(*Call, Info);
    }
}

static bool hasRequest(const Function &F) {
  return F.hasMetadata() &&
         any_of(fpga::table::Rows, [&](const fpga::Attribute &Row) {
           return Row.On == fpga::Subject::Function && !Row.IRName.empty() &&
                  F.hasMetadata(Row.IRName);
         });
}

/// Appends the offset of each generic pointer in an object of type \p Ty.
static void findPointers(Type *Ty, uint64_t Offset, const DataLayout &DL,
                         SmallVectorImpl<uint64_t> &Offsets) {
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    for (auto [Field, FieldOffset] :
         zip(Struct->elements(),
             DL.getStructLayout(Struct)->getMemberOffsets()))
      findPointers(Field, Offset + FieldOffset.getFixedValue(), DL, Offsets);
  } else if (auto *Array = dyn_cast<ArrayType>(Ty)) {
    Type *Element = Array->getElementType();
    for (uint64_t I = 0; I < Array->getNumElements(); ++I)
      findPointers(Element, Offset + I * DL.getTypeAllocSize(Element), DL,
                   Offsets);
  } else if (Ty->isPointerTy() &&
             Ty->getPointerAddressSpace() == GenericSpace) {
    Offsets.push_back(Offset);
  }
}

/// Only a parameter can be `noalias`, and a kernel's pointers are inside its
/// function object. So pass each of them again, after the other parameters, and
/// have the kernel use those.
static void splitOutPointers(Function &Kernel) {
  SmallVector<std::pair<unsigned, uint64_t>> Pointers;
  for (Argument &Object : Kernel.args()) {
    SmallVector<uint64_t> Offsets;
    if (Object.hasByValAttr())
      findPointers(Object.getParamByValType(), 0, Kernel.getDataLayout(),
                   Offsets);
    for (uint64_t Offset : Offsets)
      Pointers.emplace_back(Object.getArgNo(), Offset);
  }
  if (Pointers.empty())
    return;

  LLVMContext &Ctx = Kernel.getContext();
  SmallVector<Type *> Params(Kernel.getFunctionType()->params());
  Params.append(Pointers.size(), PointerType::get(Ctx, GlobalSpace));
  Function *Split = Function::Create(
      FunctionType::get(Kernel.getReturnType(), Params, /*isVarArg=*/false),
      Kernel.getLinkage());
  Kernel.getParent()->getFunctionList().insert(Kernel.getIterator(), Split);
  Split->copyAttributesFrom(&Kernel);
  Split->copyMetadata(&Kernel, 0);
  Split->takeName(&Kernel);
  Split->splice(Split->begin(), &Kernel);
  for (auto [Old, New] : zip(Kernel.args(), Split->args())) {
    Old.replaceAllUsesWith(&New);
    New.takeName(&Old);
  }

  IRBuilder<> B(Ctx);
  B.SetInsertPointPastAllocas(Split);
  for (auto [Place, Pointer] :
       zip(Pointers, drop_begin(Split->args(), Kernel.arg_size()))) {
    Pointer.addAttr(Attribute::NoAlias);
    Argument *Object = Split->getArg(Place.first);
    B.CreateAlignedStore(
        B.CreateAddrSpaceCast(&Pointer, B.getPtrTy(GenericSpace)),
        B.CreateInBoundsPtrAdd(Object, B.getInt64(Place.second)),
        commonAlignment(Object->getParamAlign().valueOrOne(), Place.second));
  }
  Kernel.eraseFromParent();
}

static void applyRestrict(Function &Kernel) {
  for (Argument &Param : Kernel.args())
    if (Param.getType()->isPointerTy() && !Param.hasByValAttr())
      Param.addAttr(Attribute::NoAlias);
  // The runtime launches other targets' kernels, and knows their parameters.
  if (fpga::isFPGA(Kernel.getParent()->getTargetTriple()))
    splitOutPointers(Kernel);
}

/// SPIR-V ties `ivdep(array)` to a variable, which must then stay one.
static void keepArraysInMemory(Function &F) {
  if (none_of(F, [](const BasicBlock &BB) {
        return findOptionMDForLoopID(
            BB.getTerminator()->getMetadata(LLVMContext::MD_loop),
            fpga::ArraysMD);
      }))
    return;
  F.removeFnAttr(Attribute::MinSize);
  F.removeFnAttr(Attribute::OptimizeForSize);
  F.removeFnAttr(Attribute::OptimizeForDebugging);
  F.removeFnAttr(Attribute::AlwaysInline);
  F.addFnAttr(Attribute::NoInline);
  F.addFnAttr(Attribute::OptimizeNone);
}

PreservedAnalyses SYCLPrepareKernelsPass::run(Module &M,
                                              ModuleAnalysisManager &MAM) {
  for (Function &F : make_early_inc_range(M)) {
    inlineKernelPath(F);
    if (isKernel(F) && F.hasMetadata(fpga::RestrictMD))
      applyRestrict(F);
  }
  for (Function &F : make_filter_range(M, hasRequest))
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U))
        Call->removeFnAttr(Attribute::AlwaysInline);

  // What is always inlined counts as its caller's own code.
  MAM.invalidate(M, PreservedAnalyses::none());
  AlwaysInlinerPass(/*InsertLifetime=*/false).run(M, MAM);

  for (Function &F : M) {
    if (fpga::isFPGA(M.getTargetTriple()))
      keepArraysInMemory(F);
    else
      SYCLLoopFusionPass::markIndependentLoops(F);
  }
  return PreservedAnalyses::none();
}

/// Leaves the kernels that reach \p Import for eraseUnused to take.
static void abandonKernelsThatReach(Function &Import) {
  SetVector<Function *> Callers;
  Callers.insert(&Import);
  for (size_t I = 0; I < Callers.size(); ++I)
    for (User *U : Callers[I]->users())
      if (auto *Call = dyn_cast<Instruction>(U))
        Callers.insert(Call->getFunction());
  for (Function *F : Callers)
    if (isKernel(*F))
      F->setLinkage(GlobalValue::InternalLinkage);
}

static void eraseUnused(Module &M) {
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(M, Unused);
}

/// Inlines each function that uses \p Local.
static void moveUsesIntoKernels(GlobalVariable &Local) {
  SmallPtrSet<Function *, 8> Inlined;
  while (true) {
    convertUsersOfConstantsToInstructions(&Local);
    auto Pending = find_if(Local.users(), [&](User *U) {
      auto *I = dyn_cast<Instruction>(U);
      return I && !isKernel(*I->getFunction()) &&
             !Inlined.contains(I->getFunction());
    });
    if (Pending == Local.user_end())
      return;
    Function *F = cast<Instruction>(*Pending)->getFunction();
    Inlined.insert(F);
    for (User *U : to_vector(F->users()))
      if (auto *Call = dyn_cast<CallBase>(U)) {
        InlineFunctionInfo Info;
        InlineFunction(*Call, Info);
      }
  }
}

/// The SYCL headers pass the address of local memory from a kernel to its
/// accessors through a local variable, one for each file. OpenCL C has no such
/// variables outside kernels, and drivers mishandle them. So hand the value
/// that each kernel stores straight to the loads.
static void forwardLocalMemoryAddress(Module &M) {
  auto IsCarrier = [](const Value *V) {
    return isa<GlobalVariable>(V) &&
           V->getName().starts_with("_ZN4sycl6detailL20local_memory_addressE");
  };
  for (GlobalVariable &GV : M.globals())
    if (IsCarrier(&GV))
      moveUsesIntoKernels(GV);

  for (Function &Kernel : make_filter_range(M, isKernel)) {
    Value *Address = nullptr;
    SmallVector<Instruction *> Accesses;
    for (Instruction &I : instructions(Kernel)) {
      Value *Pointer = getLoadStorePointerOperand(&I);
      if (!Pointer || !IsCarrier(Pointer->stripPointerCasts()))
        continue;
      Accesses.push_back(&I);
      if (auto *Store = dyn_cast<StoreInst>(&I))
        Address = Store->getValueOperand();
    }
    for (Instruction *I : Accesses) {
      Value *Pointer = getLoadStorePointerOperand(I);
      if (isa<LoadInst>(I))
        I->replaceAllUsesWith(Address ? Address
                                      : Constant::getNullValue(I->getType()));
      I->eraseFromParent();
      if (auto *Cast = dyn_cast<Instruction>(Pointer);
          Cast && Cast->use_empty())
        Cast->eraseFromParent();
    }
  }
}

void sycl::trimDeviceImage(Module &M) {
  for (Function &F : M)
    if (!F.isDeclaration())
      F.setLinkage(isKernel(F) ? GlobalValue::ExternalLinkage
                               : GlobalValue::InternalLinkage);
  for (GlobalVariable &GV : M.globals())
    if (GV.isWeakForLinker() && GV.hasInitializer())
      GV.setLinkage(GlobalValue::InternalLinkage);
  eraseUnused(M);

  // An FPGA's compiler may supply what is still undefined. OpenCL cannot, and
  // would refuse the whole image for one kernel's sake.
  if (fpga::isFPGA(M.getTargetTriple()))
    return;
  for (Function &F : M) {
    StringRef Name = F.getName();
    if (!F.isDeclaration() || F.isIntrinsic() || Name.contains("__spirv_"))
      continue;
    if (!Name.contains("__sycl_"))
      M.getContext().diagnose(DiagnosticInfoGeneric(
          "no device code defines '" + Name +
              "'; the kernels that call it cannot run on OpenCL devices",
          DS_Warning));
    abandonKernelsThatReach(F);
  }
  forwardLocalMemoryAddress(M);
  eraseUnused(M);
}
