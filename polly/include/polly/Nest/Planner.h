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

#ifndef POLLY_NEST_PLANNER_H
#define POLLY_NEST_PLANNER_H

#include "polly/Nest/CostModel.h"
#include <functional>

namespace polly::nest {

/// Works from the outermost loop inwards. At each loop every mechanism offers
/// its plans, and the cheapest legal one wins; one of them always keeps the
/// loop and goes on to those inside it.
///
/// No mechanism reorders the operations on one element, so the bits stay.
class Planner {
public:
  Planner(Nest &N, const Machine &M, bool Parallel)
      : N(N), M(M), Parallel(Parallel), Deps(N), Costs(N, Deps, M), Make(N) {}

  /// The versions of the nest that would pay, the best first. One may take
  /// \p Allowance instructions for each doubling of the speed.
  llvm::SmallVector<Version, 2> run(double Allowance);

  /// How a register tile holds its accumulators.
  struct TileShape {
    unsigned Rows, Lanes, Vectors;
  };

private:
  friend class BlockPlanner;

  /// A plan, and the test of its legality, which is made only if it could win.
  struct Offer {
    const Plan *P;
    std::function<bool()> IsLegal;
  };
  using Offers = std::vector<Offer>;

  // Planner.cpp
  const Plan &planSequence(const Statements &Body, unsigned Depth);
  const Plan &planLoop(const Statements &Body, unsigned Depth);
  void offerDistribution(const Statements &Body, unsigned Depth, Offers &Out);

  std::vector<Threshold> thresholds(const Plan &Chosen, const Plan &Original);
  std::optional<Version> withoutChores(const Plan &Original, Threshold Work);
  Threshold threshold(const Demand &D);
  /// The innermost loop \p Loop in vectors, if that is simple and legal.
  const Plan &vectorized(const Plan &Loop);
  /// \p Body in its original order, with innermost loops in vectors.
  const Plan &unchanged(const Statements &Body, CounterSet Placed);

  // LockStep.cpp
  TileShape shape(const Statements &Body, Symbol Row, Symbol Lane,
                  CounterSet Inner);
  void offerLanes(const Statements &Body, unsigned Depth, Offers &Out);
  void offerRows(const Statements &Body, unsigned Depth, Offers &Out);
  void offerInterchange(const Statements &Body, unsigned Depth, Offers &Out);
  void offerLegal(const Plan &P, unsigned Depth, Offers &Out);

  // Blocking.cpp
  void offerBlocks(const Statements &Body, unsigned Depth, Offers &Out);

  // IntervalBlocking.cpp
  void offerIntervals(const Statements &Body, unsigned Depth, Offers &Out);

  // Splitting.cpp
  Statements restricted(const Statements &Body, const System &Part);
  void offerSplit(const Statements &Body, unsigned Depth, Offers &Out);
  void offerSteadyPart(const Statements &Body, unsigned Depth, Offers &Out);

  // Tiling.cpp
  void offerTransposeTiles(const Statements &Body, unsigned Depth, Offers &Out);
  void offerTimeTiles(const Statements &Body, unsigned Depth, Offers &Out);

  // Parallelization.cpp
  const Plan &parallelize(const Plan &P, unsigned Depth);

  Nest &N;
  const Machine &M;
  bool Parallel;
  Dependences Deps;
  CostModel Costs;
  PlanFactory Make;
  std::map<std::pair<std::vector<const Statement *>, unsigned>, const Plan *>
      Best;
};

/// The statement of \p Body that runs most often.
const Statement *heaviest(CostModel &Costs, const Statements &Body);

} // namespace polly::nest

#endif // POLLY_NEST_PLANNER_H
