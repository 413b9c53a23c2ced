//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The order in which a nest is to run.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_PLAN_H
#define POLLY_NEST_PLAN_H

#include "polly/Nest/Model.h"
#include "llvm/ADT/Sequence.h"
#include <cmath>
#include <memory>

namespace polly::nest {

struct Plan;

/// A scalar that has an element on the stack for each iteration of a tile.
struct Buffer {
  const Array *Of;
  Polynomial Offset;
  int64_t Bytes;
};

/// A condition for a plan to pay: the trip counts of `Loops`, around the
/// statement `Of`, multiply to at least `Least`.
struct Demand {
  const Statement *Of;
  llvm::SmallVector<Symbol, 4> Loops;
  double Least;
};

/// A Demand in terms of the parameters: the product of the least of each list
/// of polynomials is at least the number.
using Threshold =
    std::pair<llvm::SmallVector<llvm::SmallVector<Polynomial, 2>, 0>, int64_t>;

/// An innermost loop of a blocked nest, which runs as a register tile.
struct Kernel {
  /// `Column` is None if the tile is one of scalar rows.
  Symbol Row, Column, Depth;
  /// The statements, cut down to the block's body, in their loops.
  const Plan *Loops = nullptr;
  /// Operands that all rows share, and that are copied to a panel.
  llvm::SmallVector<const Expr *, 2> Packed = {};
};

/// One register tile's worth of a blocked nest. Along the depth it has three
/// parts. The body is the stretch in which every element of the tile does the
/// same and none needs another. Before and after it, the head and the tail run
/// in the original order: first values, triangles' edges, final divisions.
struct Blocking {
  /// The body runs from the greatest of `Starts` to the least of `Ends`.
  Symbol BodyFirst, BodyLast;
  llvm::SmallVector<Polynomial, 2> Starts, Ends;
  /// The tile along the depth, if there is one.
  const Plan *DepthTile = nullptr;
  const Plan *Head = nullptr, *Tail = nullptr;
  llvm::SmallVector<Kernel, 2> Kernels;
  /// The panel has a strip for each of this many register tiles side by side.
  int64_t Strips = 1, PanelBytes = 0;
};

/// A tree of loops over statements. A node runs its children in turn.
struct Plan {
  enum KindTy { Sequence, Leaf, Loop, Tile, Block } Kind;
  /// The statements under the node. Below a Tile they are copies whose domains
  /// are cut down to it.
  Statements Body;
  std::vector<const Plan *> Children = {};

  /// A Loop's counter, and how many of its iterations advance together: `Rows`
  /// unrolled copies, or `Vectors` vectors of `Lanes` each.
  Symbol Counter = Symbol::None;
  unsigned Rows = 1, Lanes = 1, Vectors = 1;

  /// A Tile steps through the values of a coordinate, one polynomial for each
  /// statement, at most `Size` at a time, and calls them `First` to `Last`.
  llvm::SmallVector<Polynomial, 0> Coordinates = {};
  Symbol First = Symbol::None, Last = Symbol::None;
  int64_t Size = 0;
  /// If not zero, the tiles are evened out to a multiple of this.
  int64_t Granule = 0;
  std::vector<Buffer> Buffers = {};

  /// A Block steps through its tiles of rows like a Tile.
  std::shared_ptr<const Blocking> Blocked = nullptr;

  /// The share of its statements' iterations that the node runs.
  double Weight = 1;
  /// Whether the data under the node is in the cache.
  bool IsResident = false;
  /// Whether the iterations of a Loop or Tile are shared among threads, and
  /// the work from which they are.
  bool IsParallel = false;
  Threshold ParallelWork = {};
  /// Whether a Tile's steps can be, and are, shared even though each needs the
  /// one before: its thread trails that one's through the tiles of the child.
  bool CanTrail = false, IsPipelined = false;
  std::vector<Demand> Demands = {};
  /// What was done here, in the user's terms.
  std::string Note = {};

  bool isLockStep() const { return Rows > 1 || Lanes > 1; }
  bool isInnermost() const;
  /// Calls \p Visit on this node and on all below it.
  void forEach(llvm::function_ref<void(const Plan &)> Visit) const;
  /// Whether some node says that it changes the nest.
  bool isTransformed() const;
  /// Where \p S, one of this tile's statements, lies along the tile's axis.
  const Polynomial &coordinateOf(const Statement *S) const;
  void print(llvm::raw_ostream &OS, unsigned Indent = 0) const;
};

/// A plan for a whole nest, and the sizes from which it pays. The first
/// threshold is on the number of the nest's iterations.
struct Version {
  const Plan *Loops;
  std::vector<Threshold> Thresholds;
  /// The most instructions that it and the guard are worth.
  double Worth = HUGE_VAL;
};

/// Owns plans, and makes the simple ones.
class PlanFactory {
public:
  explicit PlanFactory(Nest &N) : N(N) {}

  Plan &add(Plan P) { return Pool.emplace_back(std::move(P)); }
  Plan &sequence(std::vector<const Plan *> Children);
  Plan &loop(Symbol Counter, const Plan &Inside);
  /// \p Body in its original order, in those of its loops that are not among
  /// \p Placed. \p Innermost may replace each innermost loop.
  const Plan &
  original(const Statements &Body, CounterSet Placed,
           llvm::function_ref<const Plan &(const Plan &)> Innermost = nullptr);
  /// A Tile without children. Cuts \p Body down to it, in place of the tile
  /// \p Coarser on the same coordinates.
  Plan &tile(Statements &Body, llvm::ArrayRef<Polynomial> Coordinates,
             int64_t Size, const Plan *Coarser = nullptr);
  Plan &tile(Statements &Body, Symbol Counter, int64_t Size);

  /// "the loop at line 12".
  std::string name(Symbol Counter) const;

private:
  Nest &N;
  std::deque<Plan> Pool;
};

/// Splits \p Body into runs that share their outermost loop not in \p Placed.
/// A statement with no such loop has the counter None.
std::vector<std::pair<Symbol, Statements>> splitByLoop(const Statements &Body,
                                                       CounterSet Placed);

/// The \p Depth outermost loops of \p S.
CounterSet outerLoops(const Statement &S, unsigned Depth);

} // namespace polly::nest

#endif // POLLY_NEST_PLAN_H
