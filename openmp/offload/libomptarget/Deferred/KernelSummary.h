//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads the access summary that the compiler left beside a kernel.
///
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_DEFERRED_KERNELSUMMARY_H
#define OMPTARGET_DEFERRED_KERNELSUMMARY_H

#include "RangeSet.h"

#include "device.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Frontend/OpenMP/OMPTransferABI.h"

#include <string>

namespace deferred {

class KernelSummary {
public:
  /// What a launch does to the memory behind one parameter.
  struct Effect {
    bool Reads = true;
    bool Writes = true;
    /// Host addresses whose device copy is sure to be written.
    Range Overwritten;
  };

  /// The summary of the target region \p RegionId. A kernel that has none may
  /// do anything. Needs the lock of the CopyCache.
  static const KernelSummary &get(DeviceTy &Device, void *RegionId);

  bool followsPointers() const { return FollowsPointers; }
  bool reads(unsigned Param) const {
    return Param >= Params.size() || Params[Param].Reads;
  }

  /// One effect for each of \p Arguments, the parameters' values on the host.
  llvm::SmallVector<Effect> effects(llvm::ArrayRef<void *> Arguments) const;

  /// The effect through the pointer that lies at \p Offset from \p Param.
  Effect effectThroughField(unsigned Param, uint64_t Offset) const;

private:
  void parse(llvm::StringRef Bytes);

  std::string KernelName;
  bool FollowsPointers = true;
  llvm::SmallVector<llvm::omp::access_summary::Param, 0> Params;
  llvm::SmallVector<llvm::omp::access_summary::Field, 0> Fields;
  llvm::SmallVector<llvm::omp::access_summary::Node, 0> Nodes;
};

} // namespace deferred

#endif // OMPTARGET_DEFERRED_KERNELSUMMARY_H
