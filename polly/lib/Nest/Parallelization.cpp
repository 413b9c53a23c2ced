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
static constexpr double MinParallelCycles = 200000;

/// Marks the outermost loops and tiles of \p P whose steps are independent.
const Plan &Planner::parallelize(const Plan &P, unsigned Depth) {
  // Each thread has its own errno. Only a square root's is passed back.
  if (P.Kind == Plan::Leaf ||
      (P.Blocked && P.Blocked->Kernels[0].Column != Symbol::None) ||
      !all_of(N.ErrnoCalls, [](CallInst *C) { return isSquareRoot(*C); }))
    return P;
  auto At = [&](const Statement *S) -> Polynomial {
    return P.Kind == Plan::Loop ? P.Counter : P.coordinateOf(S);
  };
  auto IsLocal = [&](const Dependence *D) {
    return N.Solve.implies(D->Pairs & N.Test.Known,
                           equal(At(D->Source), At(D->Sink).primed()));
  };
  // A scalar that the threads shared would have to be in memory.
  auto IsPrivate = [&](const Statement *S) {
    return !S->Target->isScalar() || S->Target->Arr->Private.size() > Depth;
  };
  const Statement *Main = heaviest(Costs, P.Body);
  Plan Copy = P;
  // The tall tiles of a blocked nest are too few, and a thread that took some
  // of their rows would pack each panel again.
  const Plan *Block = nullptr;
  P.forEach([&](const Plan &Node) { Block = Node.Blocked ? &Node : Block; });
  bool IsTall = P.Kind == Plan::Tile && Block &&
                P.Children[0] == Block->Blocked->DepthTile && P.Granule;
  bool CanShare = P.Kind != Plan::Sequence && !P.isInnermost() && !IsTall &&
                  all_of(P.Body, IsPrivate);
  bool IsIndependent = CanShare && all_of(Deps.among(P.Body, Depth), IsLocal) &&
                       none_of(P.Body, [&](const Statement *S) {
                         return S->Target->isScalar() &&
                                !(S->Target->Counters & countersOf(At(S)));
                       });
  // No dependence runs backwards along a tile or along the tiles in it.
  Copy.IsPipelined = CanShare && !IsIndependent && P.CanTrail;
  if (IsIndependent || Copy.IsPipelined) {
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
  if (P.isLockStep() || P.Blocked)
    return P;
  bool Descends = P.Kind == Plan::Loop && Main->Loops[Depth] == P.Counter;
  for (const Plan *&Child : Copy.Children)
    Child = &parallelize(*Child, Depth + Descends);
  return Copy.Children == P.Children ? P : Make.add(std::move(Copy));
}

} // namespace polly::nest
