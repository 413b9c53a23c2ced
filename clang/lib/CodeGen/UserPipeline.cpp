//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "UserPipeline.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/PipelineFile.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

static cl::opt<std::string>
    PipelinePath("pass-pipeline-file", cl::Hidden,
                 cl::desc("Replace clang's optimization pipeline"));

static cl::opt<bool>
    PrintPipelineFile("print-pass-pipeline-file", cl::Hidden,
                      cl::desc("Print clang's optimization pipeline"));

bool clang::addUserPipeline(CompilerInstance &CI, PassBuilder &PB,
                            ModulePassManager &MPM) {
  if (!PipelinePath.getNumOccurrences())
    return false;

  // Some function passes take for granted that the default pipelines have run
  // it.
  if (!PrintPipelineFile)
    cantFail(PB.parsePassPipeline(MPM, "require<profile-summary>"));
  if (Error E =
          loadPipelineFile(PB, MPM, PipelinePath, CI.getVirtualFileSystem())) {
    DiagnosticsEngine &Diags = CI.getDiagnostics();
    Diags.Report(Diags.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
        << toString(std::move(E));
    MPM = ModulePassManager();
  }
  const CodeGenOptions &Options = CI.getCodeGenOpts();
  if (Options.PrepareForLTO || Options.PrepareForThinLTO)
    cantFail(PB.parsePassPipeline(
        MPM, "polly-record-options,canonicalize-aliases,name-anon-globals"));
  return true;
}

void clang::printPipelineIfAsked(ModulePassManager &MPM,
                                 PassInstrumentationCallbacks &PIC) {
  if (PrintPipelineFile)
    printPipelineFile(MPM, PIC, outs());
}
