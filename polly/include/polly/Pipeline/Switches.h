//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Passes that keep a user's choices attached to the code that they were made
// for, while it is inlined and linked with code that has other choices.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_PIPELINE_SWITCHES_H
#define POLLY_PIPELINE_SWITCHES_H

#include "llvm/IR/PassManager.h"

namespace polly {

/// Before LTO, record on each function the option list of its file, or that
/// Polly is off for the file.
struct RecordOptionsPass : llvm::PassInfoMixin<RecordOptionsPass> {
  /// \p Off tells that the file's optimization level rules Polly out.
  explicit RecordOptionsPass(bool Off) : Off(Off) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  void printPipeline(llvm::raw_ostream &OS,
                     llvm::function_ref<llvm::StringRef(llvm::StringRef)> Map);

  bool Off;
};

/// Mark the loops of functions for which Polly is off, so that it stays off
/// for them wherever they are inlined.
struct MarkDisabledLoopsPass : llvm::PassInfoMixin<MarkDisabledLoopsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Before full LTO, mark the nests that the link has nothing to add to: all
/// but those that call into another file.
struct MarkFinishedLoopsPass : llvm::PassInfoMixin<MarkFinishedLoopsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace polly

#endif // POLLY_PIPELINE_SWITCHES_H
