//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver's part in -fpolly and -fpass-pipeline=.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_DRIVER_CONUREFLAGS_H
#define LLVM_CLANG_LIB_DRIVER_CONUREFLAGS_H

#include "llvm/Option/ArgList.h"

namespace clang::driver {
class Driver;
class JobAction;
class ToolChain;

/// Check the -fpolly= lists and answer "help". Returns whether to go on.
bool checkPollyFlags(const Driver &D, const llvm::opt::ArgList &Args);

void addOptimizerFlags(const JobAction &JA, const llvm::opt::ArgList &Args,
                       llvm::opt::ArgStringList &CC1Args);

/// Pass the option lists to LTO, and link the OpenMP runtime if they need it.
void addPollyLinkerFlags(const ToolChain &TC, const llvm::opt::ArgList &Args,
                         llvm::opt::ArgStringList &LinkerArgs);

} // namespace clang::driver

#endif // LLVM_CLANG_LIB_DRIVER_CONUREFLAGS_H
