//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Plan one nest as register tiles.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_BLOCKPLANNER_H
#define POLLY_NEST_BLOCKPLANNER_H

#include "polly/Nest/Planner.h"
#include "llvm/ADT/MapVector.h"
#include <array>

namespace polly::nest {

/// Blocking.cpp explains the method.
class BlockPlanner {
public:
  BlockPlanner(Planner &P, Statements Body, unsigned Depth)
      : P(P), N(P.N), Body(std::move(Body)), Depth(Depth) {}

  /// With \p Across as the first kernel's columns, which may be None.
  const Plan *plan(Symbol Across);
  /// For a minimum or maximum of integers whose steps may change places.
  const Plan *planUnordered(Symbol Across);

private:
  enum Axis : uint8_t { Row, Column, Along };
  struct Group {
    std::array<Symbol, 3> Counters;
    /// Positions in `Body`.
    llvm::SmallVector<unsigned, 4> Members;
  };

  bool findGroups(Symbol Across);
  const Group *groupOf(unsigned Position) const;
  llvm::SmallVector<Polynomial, 4> candidates(unsigned Position, Axis A);
  bool embed(Axis A);
  bool findShape();
  bool findBuffers();
  Plan &addBlock(Statements &InBox);
  bool sizePanel(int64_t Bytes, int64_t MaxDepth);
  bool cutsColumns(llvm::ArrayRef<Polynomial> Cuts) const;
  void describe(Plan &Top) const;
  void findCuts(const Group &G, const Plan &Rows, const Plan *Columns);
  /// A kernel for \p G, if its rows and columns can advance in lock step.
  std::optional<Kernel> makeKernel(const Group &G, const Statements &InBox);
  bool addKernel(const Group &G, const Statements &InBox);
  void findPacked(Kernel &K, const Group &G);
  void addHeadAndTail(const Statements &InBox);
  const Plan &planEdge(const Statements &Part, llvm::ArrayRef<Polynomial> Cuts);

  Planner &P;
  Nest &N;
  Statements Body;
  unsigned Depth;
  /// The statement that runs most often, and its rows, columns and depth.
  const Statement *Main = nullptr;
  std::array<Symbol, 3> Axes = {};
  bool HasColumns = false;
  /// Whether some of the kernels' iterations fall in the head or the tail.
  bool HasEdges = false;
  /// The tiles along the rows, the columns and the depth.
  Plan *Tall = nullptr, *Wide = nullptr, *Deep = nullptr;
  llvm::SmallVector<Group, 2> Groups;
  llvm::SmallVector<Polynomial, 8> Coordinates[3];
  /// Scalars that need an element for each row, and the other axis along which
  /// they do, or Row if there is none.
  llvm::MapVector<const Access *, Axis> Expanded;
  Planner::TileShape Shape = {};
  std::shared_ptr<Blocking> Result = std::make_shared<Blocking>();
};

} // namespace polly::nest

#endif // POLLY_NEST_BLOCKPLANNER_H
