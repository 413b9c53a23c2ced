//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Says how a host instruction could observe a pending transfer.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_HOSTACCESSES_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_HOSTACCESSES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Frontend/OpenMP/OMPTransferABI.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class CallBase;
class Instruction;
class Value;

namespace omp {

struct HostAccess {
  /// Null for any memory at all.
  Value *Pointer;
  /// In bytes. Null for any part of the object that Pointer points into.
  Value *Size;
  HostAccessKind Kind;

  /// Unknown code, synchronisation or an exception: nothing may be pending.
  static HostAccess barrier() {
    return {nullptr, nullptr, HostAccessKind::Write};
  }
  bool isBarrier() const { return !Pointer && Kind == HostAccessKind::Write; }
};

using HostAccessList = SmallVector<HostAccess, 2>;

inline bool hasBarrier(ArrayRef<HostAccess> Accesses) {
  return any_of(Accesses, std::mem_fn(&HostAccess::isBarrier));
}

class HostAccessFinder {
public:
  explicit HostAccessFinder(FunctionAnalysisManager &FAM) : FAM(FAM) {}

  /// To this, a call of libomptarget is a barrier and a return is nothing.
  HostAccessList find(Instruction &I);

private:
  HostAccessList findInCall(CallBase &Call);
  HostAccessList findInCallee(Function &Callee, ArrayRef<Value *> Args);
  /// In terms of the arguments of \p F and of globals.
  HostAccessList summarize(Function &F);

  FunctionAnalysisManager &FAM;
  DenseMap<Function *, HostAccessList> Summaries;
};

} // namespace omp
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_HOSTACCESSES_H
