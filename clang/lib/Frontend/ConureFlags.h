//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// -fpolly and -fpass-pipeline= for -cc1.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_FRONTEND_CONUREFLAGS_H
#define LLVM_CLANG_LIB_FRONTEND_CONUREFLAGS_H

#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"

namespace clang {

/// Turn the flags into the LLVM options that every other host uses. They go
/// first, so that -mllvm has the last word.
inline void parseOptimizerFlags(CompilerInvocation &Invocation,
                                const llvm::opt::ArgList &Args) {
  using namespace options;
  std::vector<std::string> Options;
  for (const std::string &List : Args.getAllArgValues(OPT_fpolly_EQ))
    Options.push_back("-polly-options=" + List);
  if (const llvm::opt::Arg *File = Args.getLastArg(OPT_fpass_pipeline_EQ)) {
    Options.push_back(std::string("-pass-pipeline-file=") + File->getValue());
    Invocation.getDependencyOutputOpts().ExtraDeps.emplace_back(
        File->getValue(), EDK_DepFileEntry);
  }
  if (Args.hasArg(OPT_fprint_pass_pipeline))
    Options.emplace_back("-print-pass-pipeline-file");

  std::vector<std::string> &LLVMArgs = Invocation.getFrontendOpts().LLVMArgs;
  LLVMArgs.insert(LLVMArgs.begin(), Options.begin(), Options.end());
  // Last, so that it beats a -mllvm -polly among a project's old flags.
  if (!Args.hasFlag(OPT_fpolly, OPT_fpolly_EQ, OPT_fno_polly, true))
    LLVMArgs.emplace_back("-polly=false");
}

} // namespace clang

#endif // LLVM_CLANG_LIB_FRONTEND_CONUREFLAGS_H
