//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns SYCL work-groups on the host into loops over their work-items.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_IPO_SYCLWORKITEMLOOPS_H
#define LLVM_TRANSFORMS_IPO_SYCLWORKITEMLOOPS_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Compiler.h"

namespace llvm {

struct SYCLWorkItemLoopsPass : PassInfoMixin<SYCLWorkItemLoopsPass> {
  LLVM_ABI PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
};

} // namespace llvm

#endif // LLVM_TRANSFORMS_IPO_SYCLWORKITEMLOOPS_H
