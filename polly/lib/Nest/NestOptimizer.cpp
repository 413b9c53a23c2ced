//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Polly's default optimiser.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/NestOptimizer.h"
#include "polly/Nest/Candidates.h"
#include "polly/Nest/ModelBuilder.h"
#include "polly/Nest/Options.h"
#include "polly/Nest/Planner.h"
#include "polly/Nest/Versioning.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/DebugCounter.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/DeadStoreElimination.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

using namespace llvm;
using namespace polly;
using namespace polly::nest;

#define DEBUG_TYPE "polly"

STATISTIC(NumNests, "Number of loop nests given a faster version");
DEBUG_COUNTER(NestCounter, "polly-nest", "Controls which nests are changed");

/// The operations that one nest may take, and how many such budgets a function
/// has.
static constexpr unsigned long DefaultBudget = 1100000, NestsPerFunction = 3;

/// The instructions that a frugal pass may add for each doubling of a typical
/// nest's speed. Nests of which only one runs in a call share them.
static constexpr double FrugalAllowance = 250;

static std::string describe(const Nest &N, const Plan &P) {
  SmallVector<std::string, 4> Changes, Tests = {"the nest is large enough"};
  P.forEach([&](const Plan &Node) {
    if (!Node.Note.empty() && !is_contained(Changes, Node.Note))
      Changes.push_back(Node.Note);
  });
  if (!N.Test.Disjoint.empty())
    Tests.push_back("its arrays do not overlap");
  if (N.Test.HasSideExits)
    Tests.push_back("no check in it would fail");
  if (!N.Test.Known.empty())
    Tests.push_back("its indices stay in range");
  return join(Changes, "; ") + " (tested at run time: " + join(Tests, ", ") +
         ")";
}

/// How many nests the function chooses among, when it chooses \p L: those from
/// which control cannot get to it, nor from it to them.
static unsigned countAlternatives(const Loop &L, const LoopInfo &LI) {
  const BasicBlock *Header = L.getHeader();
  df_iterator_default_set<const BasicBlock *> Before, After;
  for ([[maybe_unused]] auto *BB : inverse_depth_first_ext(Header, Before))
    ;
  for ([[maybe_unused]] auto *BB : depth_first_ext(Header, After))
    ;
  return 1 + count_if(LI, [&](const Loop *Other) {
           return !Other->isInnermost() &&
                  !Before.contains(Other->getHeader()) &&
                  !After.contains(Other->getHeader());
         });
}

/// Instruction selection turns `*p = c ? x : *p` into a store under a mask,
/// even where that takes ten times as long. It leaves a volatile store alone.
static void keepBlends(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store && isa<SelectInst>(Store->getValueOperand()) &&
        Store->getValueOperand()->getType()->isVectorTy())
      Store->setVolatile(true);
}

namespace {

class FunctionOptimizer {
public:
  FunctionOptimizer(Function &F, FunctionAnalysisManager &AM, bool IsFrugal)
      : F(F), AM(AM), IsFrugal(IsFrugal), LI(AM.getResult<LoopAnalysis>(F)),
        Remarks(&F, nullptr) {}

  /// Returns the functions that it has added.
  SmallVector<Function *, 4> run() {
    for (Loop *L : reverse(LI))
      visit(*L);
    return Added;
  }

private:
  void visit(Loop &L);
  bool optimize(Nest &N, const NestOptions &Options, bool &IsModelled);

  Function &F;
  FunctionAnalysisManager &AM;
  bool IsFrugal;
  LoopInfo &LI;
  OptimizationRemarkEmitter Remarks;
  SmallVector<Function *, 4> Added;
  unsigned long Spent = 0;
};

} // namespace

bool FunctionOptimizer::optimize(Nest &N, const NestOptions &Options,
                                 bool &IsModelled) {
  Loop &L = N.Root;
  if (!isCandidate(N, LI, AM.getResult<TargetLibraryAnalysis>(F)))
    return false;
  // Once the function's budget is gone, its other nests cost next to nothing.
  N.Solve.charge(L.getNumBlocks());
  if (N.Solve.exhausted())
    return false;
  DominatorTree &DT = AM.getResult<DominatorTreeAnalysis>(F);
  Machine M(F, AM.getResult<TargetIRAnalysis>(F), Options, IsFrugal);
  if (M.VectorBytes < 16)
    return N.reject(nullptr, "the target has no vectors");
  if (!buildModel(N, LI, DT, AM.getResult<AAManager>(F)))
    return false;
  if (N.Body.size() > MaxStatements)
    return N.reject(nullptr, "it is too large");
  normalize(N);

  if (!keepsRounding(N, M))
    return false;
  Planner Search(N, M, Options.Parallel);
  SmallVector<Version, 2> Versions = Search.run(
      IsFrugal ? FrugalAllowance / countAlternatives(L, LI) : HUGE_VAL);
  IsModelled = !N.Solve.exhausted();
  if (Versions.empty() || N.Solve.exhausted())
    return false;
  if (!DebugCounter::shouldExecute(NestCounter))
    return N.reject(nullptr, "the debug counter polly-nest excludes it");
  SmallVector<Function *, 4> New =
      addVersions(N, Versions, M, Options.Threads, LI, DT);
  if (New.empty())
    return false;
  append_range(Added, New);
  ++NumNests;
  Remarks.emit([&] {
    return OptimizationRemark(DEBUG_TYPE, "Optimized", locationOf(L),
                              L.getHeader())
           << describe(N, *Versions[0].Loops);
  });
  return true;
}

/// Takes the largest nests that can be modelled.
void FunctionOptimizer::visit(Loop &L) {
  if (L.isInnermost() || findOptionMDForLoop(&L, DisableLoopProperty))
    return;
  NestOptions Options = getNestOptions(F);
  bool IsModelled = false;
  {
    unsigned long Budget = Options.Budget ? Options.Budget : DefaultBudget;
    unsigned long Limit = Budget * std::min(NestsPerFunction, ~0UL / Budget);
    Nest N(L, std::min(Budget, Limit - std::min(Spent, Limit)));
    bool IsOptimized = optimize(N, Options, IsModelled);
    Spent += N.Solve.spent();
    if (IsOptimized)
      return;
    Remarks.emit([&] {
      bool IsSpent = N.Solve.exhausted();
      DebugLoc Loc = N.Culprit && !IsSpent
                         ? inUserCode(N.Culprit->getDebugLoc())
                         : DebugLoc();
      return OptimizationRemarkMissed(
                 DEBUG_TYPE, IsSpent ? "OutOfBudget" : "NotOptimized",
                 Loc && Loc.getLine() ? Loc : locationOf(L), L.getHeader())
             << "loop nest left alone: "
             << (IsSpent ? "analysing it takes more than the compile budget; "
                           "-fpolly=budget=N raises that"
                         : N.Reason);
    });
  }
  if (!IsModelled)
    for (Loop *Inner : L)
      visit(*Inner);
}

void NestOptimizerPass::printPipeline(raw_ostream &OS,
                                      function_ref<StringRef(StringRef)> Map) {
  OS << Map(name()) << (IsFrugal ? "<frugal>" : "");
}

PreservedAnalyses NestOptimizerPass::run(Module &M, ModuleAnalysisManager &AM) {
  FunctionAnalysisManager &FAM =
      AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SmallVector<Function *, 4> Added;
  for (Function &F : M) {
    // A nest has at least a header, an inner loop, a latch and an entry.
    if (!isEligible(F) || !hasNItemsOrMore(F, 4))
      continue;
    SmallVector<Function *, 4> New = FunctionOptimizer(F, FAM, IsFrugal).run();
    if (!New.empty())
      FAM.invalidate(F, PreservedAnalyses::none());
    append_range(Added, New);
  }
  if (Added.empty())
    return PreservedAnalyses::all();

  // The new functions have missed the simplification pipeline.
  FunctionPassManager Tidy;
  Tidy.addPass(PromotePass());
  Tidy.addPass(EarlyCSEPass(true));
  Tidy.addPass(InstCombinePass());
  Tidy.addPass(SimplifyCFGPass());
  Tidy.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), true));
  Tidy.addPass(GVNPass());
  Tidy.addPass(DSEPass());
  for (Function *F : Added) {
    Tidy.run(*F, FAM);
    Machine Target(*F, FAM.getResult<TargetIRAnalysis>(*F), {}, IsFrugal);
    if (Target.HasMasks && !Target.HasFreeMasks) {
      keepBlends(*F);
      FAM.invalidate(*F, PreservedAnalyses::none());
    }
  }

  // What is known of the other functions still holds.
  PreservedAnalyses Kept;
  Kept.preserve<FunctionAnalysisManagerModuleProxy>();
  Kept.preserveSet<AllAnalysesOn<Function>>();
  return Kept;
}
