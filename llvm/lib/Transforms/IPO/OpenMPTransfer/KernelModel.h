//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns a kernel into one plain function that ordinary analyses can read.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_KERNELMODEL_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_KERNELMODEL_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class CallBase;

namespace omp {

/// Whether \p F belongs to the OpenMP runtime, going by its name.
bool isRuntimeFunction(const Function *F);

/// A model is a scratch copy of a function as one team of one thread would run
/// it: its callees and parallel regions are inlined, and each worksharing loop
/// gets all its iterations. A variable that a parallel region writes stays in
/// memory, so no value is inferred that holds only for one thread.
class KernelModels {
public:
  KernelModels(Module &M, FunctionAnalysisManager &FAM) : M(M), FAM(FAM) {}
  KernelModels(const KernelModels &) = delete;
  KernelModels &operator=(const KernelModels &) = delete;
  /// Erases all models.
  ~KernelModels();

  Function &modelOf(Function &Kernel) { return *get(Kernel, false); }

  /// Simplifies \p Model until its worksharing loops have plain bounds.
  void simplify(Function &Model);

private:
  /// Null while the model is being built, which is to say for recursion.
  Function *get(Function &F, bool IsParallel);
  CallBase *lowerRuntimeCall(CallBase &Call);
  CallBase *lowerParallelRegion(CallBase &Call);
  void lowerStaticInit(CallBase &Call);

  Module &M;
  FunctionAnalysisManager &FAM;
  MapVector<std::pair<Function *, unsigned>, Function *> Models;
  /// Stands for the distance from a thread's chunk to its next.
  Function *ChunkStride = nullptr;
};

} // namespace omp
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_KERNELMODEL_H
