//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where Conure's passes go in LLVM's default pipelines. Each stage is written
// as a pipeline file.
//
//===----------------------------------------------------------------------===//

#include "polly/Pipeline/PassList.h"
#include "polly/RegisterPasses.h"
#include "llvm/Passes/Conure.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/PipelineFile.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/IPO/OffloadArrays.h"

using namespace llvm;
using Phase = ThinOrFullLTOPhase;

static cl::opt<bool>
    AddPasses("conure-passes", cl::Hidden, cl::init(true),
              cl::desc("Add Conure's passes to the default pipelines"));

namespace {

enum class Point {
  /// Before any other pass. It is not reached at link time, and its phase is
  /// always None.
  Start,
  /// Before the inliner, in every phase.
  BeforeInliner,
  /// Before loops are vectorized and unrolled, in every phase.
  BeforeVectorizer,
};

struct Stage {
  Point Where;
  bool (*When)(OptimizationLevel, Phase);
  StringLiteral Pipeline;
};

} // namespace

static bool isO2OrO3(OptimizationLevel Level, Phase = Phase::None) {
  return Level == OptimizationLevel::O2 || Level == OptimizationLevel::O3;
}

static bool isPreLink(Phase P) {
  return P == Phase::ThinLTOPreLink || P == Phase::FullLTOPreLink;
}

static constexpr Stage Stages[] = {
    {Point::Start, isO2OrO3, "openmp-summarize-kernels,openmp-prune-attach"},
    // Not at link time, so that -fno-openmp-transfer-opt holds for each file.
    {Point::BeforeVectorizer,
     [](OptimizationLevel L, Phase P) {
       return isO2OrO3(L) && (P == Phase::None || isPreLink(P));
     },
     "openmp-defer-transfers"},

    {Point::BeforeInliner,
     [](OptimizationLevel L, Phase P) { return isPreLink(P) && isO2OrO3(L); },
     "polly-record-options"},
    {Point::BeforeInliner,
     [](OptimizationLevel L, Phase P) {
       return isPreLink(P) && !isO2OrO3(L) && L != OptimizationLevel::O0;
     },
     "polly-record-options<off>"},
    {Point::BeforeInliner, isO2OrO3, "polly-mark-disabled"},
    {Point::BeforeInliner,
     [](OptimizationLevel L, Phase P) {
       return isO2OrO3(L) && P != Phase::None;
     },
     "polly-relay-remarks"},

    {Point::BeforeVectorizer,
     [](OptimizationLevel L, Phase P) {
       return L == OptimizationLevel::O2 && P != Phase::ThinLTOPreLink;
     },
     "polly-nest<frugal>"},
    {Point::BeforeVectorizer,
     [](OptimizationLevel L, Phase P) {
       return L == OptimizationLevel::O3 && P != Phase::ThinLTOPreLink;
     },
     "polly-nest"},
    {Point::BeforeVectorizer,
     [](OptimizationLevel L, Phase P) {
       return L != OptimizationLevel::O0 && P != Phase::ThinLTOPreLink;
     },
     "sycl-work-item-loops"},
    {Point::BeforeVectorizer,
     [](OptimizationLevel L, Phase P) {
       return isO2OrO3(L) && P == Phase::FullLTOPreLink;
     },
     R"(# Full LTO vectorizes each file before the link, so its nests are
        # optimized now. Only those that call another file get a second look.
        function(polly-mark-finished))"},
};

static void addStages(PassBuilder &PB, ModulePassManager &MPM, Point Where,
                      OptimizationLevel Level, Phase P) {
  for (const Stage &S : Stages)
    if (AddPasses && S.Where == Where && S.When(Level, P))
      if (Error E = parsePipelineFile(PB, MPM, {S.Pipeline, "<built-in>"}))
        reportFatalInternalError(std::move(E));
}

void conure::addFullLTOPasses(PassBuilder &PB, ModulePassManager &MPM,
                              OptimizationLevel Level) {
  addStages(PB, MPM, Point::BeforeVectorizer, Level, Phase::FullLTOPostLink);
}

void conure::registerPasses(PassBuilder &PB) {
  polly::registerPollyPasses(PB);
  polly::registerPassList(PB, polly::getPassList());
  PB.registerAnalysisRegistrationCallback([](FunctionAnalysisManager &FAM) {
    FAM.registerPass([] { return OffloadArrayAnalysis(); });
  });

  PB.registerPipelineStartEPCallback(
      [&PB](ModulePassManager &MPM, OptimizationLevel Level) {
        addStages(PB, MPM, Point::Start, Level, Phase::None);
      });
  PB.registerPipelineEarlySimplificationEPCallback(
      [&PB](ModulePassManager &MPM, OptimizationLevel Level, Phase P) {
        addStages(PB, MPM, Point::BeforeInliner, Level, P);
      });
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [&PB](ModulePassManager &MPM, OptimizationLevel Level) {
        addStages(PB, MPM, Point::BeforeInliner, Level, Phase::FullLTOPostLink);
      });
  PB.registerOptimizerEarlyEPCallback(
      [&PB](ModulePassManager &MPM, OptimizationLevel Level, Phase P) {
        addStages(PB, MPM, Point::BeforeVectorizer, Level, P);
      });
}
