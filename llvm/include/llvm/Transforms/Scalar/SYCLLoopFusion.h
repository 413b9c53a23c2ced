//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_SCALAR_SYCLLOOPFUSION_H
#define LLVM_TRANSFORMS_SCALAR_SYCLLOOPFUSION_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Compiler.h"

namespace llvm {

/// Carries out a function's `!loop_fuse` request.
class SYCLLoopFusionPass : public PassInfoMixin<SYCLLoopFusionPass> {
public:
  LLVM_ABI PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }

  /// If \p F promises that its loops are independent, marks them. The promise
  /// does not cover loops that are inlined into \p F afterwards.
  LLVM_ABI static void markIndependentLoops(Function &F);
};

} // namespace llvm

#endif // LLVM_TRANSFORMS_SCALAR_SYCLLOOPFUSION_H
