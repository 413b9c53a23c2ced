//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Rewrites the code of one SYCL work-item into that of its whole work-group.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_SYCLGROUPREWRITER_H
#define LLVM_LIB_TRANSFORMS_IPO_SYCLGROUPREWRITER_H

#include "llvm/IR/Instructions.h"

namespace llvm::sycl {

/// No built-in device allows a larger work-group.
inline constexpr uint64_t MaxGroupSize = 32768;
inline constexpr unsigned NumDims = 3;

inline bool isCallTo(const Value &V, StringRef Name) {
  const auto *Call = dyn_cast<CallInst>(&V);
  return Call && Call->getCalledOperand()->getName() == Name;
}

inline bool isBarrier(const Instruction &I) {
  return isCallTo(I, "__sycl_barrier");
}

struct GroupRewrite {
  /// What stood in the way, if anything did. The function is then of no use.
  StringRef Obstacle;
  /// The stack that the function now takes for each work-item.
  uint64_t PrivateBytes = 0;
  /// Whether a loop without a barrier went outside those over the work-items.
  bool Interchanged = false;
};

/// Turns F(Group, Z, Y, X), which has one return and calls its barriers
/// directly, into F(Group, NZ, NY, NX).
GroupRewrite rewriteAsLoops(Function &F, bool Interchange);

} // namespace llvm::sycl

#endif // LLVM_LIB_TRANSFORMS_IPO_SYCLGROUPREWRITER_H
