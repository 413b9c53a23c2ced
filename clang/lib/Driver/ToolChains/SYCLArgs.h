//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What `-fsycl` and the FPGA options add to each stage of the driver.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_SYCLARGS_H
#define LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_SYCLARGS_H

#include "clang/Driver/Types.h"
#include "llvm/Option/ArgList.h"

namespace clang::driver {

class Driver;
class JobAction;
class ToolChain;

namespace sycl {

/// Diagnoses the SYCL and FPGA options in \p Args, and appends the options that
/// they stand for.
void expandArgs(const Driver &D, llvm::opt::InputArgList &Args);

/// What the back end of a device compilation writes.
types::ID getDeviceOutputType(const Driver &D, const llvm::opt::ArgList &Args);

/// Adds the arguments of a host or device `-cc1` job.
void addCompileArgs(const ToolChain &TC, const JobAction &JA,
                    const llvm::opt::ArgList &Args,
                    llvm::opt::ArgStringList &CmdArgs);

/// Adds the arguments of clang-linker-wrapper.
void addLinkArgs(const Driver &D, const llvm::opt::ArgList &Args,
                 llvm::opt::ArgStringList &CmdArgs);

/// Returns the default -cuid= under -fsycl. Upstream's changes with flags that
/// ccache adds, and is the same for two folders' files of the same name.
std::optional<std::string> getUnitID(const Driver &D, llvm::StringRef Input,
                                     const llvm::opt::ArgList &Args);

} // namespace sycl
} // namespace clang::driver

#endif // LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_SYCLARGS_H
