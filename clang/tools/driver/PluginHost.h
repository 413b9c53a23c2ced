//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The packaged clang is linked statically, and a plug-in needs LLVM's shared
// libraries. So a job that loads one is handed to a clang that uses those.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_TOOLS_DRIVER_PLUGINHOST_H
#define LLVM_CLANG_TOOLS_DRIVER_PLUGINHOST_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

namespace clang {

inline bool needsSharedLibraries(llvm::StringRef Arg) {
  // The static analyzer may ask for Z3.
  return Arg == "-analyze" || Arg == "-load" || Arg.starts_with("-load=") ||
         Arg.starts_with("-fpass-plugin=");
}

/// If the -cc1 job \p Args is one for the plug-in host, and this toolchain has
/// one, run it there and return its exit status.
inline std::optional<int> runInPluginHost(llvm::ArrayRef<const char *> Args) {
  using namespace llvm;
  if (none_of(Args, needsSharedLibraries))
    return std::nullopt;
  static char InThisProgram;
  const std::string Self = sys::fs::getMainExecutable(Args[0], &InThisProgram);
  SmallString<128> Host = sys::path::parent_path(sys::path::parent_path(Self));
  sys::path::append(Host, "libexec", "clang-plugin-host");
  if (Host == Self || !sys::fs::can_execute(Host))
    return std::nullopt;

  std::string Failure;
  const int Status = sys::ExecuteAndWait(Host, to_vector_of<StringRef>(Args),
                                         std::nullopt, {}, 0, 0, &Failure);
  if (Status >= 0)
    return Status;
  WithColor::error() << Host << ": " << Failure << '\n';
  return EXIT_FAILURE;
}

} // namespace clang

#endif // LLVM_CLANG_TOOLS_DRIVER_PLUGINHOST_H
