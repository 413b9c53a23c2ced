//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Choose the order in which a nest runs.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Planner.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>

using namespace llvm;

static cl::opt<bool>
    PrintPlans("polly-nest-print", cl::Hidden,
               cl::desc("Print each nest's statements, offers and plan"));

namespace polly::nest {

/// The least predicted gain for which one loop, and a whole nest, is changed.
static constexpr double MinLoopGain = 1.1, MinNestGain = 1.3;
/// A nest that takes fewer cycles would notice the call and the guard.
static constexpr double MinCycles = 3000;

/// The fewest trips for which an innermost loop gains from losing its checks.
static constexpr double ShortestLoop = 3;

/// The chores that cost nothing in a loop that waits on itself.
static constexpr double IdleSlots = 2;

const Statement *heaviest(CostModel &Costs, const Statements &Body) {
  return *max_element(Body, [&](const Statement *L, const Statement *R) {
    return Costs.iterations(*L) < Costs.iterations(*R);
  });
}

const Plan &Planner::vectorized(const Plan &Loop) {
  Symbol X = Loop.Counter;
  CounterSet Placed = outerLoops(*Loop.Body[0], MaxCounters) & ~setOf(X);
  Plan Vector = Loop;
  Vector.Lanes = Costs.lanes(Loop.Body);
  Vector.Vectors = codeSize(Loop.Body) <= 12 && M.VectorBytes < 64 ? 2 : 1;
  bool IsSimple = all_of(Loop.Body, [&](const Statement *S) {
    return S->Target->uses(X) && all_of(S->accesses(), [&](const Access *A) {
             return !A->uses(X) || A->isContiguous(X);
           });
  });
  if (!IsSimple || Vector.Lanes < 2 || !isUniform(N, Loop.Body, X, Placed) ||
      !Deps.isLegal(Vector, Placed) ||
      (!M.IgnoreCost &&
       Costs.cycles(Vector, true) > 1.5 * Costs.cycles(Loop, true)))
    return Loop;
  return Make.add(std::move(Vector));
}

const Plan &Planner::unchanged(const Statements &Body, CounterSet Placed) {
  return Make.original(Body, Placed, [&](const Plan &Loop) -> const Plan & {
    return vectorized(Loop);
  });
}

void Planner::offerDistribution(const Statements &Body, unsigned Depth,
                                Offers &Out) {
  std::vector<Statements> Parts = Deps.components(Body, Depth);
  if (Parts.size() < 2)
    return;
  // Parts that gain nothing by themselves stay in one loop.
  std::vector<const Plan *> Children;
  Statements Idle;
  auto Flush = [&] {
    sort(Idle, [](auto *L, auto *R) { return L->Order < R->Order; });
    if (!Idle.empty())
      Children.push_back(&unchanged(Idle, outerLoops(*Body[0], Depth)));
    Idle.clear();
  };
  for (const Statements &Part : Parts) {
    const Plan &P = planLoop(Part, Depth);
    if (!P.isTransformed() && !M.IgnoreCost) {
      append_range(Idle, Part);
      continue;
    }
    Flush();
    Children.push_back(&P);
  }
  Flush();
  if (Children.size() < 2)
    return;
  Plan &Result = Make.sequence(Children);
  Result.Note = "split " + Make.name(Body[0]->Loops[Depth]) + " in " +
                std::to_string(Children.size());
  // What one part leaves in the cache is gone by the time the next runs.
  Result.Weight = 1.05;
  Out.push_back({&Result, nullptr});
}

const Plan &Planner::planLoop(const Statements &Body, unsigned Depth) {
  const Plan *&Result = Best[{{Body.begin(), Body.end()}, Depth}];
  if (Result)
    return *Result;
  Symbol X = Body[0]->Loops[Depth];
  Result = &Make.loop(X, planSequence(Body, Depth + 1));
  if (N.Solve.exhausted())
    return *Result;

  Offers All;
  if (Result->isInnermost()) {
    Result = &vectorized(*Result);
    if (Result->Lanes == 1)
      offerSplit(Body, Depth, All);
  } else {
    offerBlocks(Body, Depth, All);
    if (All.empty())
      offerIntervals(Body, Depth, All);
    offerLanes(Body, Depth, All);
    offerRows(Body, Depth, All);
    offerInterchange(Body, Depth, All);
    offerTransposeTiles(Body, Depth, All);
    offerTimeTiles(Body, Depth, All);
    offerDistribution(Body, Depth, All);
  }
  offerSteadyPart(Body, Depth, All);

  double Limit = Costs.cycles(*Result);
  if (PrintPlans)
    errs() << "offers for " << Polynomial(X) << ", against "
           << format("%.3g\n", Limit);
  if (M.IgnoreCost)
    Limit *= Result->isTransformed() ? 1.5 : HUGE_VAL;
  else if (!Result->isTransformed())
    Limit /= MinLoopGain;
  std::multimap<double, const Offer *> ByCost;
  for (const Offer &O : All)
    ByCost.emplace(Costs.cycles(*O.P), &O);
  for (auto [Cost, O] : ByCost) {
    bool Wins =
        Cost < Limit &&
        all_of(
            O->P->Demands, [&](const Demand &D) { return Costs.canMeet(D); }) &&
        (!O->IsLegal || O->IsLegal());
    if (PrintPlans)
      errs() << format("  %c %.3g ", Wins ? '*' : ' ', Cost) << O->P->Note
             << '\n';
    if (Wins) {
      Result = O->P;
      Limit = 0;
    }
  }
  return *Result;
}

const Plan &Planner::planSequence(const Statements &Body, unsigned Depth) {
  std::vector<const Plan *> Children;
  for (auto &[X, Run] : splitByLoop(Body, outerLoops(*Body[0], Depth)))
    if (X != Symbol::None)
      Children.push_back(&planLoop(Run, Depth));
    else
      for (const Statement *S : Run)
        Children.push_back(&Make.add({Plan::Leaf, {S}}));
  return Children.size() == 1 ? *Children[0] : Make.sequence(Children);
}

/// How far the product of the loops' bounds overstates their iterations, as it
/// does for a triangle.
static double overcount(CostModel &Costs, const Demand &D) {
  double Ratio = 1;
  for (Symbol X : D.Loops)
    if (D.Loops.size() > 1 && Costs.trips(*D.Of, X) == TypicalSize / 2 &&
        none_of(Costs.tripBounds(*D.Of, X),
                std::mem_fn(&Polynomial::isConstant)))
      Ratio *= 2;
  return Ratio;
}

Threshold Planner::threshold(const Demand &D) {
  Threshold Result{{}, int64_t(std::ceil(D.Least * overcount(Costs, D)))};
  for (Symbol X : D.Loops)
    if (SmallVector<Polynomial, 2> Bounds = Costs.tripBounds(*D.Of, X);
        !Bounds.empty())
      Result.first.push_back(Bounds);
  return Result;
}

std::vector<Threshold> Planner::thresholds(const Plan &Chosen,
                                           const Plan &Original) {
  const Statement *Main = heaviest(Costs, N.Body);
  double InCache = Costs.cycles(Original, true);
  std::vector<Demand> Demands = {
      {Main, Main->Loops, MinCycles * Costs.iterations(*Main) / InCache}};
  // A plan that only saves misses needs data that would miss.
  if (InCache < MinLoopGain * Costs.cycles(Chosen, true)) {
    SmallVector<const Access *, 8> Accesses = Main->accesses();
    const Access *Largest =
        *max_element(Accesses, [](const Access *L, const Access *R) {
          return std::pair(!L->isScalar(), popcount(L->Counters)) <
                 std::pair(!R->isScalar(), popcount(R->Counters));
        });
    Demand &Data = Demands.emplace_back(
        Demand{Main, {}, double(2 * M.L1Bytes) / double(Largest->size())});
    copy_if(Main->Loops, std::back_inserter(Data.Loops),
            [&](Symbol X) { return Largest->uses(X); });
  }
  Chosen.forEach([&](const Plan &P) {
    for (const Demand &D : P.Demands)
      if (Costs.iterations(*D.Of) * 16 >= Costs.iterations(*Main))
        Demands.push_back(D);
  });
  std::vector<Threshold> Thresholds;
  for (const Demand &D : Demands) {
    if (!Costs.canMeet(D))
      N.reject(nullptr, "it is too small to gain");
    if (Threshold T = threshold(D); !is_contained(Thresholds, T))
      Thresholds.push_back(T);
  }
  return Thresholds;
}

/// A nest that is too small or too thin for the best plan, which needs \p Work,
/// may still gain from running as it is written, but without its checks.
std::optional<Version> Planner::withoutChores(const Plan &Original,
                                              Threshold Work) {
  const Statement *Main = heaviest(Costs, N.Body);
  if (Main->Loops.size() < 2)
    return std::nullopt;
  // Only the chores of the innermost loop count, or else those of the next.
  SmallVector<Symbol, 4> Around = Main->Loops;
  double Chores = N.Test.Chores.lookup(Around.back()) -
                  (Costs.waitsOnItself(N.Body, *Main) ? IdleSlots : 0);
  double Trips = 1;
  if (Chores < 1) {
    Around.pop_back();
    Chores = N.Test.Chores.lookup(Around.back());
    Trips = ShortestLoop;
  }
  // Comparing each row of one table with each of another takes too long.
  if (M.IsFrugal || Chores < 1 ||
      any_of(
          N.Test.Disjoint,
          [](auto Pair) {
            return Pair.first != Pair.second &&
                   Pair.first->Arr->Kind == Array::Rows &&
                   Pair.second->Arr->Kind == Array::Rows;
          }))
    return std::nullopt;

  // What the call and the guard take, counted in chores.
  double Guard = 150 + 4.0 * double(N.Test.Steps.size()) +
                 35.0 * double(N.Test.Disjoint.size() + N.Test.Rows.size());
  Demand Inner{Main, {Main->Loops.back()}, ShortestLoop};
  Threshold Repays = threshold({Main, Main->Loops, Guard / Chores * Trips});
  if (Repays.second >= Work.second || !Costs.canMeet(Inner))
    return std::nullopt;
  Version Plain{&Original, {Repays, threshold(Inner)}};
  if (Around != Main->Loops)
    Plain.Thresholds.push_back(threshold({Main, Around, Guard / Chores}));
  return Plain;
}

SmallVector<Version, 2> Planner::run(double Allowance) {
  if (PrintPlans)
    for (const Statement *S : N.Body)
      errs() << *S << '\n';
  if (N.Body.empty()) {
    N.reject(nullptr, "it computes nothing");
    return {};
  }
  const Plan &Original = Make.original(N.Body, 0);
  const Plan *Chosen = &planSequence(N.Body, 0);
  bool Pays = Chosen->isTransformed() &&
              (M.IgnoreCost ||
               Costs.cycles(Original) >= MinNestGain * Costs.cycles(*Chosen));
  if (Parallel) {
    const Plan &Serial = Pays ? *Chosen : unchanged(N.Body, 0);
    Chosen = &parallelize(Serial, 0);
    Pays |= Chosen != &Serial;
  }
  if (!Pays) {
    N.reject(nullptr, "no order of its loops that keeps the results is "
                      "predicted to be clearly faster");
    return {};
  }
  if (PrintPlans)
    Chosen->print(errs());

  SmallVector<Version, 2> Versions = {{Chosen, thresholds(*Chosen, Original)}};
  std::vector<Threshold> &Sizes = Versions[0].Thresholds;
  if (M.IgnoreCost) {
    Sizes.resize(1);
    Sizes[0].second = 0;
    return Versions;
  }
  // A nest that runs longer is worth more: thrice as much for another loop.
  double Length =
      Costs.iterations(*heaviest(Costs, N.Body)) / (TypicalSize * TypicalSize);
  if (!Parallel)
    Versions[0].Worth =
        Allowance * std::pow(Length, 1.0 / 6) *
        std::log2(Costs.cycles(Original) / Costs.cycles(*Chosen));
  if (std::optional<Version> Plain = withoutChores(Original, Sizes[0]))
    Versions.push_back(*Plain);
  if (N.isRejected())
    Versions.clear();
  return Versions;
}

} // namespace polly::nest
