//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The passes that remove and hide the transfers of OpenMP offloading.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_IPO_OPENMPTRANSFEROPT_H
#define LLVM_TRANSFORMS_IPO_OPENMPTRANSFEROPT_H

#include "llvm/IR/PassManager.h"

namespace llvm {

/// The name under which all these passes emit remarks.
inline constexpr char OpenMPTransferRemarks[] = "openmp-transfer-opt";

/// The value of -openmp-transfer-opt.
LLVM_ABI bool isOpenMPTransferOptEnabled();

/// In device code, records what each kernel does to its mapped arguments. It
/// must run before the device runtime is inlined.
struct OpenMPSummarizeKernelsPass : PassInfoMixin<OpenMPSummarizeKernelsPass> {
  LLVM_ABI PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
};

/// In host code, stops `map(p[0:n])` from taking the address of a local `p`.
struct OpenMPPruneAttachPass : PassInfoMixin<OpenMPPruneAttachPass> {
  LLVM_ABI PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
};

/// In host code, lets transfers stay pending until the host depends on them.
struct OpenMPDeferTransfersPass : PassInfoMixin<OpenMPDeferTransfersPass> {
  LLVM_ABI PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
};

} // namespace llvm

#endif // LLVM_TRANSFORMS_IPO_OPENMPTRANSFEROPT_H
