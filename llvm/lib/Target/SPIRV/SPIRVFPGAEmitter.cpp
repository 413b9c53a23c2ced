//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Selects and writes the instructions of the FPGA extensions.
///
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/SPIRVMCTargetDesc.h"
#include "SPIRVFPGA.h"
#include "SPIRVModuleAnalysis.h"
#include "SPIRVSubtarget.h"
#include "SPIRVUtils.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/MC/MCStreamer.h"

using namespace llvm;
using fpga::Literals;
using SPIRV::FPGAEmitter;
using SPIRV::FPGAOp;

/// The number of the private instruction set.
static constexpr int64_t FPGASet = 0x46504741;
/// An OpExtInst has a result, a type, a set and an opcode before its operands.
static constexpr unsigned FirstOperand = 4;

namespace {

struct ExtensionInfo {
  StringLiteral Name;
  SPIRV::Extension::Extension Enumerator;
  std::array<uint32_t, 2> Capabilities;
};

struct OpInfo {
  FPGAOp Op;
  StringLiteral Name;
  uint32_t Capability;
  bool HasResult;
};

/// Gathers one instruction, as words and as text, and writes the one that the
/// streamer wants.
class InstructionWriter {
public:
  InstructionWriter(uint32_t Opcode, StringRef Name)
      : Words{Opcode}, Text(Name) {}

  InstructionWriter &word(uint32_t Word, const Twine &Spelling) {
    Words.push_back(Word);
    Text += (" " + Spelling).str();
    return *this;
  }
  InstructionWriter &literal(uint32_t Word) { return word(Word, Twine(Word)); }
  InstructionWriter &id(MCRegister Reg) {
    return word(getNumber(Reg), "%" + Twine(getNumber(Reg)));
  }
  InstructionWriter &result(MCRegister Reg) {
    Words.push_back(getNumber(Reg));
    Text = "%" + utostr(getNumber(Reg)) + " = " + Text;
    return *this;
  }
  InstructionWriter &string(StringRef String) {
    MCInst Packed;
    addStringImm(String, Packed);
    for (const MCOperand &Word : Packed)
      Words.push_back(Word.getImm());
    Text += (" \"" + String + "\"").str();
    return *this;
  }

  size_t getWordCount() const { return Words.size(); }

  void write(MCStreamer &Out) {
    if (Out.hasRawTextSupport()) {
      Out.emitRawText("\t" + Text);
      return;
    }
    Words.front() |= Words.size() << 16;
    for (uint32_t Word : Words)
      Out.emitInt32(Word);
  }

private:
  static uint32_t getNumber(MCRegister Reg) {
    return SPIRV::getIDFromRegister(Reg.id()) + 1;
  }

  SmallVector<uint32_t> Words;
  std::string Text;
};

} // namespace

namespace llvm::fpga {
static constexpr ExtensionInfo Extensions[] = {
#define FPGA_EXTENSION(Name, Enumerator, ...)                                  \
  {Name, SPIRV::Extension::Enumerator, {__VA_ARGS__}},
#include "SPIRVFPGAExtensions.def"
};
} // namespace llvm::fpga

static constexpr OpInfo Ops[] = {
    {FPGAOp::ArraySubscript, "", fpga::LoopControls, false},
    {FPGAOp::ReadPipe, "OpReadPipe", fpga::Core, true},
    {FPGAOp::WritePipe, "OpWritePipe", fpga::Core, true},
    {FPGAOp::CreatePipeFromPipeStorage, "OpCreatePipeFromPipeStorage",
     SPIRV::Capability::PipeStorage, true},
    {FPGAOp::LoopControl, "OpLoopControlINTEL", fpga::UnstructuredLoopControls,
     false},
    {FPGAOp::ReadPipeBlocking, "OpReadPipeBlockingINTEL", fpga::BlockingPipes,
     false},
    {FPGAOp::WritePipeBlocking, "OpWritePipeBlockingINTEL", fpga::BlockingPipes,
     false},
    {FPGAOp::Reg, "OpFPGARegINTEL", fpga::Reg, true},
};

bool SPIRV::canUseFPGACapability(const SPIRVSubtarget &ST,
                                 fpga::Capability Needed) {
  const Triple &TT = ST.getTargetTriple();
  if (Needed == fpga::Core || fpga::isFPGA(TT))
    return true;
  // AMD's flavour allows every extension, but is for GPUs.
  return TT.getVendor() != Triple::AMD &&
         any_of(fpga::Extensions, [&](const ExtensionInfo &Info) {
           return is_contained(Info.Capabilities, Needed) &&
                  ST.canUseExtension(Info.Enumerator);
         });
}

std::optional<SmallVector<uint64_t>>
SPIRV::matchFPGARow(const fpga::Attribute &Row, const MDNode *Node) {
  if (!Node)
    return std::nullopt;
  SmallVector<uint64_t> Values;
  for (const MDOperand &Operand : Node->operands())
    if (auto *Value = mdconst::dyn_extract_or_null<ConstantInt>(Operand))
      Values.push_back(Value->getLimitedValue());
  if (Row.Tag && (Values.empty() || Values.back() != *Row.Tag))
    return std::nullopt;
  if (Row.SPIRV->Form == Literals::None || Row.SPIRV->Form == Literals::Zero)
    Values.assign(Row.SPIRV->Form == Literals::Zero, 0);
  return Values;
}

bool SPIRV::lowerFPGACall(MachineIRBuilder &MIRBuilder,
                          const CallLowering::CallLoweringInfo &Info,
                          Register Result, const Type *ResultType,
                          SPIRVGlobalRegistry &GR) {
  const MDNode *Node = Info.CB ? Info.CB->getMetadata(FPGAOpMD) : nullptr;
  if (!Node)
    return false;
  auto GetWord = [](const MDOperand &Operand) {
    return mdconst::extract<ConstantInt>(Operand)->getZExtValue();
  };
  SPIRVType *Ty = GR.assignTypeToVReg(ResultType, Result, MIRBuilder,
                                      AccessQualifier::ReadWrite, true);
  auto MIB = MIRBuilder.buildInstr(SPIRV::OpExtInst)
                 .addDef(Result)
                 .addUse(GR.getSPIRVTypeID(Ty))
                 .addImm(FPGASet)
                 .addImm(GetWord(Node->getOperand(0)));
  for (const CallLowering::ArgInfo &Arg : Info.OrigArgs)
    MIB.addUse(Arg.Regs.front());
  for (const MDOperand &Literal : drop_begin(Node->operands()))
    MIB.addImm(GetWord(Literal));
  return true;
}

static const OpInfo *getOpInfo(const MachineInstr &MI) {
  if (MI.getOpcode() != SPIRV::OpExtInst ||
      MI.getOperand(2).getImm() != FPGASet)
    return nullptr;
  return find_if(Ops, [&](const OpInfo &Info) {
    return int64_t(Info.Op) == MI.getOperand(3).getImm();
  });
}

static const fpga::Enumerant *getMemoryDecoration(const MachineInstr &MI) {
  if (MI.getOpcode() == SPIRV::OpDecorate)
    for (const fpga::Attribute &Row : fpga::table::Rows)
      if (Row.On == fpga::Subject::Memory &&
          Row.SPIRV->Code == MI.getOperand(1).getImm())
        return &*Row.SPIRV;
  return nullptr;
}

/// The loop controls of the table that \p Control asks for.
static SmallVector<const fpga::Enumerant *>
getLoopControls(const MachineInstr &Control) {
  uint32_t Mask = Control.getOperand(FirstOperand + 2).getImm();
  SmallVector<const fpga::Enumerant *> Found;
  for (const fpga::Attribute &Row : fpga::table::Rows)
    if (Row.On == fpga::Subject::Loop && Row.SPIRV && Mask & Row.SPIRV->Code) {
      Found.push_back(&*Row.SPIRV);
      Mask &= ~Row.SPIRV->Code;
    }
  return Found;
}

void FPGAEmitter::require(uint32_t Capability) {
  if (Capability != fpga::Core && !is_contained(Capabilities, Capability) &&
      !is_contained(MAI.Reqs.getMinimalCapabilities(), Capability))
    Capabilities.push_back(Capability);
}

void FPGAEmitter::collectRequests(const Function &F) {
  for (const fpga::Attribute &Row : fpga::table::Rows) {
    bool Applies = Row.On == fpga::Subject::Function ||
                   (Row.On == fpga::Subject::Kernel && isEntryPoint(F));
    if (!Applies || !Row.SPIRV || !canUseFPGACapability(ST, Row.SPIRV->Needs))
      continue;
    // The printer writes this one itself when its extension is named.
    if (Row.SPIRV->Code == ExecutionMode::MaxWorkgroupSizeINTEL &&
        ST.canUseExtension(Extension::SPV_INTEL_kernel_attributes))
      continue;
    auto Values = matchFPGARow(Row, F.getMetadata(Row.IRName));
    if (!Values)
      continue;
    if (Row.Args == fpga::Arguments::Sizes)
      Values->resize(3, 1);
    if (Row.SPIRV->Needs == fpga::DSPControl) {
      auto Spread =
          matchFPGARow(Row, F.getMetadata("propagate_dsp_preference"));
      Values->push_back(Spread && !Spread->empty() ? Spread->front() : 0);
    }
    require(Row.SPIRV->Needs);
    Requests.push_back({&F, &Row, *Values});
  }
}

FPGAEmitter::FPGAEmitter(MCStreamer &Out, const SPIRVSubtarget &ST,
                         ModuleAnalysisInfo &MAI, const MachineModuleInfo &MMI)
    : Out(Out), ST(ST), MAI(MAI) {
  MAI.ExtInstSetMap.erase(FPGASet);
  for (const Function &F : *MMI.getModule()) {
    const MachineFunction *MF = MMI.getMachineFunction(F);
    if (!MF)
      continue;
    if (F.hasMetadata())
      collectRequests(F);
    for (const MachineBasicBlock &MBB : *MF)
      for (const MachineInstr &MI : MBB) {
        if (const fpga::Enumerant *Decoration = getMemoryDecoration(MI))
          require(Decoration->Needs);
        const OpInfo *Info = getOpInfo(MI);
        if (Info)
          require(Info->Capability);
        if (Info && Info->Op == FPGAOp::LoopControl)
          for (const fpga::Enumerant *Control : getLoopControls(MI))
            require(Control->Needs);
      }
  }
}

void FPGAEmitter::emitCapabilities() {
  for (uint32_t Capability : Capabilities)
    InstructionWriter(17, "OpCapability").literal(Capability).write(Out);
}

void FPGAEmitter::emitExtensions() {
  for (const ExtensionInfo &Info : fpga::Extensions)
    if (any_of(Info.Capabilities,
               [&](uint32_t C) { return is_contained(Capabilities, C); }) &&
        !is_contained(MAI.Reqs.getExtensions(), Info.Enumerator))
      InstructionWriter(10, "OpExtension").string(Info.Name).write(Out);
}

void FPGAEmitter::emitFunctionRequests(fpga::Subject On, uint32_t Opcode,
                                       StringRef Name) {
  for (const FunctionRequest &Request : Requests) {
    if (Request.Row->On != On)
      continue;
    InstructionWriter Writer(Opcode, Name);
    Writer.id(MAI.getFuncReg(Request.F))
        .word(Request.Row->SPIRV->Code, Request.Row->SPIRV->Name);
    for (uint64_t Literal : Request.Literals)
      Writer.literal(Literal);
    Writer.write(Out);
  }
}

void FPGAEmitter::emitExecutionModes() {
  emitFunctionRequests(fpga::Subject::Kernel, 16, "OpExecutionMode");
}

void FPGAEmitter::emitFunctionDecorations() {
  emitFunctionRequests(fpga::Subject::Function, 71, "OpDecorate");
}

MCRegister FPGAEmitter::getID(const MachineOperand &Operand) const {
  return MAI.getRegisterAlias(Operand.getParent()->getMF(), Operand.getReg());
}

void FPGAEmitter::emitDecoration(const MachineInstr &MI,
                                 const fpga::Enumerant &What) {
  InstructionWriter Writer(71, "OpDecorate");
  Writer.id(getID(MI.getOperand(0))).word(What.Code, What.Name);
  // The instruction has one operand for each word but the opcode's.
  for (unsigned I = 2; I < MI.getNumOperands(); I = Writer.getWordCount() - 1)
    if (What.Form == Literals::Strings)
      Writer.string(getStringImm(MI, I));
    else
      Writer.literal(MI.getOperand(I).getImm());
  Writer.write(Out);
}

/// Returns the array that \p Subscript indexes, as the Khronos translator names
/// it: the base of the access chain, or the variable that it was loaded from.
static const MachineOperand *findArray(const MachineOperand &Subscript) {
  const MachineRegisterInfo &MRI = Subscript.getParent()->getMF()->getRegInfo();
  auto Through = [&](const MachineOperand *Result,
                     std::initializer_list<unsigned> Opcodes) {
    const MachineInstr *Def = MRI.getVRegDef(Result->getReg());
    return Def && is_contained(Opcodes, Def->getOpcode()) ? &Def->getOperand(2)
                                                          : Result;
  };
  const MachineOperand *Base = Through(
      &Subscript, {SPIRV::OpPtrAccessChain, SPIRV::OpInBoundsPtrAccessChain});
  return Through(Through(Base, {SPIRV::OpBitcast}), {SPIRV::OpLoad});
}

void FPGAEmitter::emitLoopControl(const MachineInstr &Control) {
  auto Operands = map_to_vector(
      drop_begin(Control.operands(), FirstOperand),
      [](const MachineOperand &Operand) { return uint32_t(Operand.getImm()); });
  uint32_t LoopNumber = Operands[0];
  uint32_t NumBeforeArrays = Operands[1];
  uint32_t Mask = Operands[2];
  ArrayRef<uint32_t> Parameters = ArrayRef(Operands).drop_front(3);

  SmallVector<std::string> Names;
  if (uint32_t Core = Mask & 0xffff)
    Names.push_back(
        getSymbolicOperandMnemonic(OperandCategory::LoopControlOperand, Core));
  bool HasArrays = false;
  for (const fpga::Enumerant *What : getLoopControls(Control)) {
    HasArrays |= What->Form == Literals::Arrays;
    if (What->Needs != fpga::Core)
      Names.push_back(What->Name.str());
  }

  InstructionWriter Writer(uint32_t(FPGAOp::LoopControl),
                           getOpInfo(Control)->Name);
  Writer.word(Mask, join(Names, "|"));
  for (uint32_t Parameter : Parameters.take_front(NumBeforeArrays))
    Writer.literal(Parameter);
  if (HasArrays) {
    MapVector<MCRegister, uint32_t> SafeLengths;
    for (const MachineBasicBlock &MBB : *Control.getMF())
      for (const MachineInstr &MI : MBB)
        if (const OpInfo *Info = getOpInfo(MI);
            Info && Info->Op == FPGAOp::ArraySubscript &&
            MI.getOperand(FirstOperand + 1).getImm() == LoopNumber)
          SafeLengths.try_emplace(
              getID(*findArray(MI.getOperand(FirstOperand))),
              MI.getOperand(FirstOperand + 2).getImm());
    Writer.literal(SafeLengths.size());
    for (auto [Array, SafeLength] : SafeLengths)
      Writer.id(Array).literal(SafeLength);
  }
  for (uint32_t Parameter : Parameters.drop_front(NumBeforeArrays))
    Writer.literal(Parameter);
  Writer.write(Out);
}

void FPGAEmitter::emitOperation(const MachineInstr &MI) {
  const OpInfo &Info = *getOpInfo(MI);
  InstructionWriter Writer(uint32_t(Info.Op), Info.Name);
  if (Info.HasResult)
    Writer.id(getID(MI.getOperand(1))).result(getID(MI.getOperand(0)));
  for (const MachineOperand &Operand : drop_begin(MI.operands(), FirstOperand))
    Writer.id(getID(Operand));
  Writer.write(Out);
}

bool FPGAEmitter::emitInstruction(const MachineInstr &MI) {
  if (PendingLoopControl && MI.isTerminator())
    emitLoopControl(*std::exchange(PendingLoopControl, nullptr));

  if (const fpga::Enumerant *Decoration = getMemoryDecoration(MI)) {
    emitDecoration(MI, *Decoration);
    return true;
  }
  const OpInfo *Info = getOpInfo(MI);
  if (!Info)
    return false;
  if (Info->Op == FPGAOp::LoopControl)
    PendingLoopControl = &MI;
  else if (Info->Op != FPGAOp::ArraySubscript)
    emitOperation(MI);
  return true;
}
