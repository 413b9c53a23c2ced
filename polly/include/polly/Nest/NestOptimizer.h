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
  /// A frugal pass, as at -O2, gives up some speed for much less code.
  explicit NestOptimizerPass(bool IsFrugal) : IsFrugal(IsFrugal) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  void printPipeline(llvm::raw_ostream &OS,
                     llvm::function_ref<llvm::StringRef(llvm::StringRef)> Map);

private:
  bool IsFrugal;
};

} // namespace polly

#endif // POLLY_NEST_NESTOPTIMIZER_H
