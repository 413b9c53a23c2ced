//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The back end's part in -fpass-pipeline= and -fprint-pass-pipeline.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_USERPIPELINE_H
#define LLVM_CLANG_LIB_CODEGEN_USERPIPELINE_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace clang {
class CompilerInstance;

/// Add the user's pipeline to \p MPM, or report what is wrong with it. Returns
/// false if the user gave none.
bool addUserPipeline(CompilerInstance &CI, llvm::PassBuilder &PB,
                     llvm::ModulePassManager &MPM);

void printPipelineIfAsked(llvm::ModulePassManager &MPM,
                          llvm::PassInstrumentationCallbacks &PIC);

} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_USERPIPELINE_H
