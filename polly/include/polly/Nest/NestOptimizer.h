//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Polly's default optimiser.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_NESTOPTIMIZER_H
#define POLLY_NEST_NESTOPTIMIZER_H

#include "llvm/IR/PassManager.h"

namespace polly {

/// Gives each loop nest that would gain a faster version with the same results,
/// behind a run-time test. docs/architecture.md follows a nest through it.
struct NestOptimizerPass : llvm::PassInfoMixin<NestOptimizerPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

} // namespace polly

#endif // POLLY_NEST_NESTOPTIMIZER_H
