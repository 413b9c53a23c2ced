//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What LLVM and clang call in Conure. Polly's library defines it all, in
// polly/lib/Pipeline, because it alone can see every pass.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PASSES_CONURE_H
#define LLVM_PASSES_CONURE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"

namespace llvm {
class OptimizationLevel;
class PassBuilder;

namespace conure {

/// Make Polly's passes and ours known to \p PB, and put ours in its default
/// pipelines. Every PassBuilder does this, so that no host has to.
void registerPasses(PassBuilder &PB);

/// Add what runs before the vectorizer at a full LTO link, which has no
/// extension point for module passes there.
void addFullLTOPasses(PassBuilder &PB, ModulePassManager &MPM,
                      OptimizationLevel Level);

/// List our passes, for --print-passes.
void printPasses(raw_ostream &OS);

/// What a -fpolly= list asks of the program that reads it.
struct OptionListNeeds {
  bool Help = false;
  bool OpenMPRuntime = false;
};

/// Check a -fpolly= list, and set the Polly options that it names.
Expected<OptionListNeeds> applyOptionList(StringRef List);

void printOptionListHelp(raw_ostream &OS);

} // namespace conure
} // namespace llvm

#endif // LLVM_PASSES_CONURE_H
