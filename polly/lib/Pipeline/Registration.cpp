//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Derives from the pass list all that a PassBuilder must know about a pass.
//
//===----------------------------------------------------------------------===//

#include "polly/Pipeline/PassList.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/Conure.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace polly;

bool polly::accepted(Expected<bool> Parsed) {
  if (Parsed)
    return *Parsed;
  // One name is tried many times.
  static thread_local std::string Last;
  std::string Message = toString(Parsed.takeError());
  if (std::exchange(Last, Message) != Message)
    errs() << Message << '\n';
  return false;
}

template <typename ManagerT>
static void registerParser(PassBuilder &PB, ArrayRef<PassEntry> Passes) {
  PB.registerPipelineParsingCallback(
      [Passes](StringRef Text, ManagerT &PM,
               ArrayRef<PassBuilder::PipelineElement> Inner) {
        for (const PassEntry &Entry : Passes) {
          const auto *Add = std::get_if<PassEntry::Adder<ManagerT>>(&Entry.Add);
          if (!Add || !Inner.empty() ||
              !PassBuilder::checkParametrizedPassName(Text, Entry.Name))
            continue;
          StringRef Params = Text.substr(Entry.Name.size() + 1);
          if (Error E = (*Add)(PM, Params.drop_back(!Params.empty())))
            return accepted(
                createStringError(Entry.Name + ": " + toString(std::move(E))));
          return true;
        }
        return false;
      });
}

static bool isBroken(const Any &IR) {
  if (const auto *M = any_cast<const Module *>(&IR))
    return verifyModule(**M, &errs());
  if (const auto *F = any_cast<const Function *>(&IR))
    return verifyFunction(**F, &errs());
  if (const auto *L = any_cast<const Loop *>(&IR))
    return verifyFunction(*(*L)->getHeader()->getParent(), &errs());
  return any_of(*any_cast<const LazyCallGraph::SCC *>(IR),
                [](const LazyCallGraph::Node &N) {
                  return verifyFunction(N.getFunction(), &errs());
                });
}

void polly::registerPassList(PassBuilder &PB, ArrayRef<PassEntry> Passes) {
  registerParser<ModulePassManager>(PB, Passes);
  registerParser<CGSCCPassManager>(PB, Passes);
  registerParser<FunctionPassManager>(PB, Passes);
  registerParser<LoopPassManager>(PB, Passes);

  PassInstrumentationCallbacks *PIC = PB.getPassInstrumentationCallbacks();
  if (!PIC)
    return;
  for (const PassEntry &Entry : Passes)
    PIC->addClassToPassName(Entry.ClassName, Entry.Name);

  // A variable reaches every host, however a test comes to run it.
  if (!sys::Process::GetEnv("CONURE_VERIFY_PASSES"))
    return;
  PIC->registerAfterPassCallback(
      [Passes](StringRef Class, const Any &IR, const PreservedAnalyses &) {
        for (const PassEntry &Entry : Passes)
          if (Entry.ClassName == Class && isBroken(IR))
            reportFatalInternalError("broken IR after " + Entry.Name);
      });
}

void conure::printPasses(raw_ostream &OS) {
  const StringRef Kinds[] = {"Module", "CGSCC", "Function", "Loop"};
  for (auto [Index, Kind] : enumerate(Kinds)) {
    OS << Kind << " passes from Conure:\n";
    for (const PassEntry &Entry : getPassList())
      if (Entry.Add.index() == Index)
        OS << formatv("  {0,-28} {1}\n", Entry.Name, Entry.Description);
  }
}
