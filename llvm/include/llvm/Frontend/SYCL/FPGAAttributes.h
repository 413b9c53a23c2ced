//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The table of SYCL FPGA attributes. A row follows one form of an attribute
/// from source through LLVM IR to SPIR-V. Clang parses, checks and emits IR
/// from it, and the SPIR-V back end reads that IR with it.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_SYCL_FPGAATTRIBUTES_H
#define LLVM_FRONTEND_SYCL_FPGAATTRIBUTES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/TargetParser/Triple.h"
#include <cstdint>
#include <optional>

namespace llvm::fpga {

/// The target of `-fintelfpga`.
inline constexpr StringLiteral TargetTriple = "spirv64-altera-unknown";

inline bool isFPGA(const Triple &TT) {
  return TT.isSPIRV() && TT.getVendorName() == "altera";
}

/// What an attribute is written on, which also decides how it is carried.
enum class Subject : uint8_t {
  Function, ///< Function metadata; a decoration.
  Kernel,   ///< Function metadata on kernels alone; an execution mode.
  Loop,     ///< A property in !llvm.loop; a loop control.
  Memory,   ///< A `{key:value}` item of an annotation; a decoration.
};

/// The arguments in source. Integers lie between the row's Min and Max.
enum class Arguments : uint8_t {
  None,
  Integer,
  OptionalInteger, ///< Defaults to 1.
  Switch,          ///< An optional integer; 0 withdraws the request.
  PowerOfTwo,
  SafeLength, ///< An integer; 0 and 1 say nothing, and withdraw the request.
  Array,      ///< An array or pointer, and an optional safe length.
  Sizes,      ///< Three integers. IR lists them in the reverse order.
  Range,      ///< Like Sizes, but one to three. IR pads them with ones.
  Bits,       ///< Consecutive integers.
  MemoryKind, ///< Optionally "MLAB" or "BLOCK_RAM".
  Merge,      ///< A name, then "depth" or "width".
  Unchecked,  ///< Expressions that say nothing to the compiler.
};

/// The literals that follow the enumerant in SPIR-V.
enum class Literals : uint8_t {
  Same,    ///< The operands in IR.
  None,    ///< Nothing.
  Zero,    ///< A zero.
  Strings, ///< The operands in IR, as strings.
  Count,   ///< One of the three 64-bit counts that share a loop control.
  Arrays,  ///< A count, then pairs of a pointer and a safe length.
};

/// SPIR-V capabilities, by number. Each belongs to one extension.
enum Capability : uint32_t {
  Core = 0,
  MemoryAttributes = 5824,
  UnstructuredLoopControls = 5886,
  LoopControls = 5888,
  KernelAttributes = 5892,
  FPGAKernelAttributes = 5897,
  MemoryAccesses = 5898,
  ClusterAttributes = 5904,
  LoopFuse = 5906,
  DSPControl = 5908,
  InvocationPipelining = 5916,
  IOPipes = 5943,
  BlockingPipes = 5945,
  Reg = 5948,
};

/// A decoration, execution mode or loop-control bit.
struct Enumerant {
  uint32_t Code;
  StringLiteral Name;
  Capability Needs;
  Literals Form = Literals::Same;
};

struct Attribute {
  /// The name in source. A name without a scope stands for both `intel::` and
  /// `altera::`. Requests that only the headers make have no name.
  StringLiteral Name;
  Subject On;
  Arguments Args;
  int64_t Min, Max;
  /// The metadata kind, loop property or annotation key. Empty if none.
  StringLiteral IRName;
  /// An operand that follows the arguments in IR.
  std::optional<uint32_t> Tag;
  /// Absent where the stock back end has a form already, or SPIR-V has none.
  std::optional<Enumerant> SPIRV;
};

// IR names that code outside the table has to know.
inline constexpr StringLiteral LoopFuseMD = "loop_fuse";
inline constexpr StringLiteral RestrictMD = "kernel_args_restrict";
inline constexpr StringLiteral NoFusionMD = "llvm.loop.fusion.disable";
inline constexpr StringLiteral ArraysMD = "llvm.loop.parallel_access_indices";
inline constexpr StringLiteral IndexGroupMD = "llvm.index.group";
inline constexpr StringLiteral IOPipeMD = "io_pipe_id";
/// On a kernel: the functions through which it reaches its function object's
/// call operator, which comes last.
inline constexpr StringLiteral KernelPathMD = "sycl_kernel_path";

namespace table {
using S = Subject;
using A = Arguments;
using L = Literals;
using E = Enumerant;
inline constexpr int64_t Any = INT32_MAX;

// An attribute with several forms has a row for each. Loop
// controls are in the order of their bits, as their literals are in SPIR-V.
// clang-format off
inline constexpr Attribute Rows[] = {
  {"loop_fuse", S::Function, A::OptionalInteger, 0, 1 << 20, LoopFuseMD, 0,
   E{5907, "FuseLoopsInFunctionINTEL", LoopFuse}},
  {"loop_fuse_independent", S::Function, A::OptionalInteger, 0, 1 << 20, LoopFuseMD, 1,
   E{5907, "FuseLoopsInFunctionINTEL", LoopFuse}},
  {"initiation_interval", S::Function, A::Integer, 1, Any, "initiation_interval", {},
   E{5917, "InitiationIntervalINTEL", InvocationPipelining}},
  {"max_concurrency", S::Function, A::Integer, 0, Any, "max_concurrency", {},
   E{5918, "MaxConcurrencyINTEL", InvocationPipelining}},
  {"disable_loop_pipelining", S::Function, A::None, 0, 0, "pipeline_kernel", 0,
   E{5919, "PipelineEnableINTEL", InvocationPipelining}},
  {"", S::Function, A::None, 0, 0, "pipeline_kernel", 1,
   E{5919, "PipelineEnableINTEL", InvocationPipelining}},
  {"use_stall_enable_clusters", S::Function, A::None, 0, 0, "stall_enable", 1,
   E{5905, "StallEnableINTEL", ClusterAttributes, L::None}},
  {"", S::Function, A::None, 0, 0, "prefer_dsp", {},
   E{5909, "MathOpDSPModeINTEL", DSPControl}},
  {"sycl::device_has", S::Function, A::Unchecked, 0, 0, "", {}, {}},

  {"num_simd_work_items", S::Kernel, A::Integer, 1, Any, "num_simd_work_items", {},
   E{5896, "NumSIMDWorkitemsINTEL", FPGAKernelAttributes}},
  {"max_work_group_size", S::Kernel, A::Sizes, 1, Any, "max_work_group_size", {},
   E{5893, "MaxWorkgroupSizeINTEL", KernelAttributes}},
  {"max_global_work_dim", S::Kernel, A::Integer, 0, 3, "max_global_work_dim", {},
   E{5894, "MaxWorkDimINTEL", KernelAttributes}},
  {"no_global_work_offset", S::Kernel, A::Switch, INT64_MIN, INT64_MAX, "no_global_work_offset", {},
   E{5895, "NoGlobalOffsetINTEL", KernelAttributes}},
  {"scheduler_target_fmax_mhz", S::Kernel, A::Integer, 0, Any, "scheduler_target_fmax_mhz", {},
   E{5903, "SchedulerTargetFmaxMhzINTEL", FPGAKernelAttributes}},
  {"kernel_args_restrict", S::Kernel, A::None, 0, 0, RestrictMD, {}, {}},
  {"sycl::reqd_work_group_size", S::Kernel, A::Range, 1, Any, "reqd_work_group_size", {}, {}},
  {"sycl::work_group_size_hint", S::Kernel, A::Range, 1, Any, "work_group_size_hint", {}, {}},
  {"sycl::reqd_sub_group_size", S::Kernel, A::Integer, 1, Any, "intel_reqd_sub_group_size", {}, {}},
  {"reqd_sub_group_size", S::Kernel, A::Integer, 1, Any, "intel_reqd_sub_group_size", {}, {}},

  {"ivdep", S::Loop, A::None, 0, 0, "llvm.loop.ivdep.enable", {},
   E{0x4, "DependencyInfinite", Core}},
  {"ivdep", S::Loop, A::SafeLength, 0, Any, "llvm.loop.ivdep.safelen", {},
   E{0x8, "DependencyLength", Core}},
  {"initiation_interval", S::Loop, A::Integer, 1, Any, "llvm.loop.ii.count", {},
   E{0x10000, "InitiationIntervalINTEL", LoopControls}},
  {"max_concurrency", S::Loop, A::Integer, 0, Any, "llvm.loop.max_concurrency.count", {},
   E{0x20000, "MaxConcurrencyINTEL", LoopControls}},
  {"ivdep", S::Loop, A::Array, 0, Any, ArraysMD, {},
   E{0x40000, "DependencyArrayINTEL", LoopControls, L::Arrays}},
  {"disable_loop_pipelining", S::Loop, A::None, 0, 0, "llvm.loop.intel.pipelining.enable", 0,
   E{0x80000, "PipelineEnableINTEL", LoopControls}},
  {"enable_loop_pipelining", S::Loop, A::None, 0, 0, "llvm.loop.intel.pipelining.enable", 1,
   E{0x80000, "PipelineEnableINTEL", LoopControls}},
  {"loop_coalesce", S::Loop, A::None, 0, 0, "llvm.loop.coalesce.enable", {},
   E{0x100000, "LoopCoalesceINTEL", LoopControls, L::Zero}},
  {"loop_coalesce", S::Loop, A::Integer, 1, Any, "llvm.loop.coalesce.count", {},
   E{0x100000, "LoopCoalesceINTEL", LoopControls}},
  {"max_interleaving", S::Loop, A::Integer, 0, 1, "llvm.loop.max_interleaving.count", {},
   E{0x200000, "MaxInterleavingINTEL", LoopControls}},
  {"speculated_iterations", S::Loop, A::Integer, 0, Any, "llvm.loop.intel.speculated.iterations.count", {},
   E{0x400000, "SpeculatedIterationsINTEL", LoopControls}},
  {"nofusion", S::Loop, A::None, 0, 0, NoFusionMD, {},
   E{0x800000, "NoFusionINTEL", LoopControls}},
  {"loop_count_min", S::Loop, A::Integer, 0, INT64_MAX, "llvm.loop.intel.loopcount_min", {},
   E{0x1000000, "LoopCountINTEL", LoopControls, L::Count}},
  {"loop_count_max", S::Loop, A::Integer, 0, INT64_MAX, "llvm.loop.intel.loopcount_max", {},
   E{0x1000000, "LoopCountINTEL", LoopControls, L::Count}},
  {"loop_count_avg", S::Loop, A::Integer, 0, INT64_MAX, "llvm.loop.intel.loopcount_avg", {},
   E{0x1000000, "LoopCountINTEL", LoopControls, L::Count}},
  {"loop_count", S::Loop, A::Integer, 0, INT64_MAX, "llvm.loop.intel.loopcount", {}, {}},
  {"max_reinvocation_delay", S::Loop, A::Integer, 1, Any, "llvm.loop.intel.max_reinvocation_delay.count", {},
   E{0x2000000, "MaxReinvocationDelayINTEL", LoopControls}},

  {"fpga_register", S::Memory, A::None, 0, 0, "register", 1,
   E{5825, "RegisterINTEL", MemoryAttributes, L::None}},
  {"fpga_memory", S::Memory, A::MemoryKind, 0, 0, "memory", {},
   E{5826, "MemoryINTEL", MemoryAttributes, L::Strings}},
  {"numbanks", S::Memory, A::PowerOfTwo, 1, Any, "numbanks", {},
   E{5827, "NumbanksINTEL", MemoryAttributes}},
  {"bankwidth", S::Memory, A::PowerOfTwo, 1, Any, "bankwidth", {},
   E{5828, "BankwidthINTEL", MemoryAttributes}},
  {"private_copies", S::Memory, A::Integer, 0, Any, "private_copies", {},
   E{5829, "MaxPrivateCopiesINTEL", MemoryAttributes}},
  {"singlepump", S::Memory, A::None, 0, 0, "pump", 1,
   E{5830, "SinglepumpINTEL", MemoryAttributes, L::None}},
  {"doublepump", S::Memory, A::None, 0, 0, "pump", 2,
   E{5831, "DoublepumpINTEL", MemoryAttributes, L::None}},
  {"max_replicates", S::Memory, A::Integer, 1, Any, "max_replicates", {},
   E{5832, "MaxReplicatesINTEL", MemoryAttributes}},
  {"simple_dual_port", S::Memory, A::None, 0, 0, "simple_dual_port", 1,
   E{5833, "SimpleDualPortINTEL", MemoryAttributes, L::None}},
  {"merge", S::Memory, A::Merge, 0, 0, "merge", {},
   E{5834, "MergeINTEL", MemoryAttributes, L::Strings}},
  {"bank_bits", S::Memory, A::Bits, 0, Any, "bank_bits", {},
   E{5835, "BankBitsINTEL", MemoryAttributes}},
  {"force_pow2_depth", S::Memory, A::Integer, 0, 1, "force_pow2_depth", {},
   E{5836, "ForcePow2DepthINTEL", MemoryAttributes}},
  // Load-store units. `params` is a set of flags, and each Tag here is one.
  {"", S::Memory, A::Bits, 0, 0, "params", 1,
   E{5899, "BurstCoalesceINTEL", MemoryAccesses, L::None}},
  {"", S::Memory, A::Bits, 0, 0, "params", 4,
   E{5901, "DontStaticallyCoalesceINTEL", MemoryAccesses, L::None}},
  {"", S::Memory, A::Bits, 0, 0, "params", 8,
   E{5902, "PrefetchINTEL", MemoryAccesses, L::Zero}},
  {"", S::Memory, A::Integer, 0, 0, "cache-size", {},
   E{5900, "CacheSizeINTEL", MemoryAccesses}},
  {"", S::Memory, A::Integer, 0, 0, IOPipeMD, {},
   E{5944, "IOPipeStorageINTEL", IOPipes}},
};

/// Attributes that may not share a subject. "*" is every other attribute.
inline constexpr std::pair<StringLiteral, StringLiteral> Conflicts[] = {
  {"loop_fuse", "loop_fuse_independent"},
  {"disable_loop_pipelining", "enable_loop_pipelining"},
  {"disable_loop_pipelining", "initiation_interval"},
  {"disable_loop_pipelining", "ivdep"},
  {"disable_loop_pipelining", "max_concurrency"},
  {"disable_loop_pipelining", "max_reinvocation_delay"},
  {"disable_loop_pipelining", "speculated_iterations"},
  {"fpga_register", "*"},
  {"singlepump", "doublepump"},
};
// clang-format on
} // namespace table

/// Returns the table's name for the attribute spelled \p FullName, such as
/// "altera::ivdep", or an empty string if the table does not have it.
inline StringRef lookupName(StringRef FullName) {
  auto [Scope, Name] = FullName.split("::");
  if (Scope == "sycl")
    Name = FullName;
  else if (Scope != "intel" && Scope != "altera")
    return {};
  for (const Attribute &Row : table::Rows)
    if (Row.Name == Name)
      return Row.Name;
  return {};
}

} // namespace llvm::fpga

#endif // LLVM_FRONTEND_SYCL_FPGAATTRIBUTES_H
