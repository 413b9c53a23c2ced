//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Pass pipelines as people write them in files: the text of opt's -passes,
// with comments and white space.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PASSES_PIPELINEFILE_H
#define LLVM_PASSES_PIPELINEFILE_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm {
class PassBuilder;
class PassInstrumentationCallbacks;

namespace vfs {
class FileSystem;
} // namespace vfs

/// Add the passes in \p File to \p MPM. An error starts with FILE:LINE.
Error parsePipelineFile(PassBuilder &PB, ModulePassManager &MPM,
                        MemoryBufferRef File);

/// Read the file at \p Path and add its passes to \p MPM.
Error loadPipelineFile(PassBuilder &PB, ModulePassManager &MPM, StringRef Path,
                       vfs::FileSystem &FS);

/// Print \p MPM as a pipeline file, with one pass on each line.
void printPipelineFile(ModulePassManager &MPM,
                       PassInstrumentationCallbacks &PIC, raw_ostream &OS);

} // namespace llvm

#endif // LLVM_PASSES_PIPELINEFILE_H
