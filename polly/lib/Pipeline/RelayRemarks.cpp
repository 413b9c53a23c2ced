//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polly/Pipeline/RelayRemarks.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include <atomic>

using namespace llvm;
using namespace polly;

static constexpr StringLiteral Polly = "polly";

namespace {

/// Prints Polly's remarks as rustc would, and leaves the rest to the host.
struct Relay : DiagnosticHandler {
  std::unique_ptr<DiagnosticHandler> Host;

  explicit Relay(std::unique_ptr<DiagnosticHandler> Host)
      : Host(std::move(Host)) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    const auto *Remark = dyn_cast<DiagnosticInfoIROptimization>(&Info);
    if (!Remark || Remark->getPassName() != Polly)
      return Host->handleDiagnostics(Info);
    // One write, because other threads are printing too.
    errs() << "note: " + Remark->getLocationStr() + " polly (" +
                  (Remark->isPassed() ? "success" : "missed") +
                  "): " + Remark->getMsg() + "\n";
    return true;
  }

  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return Host->isAnalysisRemarkEnabled(Pass);
  }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return Pass == Polly || Host->isMissedOptRemarkEnabled(Pass);
  }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return Pass == Polly || Host->isPassedOptRemarkEnabled(Pass);
  }
  bool isAnyRemarkEnabled() const override { return true; }
};

} // namespace

PreservedAnalyses RelayRemarksPass::run(Module &M, ModuleAnalysisManager &) {
  static std::atomic<bool> Wanted = false;
  LLVMContext &Context = M.getContext();
  if (Context.getDiagHandlerPtr()->isAnyRemarkEnabled(Polly))
    Wanted = true;
  else if (Wanted)
    Context.setDiagnosticHandler(
        std::make_unique<Relay>(Context.getDiagnosticHandler()));
  return PreservedAnalyses::all();
}
