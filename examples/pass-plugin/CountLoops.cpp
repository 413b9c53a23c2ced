//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pass plug-in that prints how many loops each function has.
//
//   clang -O1 -fpass-plugin=build/CountLoops.so -c file.c
//   opt -load-pass-plugin=build/CountLoops.so -passes=count-loops file.ll
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

namespace {
struct CountLoops : PassInfoMixin<CountLoops> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    const LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
    errs() << F.getName() << ": " << Loops.getLoopsInPreorder().size()
           << " loops\n";
    return PreservedAnalyses::all();
  }
};
} // namespace

static void registerPass(PassBuilder &PB) {
  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(createModuleToFunctionPassAdaptor(CountLoops()));
      });
  PB.registerPipelineParsingCallback(
      [](StringRef Name, FunctionPassManager &Passes, auto) {
        if (Name != "count-loops")
          return false;
        Passes.addPass(CountLoops());
        return true;
      });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "CountLoops", "1", registerPass};
}
