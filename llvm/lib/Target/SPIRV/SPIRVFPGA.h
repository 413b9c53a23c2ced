//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The SPV_INTEL extensions for FPGAs.
///
/// They are described by the table in FPGAAttributes.h and not by TableGen, and
/// pass through the back end in forms that it already knows:
///
/// - Requests on functions stay metadata, which FPGAEmitter reads.
/// - Annotations become `spirv.Decorations`.
/// - Loop controls, registers and pipes become calls with !spirv.fpga. These
///   are selected to an OpExtInst of a private set, which FPGAEmitter writes
///   out as the instruction that it stands for.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_SPIRV_SPIRVFPGA_H
#define LLVM_LIB_TARGET_SPIRV_SPIRVFPGA_H

#include "llvm/CodeGen/GlobalISel/CallLowering.h"
#include "llvm/Frontend/SYCL/FPGAAttributes.h"

namespace llvm {

class MCStreamer;
class MachineModuleInfo;
class ModulePass;
class SPIRVGlobalRegistry;
class SPIRVSubtarget;

ModulePass *createSPIRVFPGALoweringPass(const SPIRVSubtarget &ST);

namespace SPIRV {

struct ModuleAnalysisInfo;

/// The instructions that calls stand for, by opcode. A call's !spirv.fpga lists
/// one of these and then literals.
enum class FPGAOp : uint32_t {
  /// No instruction: says that its operand is a subscript of an array for a
  /// LoopControl. Literals: the loop's number, the safe length.
  ArraySubscript = 0,
  ReadPipe = 274,
  WritePipe = 275,
  CreatePipeFromPipeStorage = 324,
  /// Literals: the loop's number, the number of parameters before those of its
  /// arrays, the mask, the parameters.
  LoopControl = 5887,
  ReadPipeBlocking = 5946,
  WritePipeBlocking = 5947,
  Reg = 5949,
};

inline constexpr StringLiteral FPGAOpMD = "spirv.fpga";

/// Whether the target is an FPGA, or `-spirv-ext` allows \p Needed.
bool canUseFPGACapability(const SPIRVSubtarget &ST, fpga::Capability Needed);

/// Returns the integer operands of \p Node, if it is the IR form of \p Row.
std::optional<SmallVector<uint64_t>> matchFPGARow(const fpga::Attribute &Row,
                                                  const MDNode *Node);

/// Selects a call that has !spirv.fpga. Returns false for any other.
bool lowerFPGACall(MachineIRBuilder &MIRBuilder,
                   const CallLowering::CallLoweringInfo &Info, Register Result,
                   const Type *ResultType, SPIRVGlobalRegistry &GR);

/// Writes the FPGA part of each section of a module.
class FPGAEmitter {
public:
  FPGAEmitter(MCStreamer &Out, const SPIRVSubtarget &ST,
              ModuleAnalysisInfo &MAI, const MachineModuleInfo &MMI);

  void emitCapabilities();
  void emitExtensions();
  void emitExecutionModes();
  void emitFunctionDecorations();

  /// Writes whatever of the extensions is due at \p MI. Returns true if that is
  /// all there is to write for it.
  bool emitInstruction(const MachineInstr &MI);

private:
  struct FunctionRequest {
    const Function *F;
    const fpga::Attribute *Row;
    SmallVector<uint64_t> Literals;
  };

  void collectRequests(const Function &F);
  void require(uint32_t Capability);
  void emitFunctionRequests(fpga::Subject On, uint32_t Opcode, StringRef Name);
  void emitDecoration(const MachineInstr &MI, const fpga::Enumerant &What);
  void emitLoopControl(const MachineInstr &Control);
  void emitOperation(const MachineInstr &MI);
  MCRegister getID(const MachineOperand &Operand) const;

  MCStreamer &Out;
  const SPIRVSubtarget &ST;
  ModuleAnalysisInfo &MAI;
  SmallVector<uint32_t> Capabilities;
  SmallVector<FunctionRequest> Requests;
  /// Waits for the branch that ends its block, which it must directly precede.
  const MachineInstr *PendingLoopControl = nullptr;
};

} // namespace SPIRV
} // namespace llvm

#endif // LLVM_LIB_TARGET_SPIRV_SPIRVFPGA_H
