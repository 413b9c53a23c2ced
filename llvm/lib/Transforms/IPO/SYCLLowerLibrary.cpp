//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A SPIR-V device has no C library, and the back end would leave each call of
/// one as an import that nothing resolves. This pass rewrites those calls, and
/// the built-ins of sycl/detail/fpga_builtins.hpp, as SPIR-V friendly IR.
///
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/SYCL/DeviceLibrary.h"
#include "llvm/Frontend/SYCL/FPGAAttributes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/IPO/SYCLDevice.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace llvm;
using namespace llvm::sycl::address_space;

static CallInst *createCall(IRBuilder<> &B, const Twine &Name, FunctionType *Ty,
                            ArrayRef<Value *> Args) {
  Module &M = *B.GetInsertBlock()->getModule();
  auto *Callee =
      cast<Function>(M.getOrInsertFunction(Name.str(), Ty).getCallee());
  Callee->setCallingConv(CallingConv::SPIR_FUNC);
  Callee->setDoesNotThrow();
  CallInst *Call = B.CreateCall(Ty, Callee, Args);
  Call->setCallingConv(CallingConv::SPIR_FUNC);
  return Call;
}

static CallInst *createCall(IRBuilder<> &B, const Twine &Name, Type *Result,
                            ArrayRef<Value *> Args) {
  SmallVector<Type *> Params;
  for (Value *Arg : Args)
    Params.push_back(Arg->getType());
  return createCall(B, Name, FunctionType::get(Result, Params, false), Args);
}

/// Calls an OpenCL.std instruction, under the name that clang would mangle.
static Value *createMath(IRBuilder<> &B, StringRef Instruction, Type *Result,
                         ArrayRef<Value *> Args) {
  Type *Real = Args.front()->getType();
  char RealCode = Real->isFloatTy() ? 'f' : 'd';
  std::string Name = ("__spirv_ocl_" + Instruction).str();
  Name = "_Z" + std::to_string(Name.size()) + Name;
  for (Value *Arg : Args) {
    if (Arg->getType()->isPointerTy())
      Name += std::string("PU3AS4") + (Instruction == "modf" ? RealCode : 'i');
    else
      Name += Arg->getType()->isIntegerTy() ? 'i' : RealCode;
  }

  bool Converts = Result->isIntegerTy() && Instruction != "ilogb";
  CallInst *Call = createCall(B, Name, Converts ? Real : Result, Args);
  Call->addFnAttr(Attribute::WillReturn);
  if (!Args.back()->getType()->isPointerTy())
    Call->setDoesNotAccessMemory();
  return Converts ? B.CreateFPToSI(Call, Result) : Call;
}

/// Returns the instruction for an intrinsic that stands for a maths function.
/// The back end lacks some of these, and rounds others twice.
static StringRef getMathInstruction(const Function &Intrinsic) {
  Type *Real = Intrinsic.arg_empty() ? nullptr : Intrinsic.getArg(0)->getType();
  if (!Real || !(Real->isFloatTy() || Real->isDoubleTy()) ||
      Intrinsic.getReturnType()->isStructTy())
    return {};
  StringRef Name = Intrinsic::getBaseName(Intrinsic.getIntrinsicID());
  Name.consume_front("llvm.");
  return sycl::getMathInstruction(Name);
}

/// Lowers llvm.frexp and llvm.modf, which return what C stores.
static Value *createMathPair(IRBuilder<> &B, StringRef Instruction,
                             CallInst &Call) {
  auto *Pair = cast<StructType>(Call.getType());
  IRBuilder<> Entry(&Call.getFunction()->getEntryBlock().front());
  Value *Slot = Entry.CreateAlloca(Pair->getElementType(1));
  Value *First =
      createMath(B, Instruction, Pair->getElementType(0),
                 {Call.getArgOperand(0),
                  B.CreateAddrSpaceCast(Slot, B.getPtrTy(GenericSpace))});
  Value *Second = B.CreateLoad(Pair->getElementType(1), Slot);
  return B.CreateInsertValue(
      B.CreateInsertValue(PoisonValue::get(Pair), First, 0), Second, 1);
}

/// Finds the text of \p V, also through the variables of unoptimized code.
static std::optional<StringRef> getText(Value *V) {
  StringRef Text;
  if (getConstantStringInfo(V, Text))
    return Text;
  auto *Load = dyn_cast<LoadInst>(V->stripPointerCasts());
  if (!Load || !isa<AllocaInst>(Load->getPointerOperand()->stripPointerCasts()))
    return std::nullopt;
  Value *Stored = nullptr;
  for (User *U : Load->getPointerOperand()->users()) {
    if (isa<LoadInst>(U))
      continue;
    auto *Store = dyn_cast<StoreInst>(U);
    if (!Store || Stored ||
        Store->getPointerOperand() != Load->getPointerOperand())
      return std::nullopt;
    Stored = Store->getValueOperand();
  }
  return Stored ? getText(Stored) : std::nullopt;
}

/// OpenCL wants the format, and any string to print, in constant memory.
static Value *createPrintf(IRBuilder<> &B, SmallVector<Value *> Args) {
  for (Value *&Arg : Args)
    if (Arg->getType()->isPointerTy())
      if (std::optional<StringRef> Text = getText(Arg))
        Arg = B.CreateGlobalString(*Text, "format", ConstantSpace);
  Type *Format = B.getPtrTy(ConstantSpace);
  if (Args.front()->getType() != Format) {
    B.getContext().emitError("the format of printf in SYCL device code must be "
                             "a constant string, in '" +
                             B.GetInsertBlock()->getParent()->getName() + "'");
    return B.getInt32(-1);
  }
  return createCall(B, "_Z18__spirv_ocl_printfPU3AS2Kcz",
                    FunctionType::get(B.getInt32Ty(), Format, true), Args);
}

/// SPIR-V cannot abort a kernel. So report the failure and leave the function.
static void lowerAssertFail(IRBuilder<> &B, CallInst &Call) {
  createPrintf(B, {B.CreateGlobalString("%s:%u: Assertion `%s' failed.\n",
                                        "format", ConstantSpace),
                   Call.getArgOperand(1), Call.getArgOperand(2),
                   Call.getArgOperand(0)});
  Instruction *End = Call.getParent()->getTerminator();
  if (!isa<UnreachableInst>(End))
    return;
  B.SetInsertPoint(End);
  if (Type *Result = B.getCurrentFunctionReturnType(); Result->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Constant::getNullValue(Result));
  End->eraseFromParent();
}

static int64_t getConstantArg(const CallInst &Call, unsigned Index) {
  return cast<ConstantInt>(Call.getArgOperand(Index))->getSExtValue();
}

/// Lowers __sycl_fpga_pipe(storage, packet, I/O id, writes, blocks).
static Value *lowerPipe(IRBuilder<> &B, CallInst &Call) {
  auto *Storage =
      cast<GlobalVariable>(Call.getArgOperand(0)->stripPointerCasts());
  if (getConstantArg(Call, 2) >= 0)
    Storage->setMetadata(
        fpga::IOPipeMD,
        MDNode::get(B.getContext(),
                    ValueAsMetadata::get(Call.getArgOperand(2))));
  bool Writes = getConstantArg(Call, 3);
  bool Blocks = getConstantArg(Call, 4);

  Value *Pipe = createCall(
      B,
      Twine("__spirv_CreatePipeFromPipeStorage_") + (Writes ? "write" : "read"),
      TargetExtType::get(B.getContext(), "spirv.Pipe", {}, {Writes}), Storage);
  Constant *Layout = Storage->getInitializer();
  Value *Status =
      createCall(B,
                 Twine("__spirv_") + (Writes ? "Write" : "Read") + "Pipe" +
                     (Blocks ? "BlockingINTEL" : ""),
                 Blocks ? B.getVoidTy() : B.getInt32Ty(),
                 {Pipe, Call.getArgOperand(1), Layout->getAggregateElement(0U),
                  Layout->getAggregateElement(1)});
  return Blocks ? B.getInt32(0) : Status;
}

/// Lowers __sycl_fpga_lsu(address, flags, cache size).
static Value *lowerLoadStoreUnit(IRBuilder<> &B, CallInst &Call) {
  std::string Text = formatv("{{params:{0}}", getConstantArg(Call, 1));
  if (int64_t CacheSize = getConstantArg(Call, 2); CacheSize > 0)
    Text += formatv("{{cache-size:{0}}", CacheSize);
  GlobalVariable *Annotation = B.CreateGlobalString(Text, "lsu", GlobalSpace);
  Annotation->setSection("llvm.metadata");
  Value *Null = Constant::getNullValue(Annotation->getType());
  return B.CreateIntrinsic(
      Intrinsic::ptr_annotation, {Call.getType(), Annotation->getType()},
      {Call.getArgOperand(0), Annotation, Null, B.getInt32(0), Null});
}

/// Returns what replaces \p Call, or null if it stays.
static Value *lowerCall(CallInst &Call, Function &Callee) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Args(Call.args());
  StringRef Name = Callee.getName();
  StringRef Math = Callee.isIntrinsic() ? getMathInstruction(Callee)
                                        : sycl::getMathInstruction(Name);
  if (!Math.empty())
    return createMath(B, Math, Call.getType(), Args);
  if (Callee.getIntrinsicID() == Intrinsic::frexp)
    return createMathPair(B, "frexp", Call);
  if (Callee.getIntrinsicID() == Intrinsic::modf)
    return createMathPair(B, "modf", Call);
  if (Name == "abs" || Name == "labs" || Name == "llabs")
    return B.CreateBinaryIntrinsic(Intrinsic::abs, Args[0], B.getFalse());
  if (Name == "printf" || Name.contains("__spirv_ocl_printf"))
    return createPrintf(B, Args);
  if (Name == "__sycl_fpga_pipe")
    return lowerPipe(B, Call);
  if (Name == "__sycl_fpga_lsu")
    return lowerLoadStoreUnit(B, Call);

  if (Name == "memcpy")
    B.CreateMemCpy(Args[0], {}, Args[1], {}, Args[2]);
  else if (Name == "memmove")
    B.CreateMemMove(Args[0], {}, Args[1], {}, Args[2]);
  else if (Name == "memset")
    B.CreateMemSet(Args[0], B.CreateTrunc(Args[1], B.getInt8Ty()), Args[2], {});
  else if (Name == "__assert_fail")
    lowerAssertFail(B, Call);
  else
    return nullptr;
  return Args[0];
}

/// Device code makes no virtual call and reads no type information, and SPIR-V
/// has no pointers to functions. Only the offsets in a virtual table matter.
static Constant *withoutAddresses(Constant *C) {
  if (isa<GlobalValue>(C->stripPointerCasts()))
    return Constant::getNullValue(C->getType());
  if (!isa<ConstantAggregate>(C))
    return C;
  SmallVector<Constant *> Elements;
  for (Value *Element : C->operands())
    Elements.push_back(withoutAddresses(cast<Constant>(Element)));
  if (auto *Struct = dyn_cast<StructType>(C->getType()))
    return ConstantStruct::get(Struct, Elements);
  return ConstantArray::get(cast<ArrayType>(C->getType()), Elements);
}

static void clearVirtualTable(GlobalVariable &Table) {
  Table.setInitializer(Table.hasInitializer()
                           ? withoutAddresses(Table.getInitializer())
                           : Constant::getNullValue(Table.getValueType()));
  Table.setLinkage(GlobalValue::InternalLinkage);
  Table.setComdat(nullptr);
}

static SmallVector<CallInst *> getCallsOfDeclarations(Module &M) {
  SmallVector<CallInst *> Calls;
  for (Function &F : M)
    if (F.isDeclaration())
      for (User *U : F.users())
        if (auto *Call = dyn_cast<CallInst>(U);
            Call && Call->getCalledFunction() == &F)
          Calls.push_back(Call);
  return Calls;
}

PreservedAnalyses SYCLLowerLibraryPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  for (GlobalVariable &GV : M.globals())
    if (GV.getName().starts_with("_ZTV") && GV.isConstant())
      clearVirtualTable(GV);

  for (CallInst *Call : getCallsOfDeclarations(M)) {
    Value *Lowered = lowerCall(*Call, *Call->getCalledFunction());
    if (!Lowered)
      continue;
    if (!Call->use_empty())
      Call->replaceAllUsesWith(Lowered);
    Call->eraseFromParent();
  }

  // The back end would copy overlapping bytes with OpCopyMemorySized.
  TargetTransformInfo TTI(M.getDataLayout());
  for (CallInst *Call : getCallsOfDeclarations(M))
    if (auto *Move = dyn_cast<MemMoveInst>(Call);
        Move && expandMemMoveAsLoop(Move, TTI))
      Move->eraseFromParent();
  return PreservedAnalyses::none();
}
