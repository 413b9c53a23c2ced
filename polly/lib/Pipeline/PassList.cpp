//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every pass that Conure adds, declared once. Pipeline parsing, -print-after,
// --print-passes and verification all come from here. DefaultPipeline.cpp says
// when they run.
//
//===----------------------------------------------------------------------===//

#include "polly/Pipeline/PassList.h"
#include "polly/Nest/NestOptimizer.h"
#include "polly/Nest/Options.h"
#include "polly/Pipeline/RelayRemarks.h"
#include "polly/Pipeline/Switches.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/OffloadArrays.h"
#include "llvm/Transforms/IPO/OpenMPTransferOpt.h"
#include "llvm/Transforms/IPO/SYCLDevice.h"
#include "llvm/Transforms/IPO/SYCLWorkItemLoops.h"
#include "llvm/Transforms/Scalar/SYCLLoopFusion.h"

using namespace llvm;
using namespace polly;

static Expected<NestOptimizerPass> nestOptimizer(StringRef Params) {
  Expected<bool> IsFrugal =
      PassBuilder::parseSinglePassOption(Params, "frugal", "polly-nest");
  if (!IsFrugal)
    return IsFrugal.takeError();
  return NestOptimizerPass(*IsFrugal);
}

static Expected<RecordOptionsPass> recordOptions(StringRef Params) {
  Expected<bool> Off =
      PassBuilder::parseSinglePassOption(Params, "off", "polly-record-options");
  if (!Off)
    return Off.takeError();
  return RecordOptionsPass(*Off);
}

ArrayRef<PassEntry> polly::getPassList() {
  static const PassEntry Passes[] = {
      pass<ModulePassManager>(
          "polly-nest", "Optimize loop nests",
          [] { return isEnabled() && !usesClassicPipeline(); }, nestOptimizer),
      pass<ModulePassManager>("sycl-work-item-loops",
                              "Turn SYCL work-groups on the host into loops",
                              always, plain<SYCLWorkItemLoopsPass>),
      pass<FunctionPassManager>("print-offload-arrays",
                                "Print what each OpenMP offload call maps",
                                always, plain<OffloadArrayPrinterPass>),
      pass<ModulePassManager>("openmp-summarize-kernels",
                              "Record what each OpenMP kernel reads and writes",
                              isOpenMPTransferOptEnabled,
                              plain<OpenMPSummarizeKernelsPass>),
      pass<ModulePassManager>(
          "openmp-prune-attach",
          "Drop the attachments of pointers that are never mapped",
          isOpenMPTransferOptEnabled, plain<OpenMPPruneAttachPass>),
      pass<ModulePassManager>(
          "openmp-defer-transfers",
          "Put off OpenMP transfers until the host depends on them",
          isOpenMPTransferOptEnabled, plain<OpenMPDeferTransfersPass>),
      pass<ModulePassManager>("polly-record-options",
                              "Record a file's Polly options for LTO", always,
                              recordOptions),
      pass<ModulePassManager>(
          "polly-mark-disabled",
          "Mark the loops of functions for which Polly is off", isEnabled,
          plain<MarkDisabledLoopsPass>),
      pass<ModulePassManager>("polly-relay-remarks",
                              "Show Polly's remarks during rustc's LTO",
                              isEnabled, plain<RelayRemarksPass>),
      pass<FunctionPassManager>(
          "polly-mark-finished",
          "Mark the nests that full LTO need not look at again", isEnabled,
          plain<MarkFinishedLoopsPass>),
      pass<ModulePassManager>("sycl-prepare-kernels",
                              "Give SYCL kernels their code, and shield FPGA "
                              "requests",
                              always, plain<SYCLPrepareKernelsPass>),
      pass<ModulePassManager>("sycl-lower-library",
                              "Lower library calls in SYCL device code", always,
                              plain<SYCLLowerLibraryPass>),
      pass<FunctionPassManager>("sycl-loop-fusion",
                                "Fuse the loops that loop_fuse asks to", always,
                                plain<SYCLLoopFusionPass>),
      pass<FunctionPassManager>("sycl-unroll",
                                "Unroll the loops that a pragma asks to",
                                always, plain<SYCLUnrollPass>),
  };
  return Passes;
}
