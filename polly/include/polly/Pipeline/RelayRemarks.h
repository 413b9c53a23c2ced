//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// rustc listens for remarks before LTO but not during it, and by default even
// one crate goes through ThinLTO, which is where nests are optimized. So
// "-C remark=polly" would show nothing.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_PIPELINE_RELAYREMARKS_H
#define POLLY_PIPELINE_RELAYREMARKS_H

#include "llvm/IR/PassManager.h"

namespace polly {

/// Before LTO, note whether the host wants Polly's remarks. During LTO in the
/// same process, print them if the host no longer listens.
struct RelayRemarksPass : llvm::PassInfoMixin<RelayRemarksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace polly

#endif // POLLY_PIPELINE_RELAYREMARKS_H
