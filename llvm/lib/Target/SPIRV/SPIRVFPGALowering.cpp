//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns the FPGA requests in LLVM IR into the forms that SPIRVFPGA.h
/// describes, before any other pass of the back end can disturb them. Drops the
/// requests that the target has no extension for.
///
//===----------------------------------------------------------------------===//

#include "SPIRVFPGA.h"
#include "SPIRVSubtarget.h"
#include "SPIRVUtils.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "llvm/Pass.h"

using namespace llvm;
using fpga::Literals;
using SPIRV::FPGAOp;

namespace {

class SPIRVFPGALowering : public ModulePass {
public:
  static char ID;
  explicit SPIRVFPGALowering(const SPIRVSubtarget &ST)
      : ModulePass(ID), ST(ST) {}

  StringRef getPassName() const override { return "SPIRV FPGA lowering"; }
  bool runOnModule(Module &M) override;

private:
  bool canUse(fpga::Capability Needed) const {
    return SPIRV::canUseFPGACapability(ST, Needed);
  }
  CallInst *createOp(IRBuilder<> &B, FPGAOp Op, Type *Result,
                     ArrayRef<Value *> Args, ArrayRef<uint32_t> Words = {});
  MDNode *parseAnnotation(const Value *Annotation) const;
  void lowerGlobals(Module &M);
  Value *lowerRegister(IRBuilder<> &B, Value *Input);
  void lowerAnnotation(IntrinsicInst &Call);
  void lowerPipeCall(CallInst &Call);
  void markSubscripts(const Loop &L, uint32_t LoopNumber);
  void lowerLoop(Loop &L, uint32_t LoopNumber);

  const SPIRVSubtarget &ST;
};

} // namespace

char SPIRVFPGALowering::ID = 0;

static Metadata *getWordMD(LLVMContext &Ctx, uint32_t Word) {
  return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Ctx), Word));
}

CallInst *SPIRVFPGALowering::createOp(IRBuilder<> &B, FPGAOp Op, Type *Result,
                                      ArrayRef<Value *> Args,
                                      ArrayRef<uint32_t> Words) {
  auto *Ty = FunctionType::get(
      Result, map_to_vector(Args, [](Value *V) { return V->getType(); }),
      /*isVarArg=*/false);
  // One callee for each call, lest the pointee types of two be made to agree.
  Function *Carrier =
      Function::Create(Ty, GlobalValue::ExternalLinkage, SPIRV::FPGAOpMD,
                       B.GetInsertBlock()->getModule());
  SmallVector<Metadata *> Operands{getWordMD(B.getContext(), uint32_t(Op))};
  for (uint32_t Word : Words)
    Operands.push_back(getWordMD(B.getContext(), Word));
  CallInst *Call = B.CreateCall(Carrier, Args);
  Call->setMetadata(SPIRV::FPGAOpMD, MDNode::get(B.getContext(), Operands));
  return Call;
}

/// Whether the item `{Key:Values}` asks for \p Row's decoration.
static bool asksFor(const fpga::Attribute &Row, StringRef Key,
                    StringRef Values) {
  if (Row.On != fpga::Subject::Memory)
    return false;
  uint32_t Number = 0;
  if (to_integer(Key, Number))
    return Number == Row.SPIRV->Code;
  if (Key != Row.IRName || !Row.Tag)
    return Key == Row.IRName;
  if (!to_integer(Values, Number))
    return false;
  return Row.Args == fpga::Arguments::Bits ? Number & *Row.Tag
                                           : Number == *Row.Tag;
}

static MDNode *getDecoration(LLVMContext &Ctx, const fpga::Enumerant &What,
                             StringRef Values) {
  SmallVector<Metadata *> Operands{getWordMD(Ctx, What.Code)};
  if (What.Form == Literals::Zero)
    Operands.push_back(getWordMD(Ctx, 0));
  if (What.Form == Literals::Zero || What.Form == Literals::None)
    return MDNode::get(Ctx, Operands);

  SmallVector<StringRef> Parts;
  SplitString(Values, Parts, ":,\"");
  uint32_t Number = 0;
  if (Parts.empty() ||
      (What.Form != Literals::Strings && !all_of(Parts, [&](StringRef Part) {
         return to_integer(Part, Number);
       })))
    Ctx.emitError("invalid value '" + Values + "' for FPGA decoration " +
                  What.Name);
  for (StringRef Part : Parts) {
    if (What.Form == Literals::Strings)
      Operands.push_back(MDString::get(Ctx, Part));
    else if (to_integer(Part, Number))
      Operands.push_back(getWordMD(Ctx, Number));
  }
  return MDNode::get(Ctx, Operands);
}

/// Returns the decorations that \p Annotation asks for and the target has, or
/// null if it is not about FPGAs.
MDNode *SPIRVFPGALowering::parseAnnotation(const Value *Annotation) const {
  StringRef Text;
  if (!getConstantStringInfo(Annotation, Text))
    return nullptr;
  LLVMContext &Ctx = Annotation->getContext();
  SmallVector<Metadata *> Decorations;
  bool IsAboutFPGAs = false;
  while (Text.consume_front("{")) {
    auto [Item, Rest] = Text.split('}');
    auto [Key, Values] = Item.split(':');
    Text = Rest;
    IsAboutFPGAs |= Key == "params";
    for (const fpga::Attribute &Row : fpga::table::Rows) {
      if (!asksFor(Row, Key, Values))
        continue;
      IsAboutFPGAs = true;
      if (canUse(Row.SPIRV->Needs))
        Decorations.push_back(getDecoration(Ctx, *Row.SPIRV, Values));
    }
  }
  return IsAboutFPGAs ? MDNode::get(Ctx, Decorations) : nullptr;
}

template <typename T> static void decorate(T &Target, MDNode *Decorations) {
  if (Decorations->getNumOperands() != 0)
    Target.setMetadata(
        "spirv.Decorations",
        MDNode::concatenate(Target.getMetadata("spirv.Decorations"),
                            Decorations));
}

void SPIRVFPGALowering::lowerGlobals(Module &M) {
  LLVMContext &Ctx = M.getContext();
  for (const fpga::Attribute &Row : fpga::table::Rows) {
    if (Row.IRName != fpga::IOPipeMD || !canUse(Row.SPIRV->Needs))
      continue;
    for (GlobalVariable &GV : M.globals())
      if (auto Id = SPIRV::matchFPGARow(Row, GV.getMetadata(Row.IRName));
          Id && Id->size() == 1)
        decorate(GV, MDNode::get(Ctx, getDecoration(Ctx, *Row.SPIRV,
                                                    utostr(Id->front()))));
  }

  GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  if (!List || !List->hasInitializer())
    return;
  SmallVector<Constant *> Kept;
  for (Value *Operand : List->getInitializer()->operands()) {
    auto *Entry = cast<Constant>(Operand);
    auto *GV =
        dyn_cast<GlobalVariable>(Entry->getOperand(0)->stripPointerCasts());
    if (MDNode *Found = GV ? parseAnnotation(Entry->getOperand(1)) : nullptr)
      decorate(*GV, Found);
    else
      Kept.push_back(Entry);
  }
  if (Kept.empty())
    List->eraseFromParent();
  else
    List->replaceInitializer(ConstantArray::get(
        ArrayType::get(Kept.front()->getType(), Kept.size()), Kept));
}

Value *SPIRVFPGALowering::lowerRegister(IRBuilder<> &B, Value *Input) {
  Type *Ty = Input->getType();
  if (!canUse(fpga::Reg))
    return Input;
  if (!Ty->isPointerTy())
    return createOp(B, FPGAOp::Reg, Ty, Input);
  // The back end could not tell that the result has the input's pointee type.
  Type *Address = B.getIntPtrTy(B.GetInsertBlock()->getDataLayout());
  return B.CreateIntToPtr(lowerRegister(B, B.CreatePtrToInt(Input, Address)),
                          Ty);
}

void SPIRVFPGALowering::lowerAnnotation(IntrinsicInst &Call) {
  IRBuilder<> B(&Call);
  Value *Subject = Call.getArgOperand(0);
  StringRef Text;
  getConstantStringInfo(Call.getArgOperand(1), Text);
  bool IsVariable = Call.getIntrinsicID() == Intrinsic::var_annotation;

  if (Text == "__builtin_intel_fpga_reg" && !IsVariable) {
    Subject = lowerRegister(B, Subject);
  } else {
    MDNode *Decorations = parseAnnotation(Call.getArgOperand(1));
    if (!Decorations || !Subject->getType()->isPointerTy())
      return;
    auto *Variable = dyn_cast<AllocaInst>(Subject->stripPointerCasts());
    if (IsVariable && Variable) {
      decorate(*Variable, Decorations);
    } else if (Decorations->getNumOperands() != 0) {
      // The request is for this access alone, so it needs a result of its own.
      Subject = B.Insert(GetElementPtrInst::CreateInBounds(
          B.getInt8Ty(), Subject, B.getInt64(0)));
      B.CreateIntrinsic(
          Intrinsic::spv_assign_decoration, Subject->getType(),
          {Subject, MetadataAsValue::get(B.getContext(), Decorations)});
    }
  }
  if (!IsVariable)
    Call.replaceAllUsesWith(Subject);
  Call.eraseFromParent();
}

void SPIRVFPGALowering::lowerPipeCall(CallInst &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  if (!Name.contains("Pipe"))
    return;
  std::string Demangled = getOclOrSpirvBuiltinDemangledName(Name);
  Name = StringRef(Demangled).take_until([](char C) { return C == '('; });
  std::optional<FPGAOp> Op =
      StringSwitch<std::optional<FPGAOp>>(Name)
          .StartsWith("__spirv_CreatePipeFromPipeStorage",
                      FPGAOp::CreatePipeFromPipeStorage)
          .Case("__spirv_ReadPipe", FPGAOp::ReadPipe)
          .Case("__spirv_WritePipe", FPGAOp::WritePipe)
          .Case("__spirv_ReadPipeBlockingINTEL", FPGAOp::ReadPipeBlocking)
          .Case("__spirv_WritePipeBlockingINTEL", FPGAOp::WritePipeBlocking)
          .Default(std::nullopt);
  if (!Op || (Name.contains("Blocking") && !canUse(fpga::BlockingPipes)))
    return;
  IRBuilder<> B(&Call);
  SmallVector<Value *> Args(Call.args());
  Call.replaceAllUsesWith(createOp(B, *Op, Call.getType(), Args));
  Call.eraseFromParent();
}

void SPIRVFPGALowering::markSubscripts(const Loop &L, uint32_t LoopNumber) {
  for (const MDOperand &Operand : drop_begin(L.getLoopID()->operands())) {
    const auto *Property = dyn_cast<MDNode>(Operand);
    if (!Property || Property->getNumOperands() == 0 ||
        !Property->getOperand(0).equalsStr(fpga::ArraysMD))
      continue;
    auto *Length =
        mdconst::dyn_extract<ConstantInt>(Property->operands().back());
    uint32_t SafeLength = Length ? Length->getZExtValue() : 0;
    auto IsListed = [&](const Metadata *Group) {
      return is_contained(Property->operands(), Group);
    };
    for (BasicBlock *BB : L.blocks())
      for (Instruction &I : *BB) {
        MDNode *Groups = I.getMetadata(fpga::IndexGroupMD);
        if (!Groups || !isa<GetElementPtrInst>(I) ||
            !(IsListed(Groups) || any_of(Groups->operands(), IsListed)))
          continue;
        IRBuilder<> B(I.getNextNode());
        createOp(B, FPGAOp::ArraySubscript, B.getVoidTy(), &I,
                 {LoopNumber, SafeLength});
      }
  }
}

void SPIRVFPGALowering::lowerLoop(Loop &L, uint32_t LoopNumber) {
  SmallVector<unsigned, 1> Unroll =
      getSpirvLoopControlOperandsFromLoopMetadata(&L);
  uint32_t Mask = Unroll.front();
  // Parameters go in the order of their bits.
  std::map<uint32_t, SmallVector<uint32_t>> Parameters;
  Parameters[SPIRV::LoopControl::PartialCount].assign(Unroll.begin() + 1,
                                                      Unroll.end());
  uint32_t ArraysBit = UINT32_MAX;
  unsigned CountSlot = 0;
  for (const fpga::Attribute &Row : fpga::table::Rows) {
    if (Row.On != fpga::Subject::Loop || !Row.SPIRV ||
        !canUse(Row.SPIRV->Needs))
      continue;
    Literals Form = Row.SPIRV->Form;
    CountSlot += Form == Literals::Count;
    auto Values = SPIRV::matchFPGARow(Row, findOptionMDForLoop(&L, Row.IRName));
    if (!Values)
      continue;
    Mask |= Row.SPIRV->Code;
    SmallVector<uint32_t> &Words = Parameters[Row.SPIRV->Code];
    if (Form == Literals::Arrays) {
      ArraysBit = Row.SPIRV->Code;
      markSubscripts(L, LoopNumber);
    } else if (Form == Literals::Count) {
      // A count that is not given is -1.
      Words.resize(6, UINT32_MAX);
      for (uint64_t Count : *Values) {
        Words[2 * CountSlot - 2] = Lo_32(Count);
        Words[2 * CountSlot - 1] = Hi_32(Count);
      }
    } else {
      Words.assign(Values->begin(), Values->end());
    }
  }
  if (Mask == 0)
    return;

  SmallVector<uint32_t> Words{LoopNumber, 0, Mask};
  for (const auto &[Bit, Values] : Parameters) {
    append_range(Words, Values);
    if (Bit < ArraysBit)
      Words[1] += Values.size();
  }
  IRBuilder<> B(L.getHeader()->getTerminator());
  createOp(B, FPGAOp::LoopControl, B.getVoidTy(), {}, Words);
}

static void eraseUnusedAnnotationStrings(Module &M) {
  for (GlobalVariable &GV : make_early_inc_range(M.globals())) {
    if (!GV.hasLocalLinkage() || GV.getSection() != "llvm.metadata")
      continue;
    GV.removeDeadConstantUsers();
    if (GV.use_empty())
      GV.eraseFromParent();
  }
}

bool SPIRVFPGALowering::runOnModule(Module &M) {
  lowerGlobals(M);
  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<CallInst>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || !Callee->isDeclaration())
        continue;
      if (is_contained({Intrinsic::annotation, Intrinsic::ptr_annotation,
                        Intrinsic::var_annotation},
                       Callee->getIntrinsicID()))
        lowerAnnotation(*cast<IntrinsicInst>(Call));
      else
        lowerPipeCall(*Call);
    }

    // Kernels have no structured loops, so FPGA loop controls imply the other.
    if (F.isDeclaration() ||
        !(canUse(fpga::LoopControls) || canUse(fpga::UnstructuredLoopControls)))
      continue;
    DominatorTree DT(F);
    LoopInfo LI(DT);
    for (auto [Number, L] : enumerate(LI.getLoopsInPreorder()))
      lowerLoop(*L, Number);
  }
  eraseUnusedAnnotationStrings(M);
  return true;
}

ModulePass *llvm::createSPIRVFPGALoweringPass(const SPIRVSubtarget &ST) {
  return new SPIRVFPGALowering(ST);
}
