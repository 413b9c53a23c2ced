//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the OpenMP transfer passes and libomptarget agree on.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPTRANSFERABI_H
#define LLVM_FRONTEND_OPENMP_OMPTRANSFERABI_H

#include <cstdint>

namespace llvm::omp {

/// What the host is about to do to the range that it gives __tgt_host_wait.
enum class HostAccessKind : uint8_t {
  Read,
  /// May write, and may also read.
  Write,
  /// Ends the lifetime of the whole range.
  Discard,
};

/// A kernel's access summary is an array of 64-bit words in the device image:
/// one Header, then the Params, the Fields and the Nodes. It is made from the
/// device's code because the host's version of a target region can differ from
/// it.
namespace access_summary {

/// The summary's symbol is the kernel's name with this appended.
inline constexpr char Suffix[] = "_access_summary";

struct Header {
  /// Nonzero if the kernel may go through a pointer that it found in memory.
  uint64_t FollowsPointers;
  uint64_t NumParams;
  uint64_t NumFields;
  uint64_t NumNodes;
};

inline constexpr uint64_t NoNode = ~uint64_t(0);

/// One for each TARGET_PARAM entry of the launch.
struct Param {
  /// Nonzero if the kernel may read a value that it did not store itself.
  uint64_t Reads;
  uint64_t Writes;
  /// Indices of nodes. If Condition is true, the kernel is sure to write the
  /// Size bytes at Offset from the parameter. NoNode if nothing is sure.
  uint64_t Condition, Offset, Size;
};

inline constexpr uint64_t AnyOffset = uint64_t(1) << 63;

/// What the kernel does through the pointer that it may load at Offset from a
/// parameter. It does nothing through those that have no Field.
struct Field {
  uint64_t Param, Offset, Reads, Writes;
};

enum class Opcode : uint8_t {
  /// LHS is the value.
  Constant,
  /// LHS is the index of a parameter that is passed by value.
  Param,
  /// These two also truncate.
  ZExt,
  SExt,
  Add,
  Mul,
  UDiv,
  SDiv,
  UMin,
  UMax,
  SMin,
  SMax,
  EQ,
  ULT,
  SLT,
};

/// An integer operation on earlier nodes, with a result of at most 64 bits.
struct Node {
  uint64_t Op, Bits, LHS, RHS;
};

} // namespace access_summary
} // namespace llvm::omp

#endif // LLVM_FRONTEND_OPENMP_OMPTRANSFERABI_H
