//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Marks on loops can steer other passes, so they are added late and only where
// needed: a program built wholly without Polly carries function attributes
// alone, and compiles to the same code as with stock LLVM.
//
//===----------------------------------------------------------------------===//

#include "polly/Pipeline/Switches.h"
#include "polly/Nest/Options.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace polly;

/// Present if Polly is off for a function only because of its file's flags.
/// Loops that are later inlined into it from other files are not affected.
static constexpr StringLiteral FromFileAttribute = "polly-off-for-file";

static void disableNest(Loop &Outermost) {
  LLVMContext &Context = Outermost.getHeader()->getContext();
  MDNode *Mark =
      MDNode::get(Context, MDString::get(Context, DisableLoopProperty));
  for (Loop *L : Outermost.getLoopsInPreorder())
    L->setLoopID(makePostTransformationMetadata(Context, L->getLoopID(),
                                                {DisableLoopProperty}, {Mark}));
}

PreservedAnalyses RecordOptionsPass::run(Module &M, ModuleAnalysisManager &) {
  const std::string List = getOptionList();
  for (Function &F : M) {
    if (F.isDeclaration() || isSwitchedOff(F))
      continue;
    if (Off || !isEnabled()) {
      F.addFnAttr(SwitchAttribute, "false");
      F.addFnAttr(FromFileAttribute);
    } else if (!List.empty() && !F.hasFnAttribute(OptionsAttribute)) {
      F.addFnAttr(OptionsAttribute, List);
    }
  }
  return PreservedAnalyses::all();
}

void RecordOptionsPass::printPipeline(raw_ostream &OS,
                                      function_ref<StringRef(StringRef)> Map) {
  OS << Map(name()) << (Off ? "<off>" : "");
}

PreservedAnalyses MarkDisabledLoopsPass::run(Module &M,
                                             ModuleAnalysisManager &) {
  if (all_of(M,
             [](Function &F) { return F.isDeclaration() || isSwitchedOff(F); }))
    return PreservedAnalyses::all();

  for (Function &F : M) {
    if (F.isDeclaration() || !isSwitchedOff(F))
      continue;
    DominatorTree Dominators(F);
    LoopInfo Loops(Dominators);
    for (Loop *L : Loops)
      disableNest(*L);
    if (F.hasFnAttribute(FromFileAttribute)) {
      F.removeFnAttr(FromFileAttribute);
      F.removeFnAttr(SwitchAttribute);
    }
  }
  return PreservedAnalyses::all();
}

static bool callsAnotherFile(const BasicBlock *BB) {
  return any_of(*BB, [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee && Callee->isDeclaration() && !Callee->isIntrinsic();
  });
}

PreservedAnalyses MarkFinishedLoopsPass::run(Function &F,
                                             FunctionAnalysisManager &FAM) {
  for (Loop *L : FAM.getResult<LoopAnalysis>(F))
    if (none_of(L->blocks(), callsAnotherFile))
      disableNest(*L);
  return PreservedAnalyses::all();
}
