//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Choose the loops that threads share.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Operations.h"
#include "polly/Nest/Planner.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace polly::nest {

/// The cycles of work that repay waking the threads.
static constexpr double MinParallelCycles = 60000;

/// Marks the outermost loops and tiles of \p P whose steps are independent.
const Plan &Planner::parallelize(const Plan &P, unsigned Depth) {
  // Each thread has its own errno. Only a square root's is passed back.
  if (P.Kind == Plan::Leaf || P.Kind == Plan::Block ||
      !all_of(N.ErrnoCalls, [](CallInst *C) { return isSquareRoot(*C); }))
    return P;
  auto At = [&](const Statement *S) -> Polynomial {
    return P.Kind == Plan::Loop
               ? P.Counter
               : P.Coordinates[find(P.Body, S) - P.Body.begin()];
  };
  auto IsLocal = [&](const Dependence *D) {
    return N.Solve.implies(D->Pairs & N.Test.Known,
                           equal(At(D->Source), At(D->Sink).primed()));
  };
  // A scalar that the threads shared would have to be in memory.
  auto IsPrivate = [&](const Statement *S) {
    return !S->Target->isScalar() ||
           (S->Target->Counters & countersOf(At(S))) != 0;
  };
  const Statement *Main = heaviest(Costs, P.Body);
  Plan Copy = P;
  if (P.Kind != Plan::Sequence && !P.isInnermost() &&
      !(P.Granule > 1 && P.Size > 512) && all_of(P.Body, IsPrivate) &&
      all_of(Deps.among(P.Body, Depth), IsLocal)) {
    Demand Work{Main, SmallVector<Symbol, 4>(drop_begin(Main->Loops, Depth)),
                MinParallelCycles * Costs.iterations(*Main) /
                    Costs.cycles(P, true)};
    if (!Costs.canMeet(Work))
      return P;
    Copy.IsParallel = true;
    Copy.ParallelWork = threshold(Work);
    if (M.IgnoreCost)
      Copy.ParallelWork.second = 0;
    Copy.Note += (P.Note.empty() ? "shared " + Make.name(Main->Loops[Depth])
                                 : ", shared") +
                 " among threads";
    return Make.add(std::move(Copy));
  }
  if (P.isLockStep())
    return P;
  bool Descends = P.Kind == Plan::Loop && Main->Loops[Depth] == P.Counter;
  for (const Plan *&Child : Copy.Children)
    Child = &parallelize(*Child, Depth + Descends);
  return Copy.Children == P.Children ? P : Make.add(std::move(Copy));
}

} // namespace polly::nest
