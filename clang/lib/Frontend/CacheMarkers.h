//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A compiler cache knows a compilation by its flags and its preprocessed text.
// So that text ends in hashes of whatever else decides the object.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_FRONTEND_CACHEMARKERS_H
#define LLVM_CLANG_LIB_FRONTEND_CACHEMARKERS_H

#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

namespace clang {

inline void printPipelineMarker(CompilerInstance &CI, raw_ostream &OS) {
  for (StringRef Path : CI.getFrontendOpts().LLVMArgs) {
    if (!Path.consume_front("-pass-pipeline-file="))
      continue;
    // The compilation itself reports a file that cannot be read.
    auto File = CI.getVirtualFileSystem().getBufferForFile(Path);
    if (!File)
      continue;
    // From line markers, ccache learns which files to watch.
    if (CI.getPreprocessorOutputOpts().ShowLineMarkers)
      (OS << "# 1 \"").write_escaped(Path) << "\"\n";
    OS << "/* pass pipeline " << llvm::xxh3_64bits((*File)->getBuffer())
       << " */\n";
  }
}

/// The text is the host's, and lacks the lines that only a device compiles.
inline void printSourcesMarker(const SourceManager &SM, raw_ostream &OS) {
  uint64_t Sum = 0;
  for (const auto &File : make_range(SM.fileinfo_begin(), SM.fileinfo_end()))
    if (std::optional<StringRef> Text = File.second->getBufferDataIfLoaded())
      Sum += llvm::xxh3_64bits(*Text);
  OS << "/* sources for offloading " << Sum << " */\n";
}

inline void printCacheMarkers(CompilerInstance &CI, raw_ostream &OS) {
  if (!CI.getPreprocessorOutputOpts().ShowCPP)
    return;
  printPipelineMarker(CI, OS);
  const LangOptions &Language = CI.getLangOpts();
  if (Language.SYCLIsHost || !Language.OMPTargetTriples.empty())
    printSourcesMarker(CI.getSourceManager(), OS);
}

} // namespace clang

#endif // LLVM_CLANG_LIB_FRONTEND_CACHEMARKERS_H
