//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Run independent iterations side by side.
//
// A sum that must keep its order cannot be made faster, but many sums can be
// made at once:
//
//   for (i)                        for (i += 32)
//     for (k)                        for (k)
//       y[i] += x[i + k] * w[k];       y[i:32] += x[i + k:32] * w[k];
//
// The iterations of an outer loop become the lanes of vectors, or unrolled
// rows, or both; or the loop moves inside the others altogether.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Planner.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constant.h"
#include "llvm/IR/Type.h"
#include <cmath>

using namespace llvm;

namespace polly::nest {

/// The most operations in an unrolled tile.
static constexpr unsigned MaxTileCode = 200;

/// The loops from \p Depth on that are around all of \p Body.
static ArrayRef<Symbol> sharedBand(const Statements &Body, unsigned Depth) {
  unsigned Shared = Body[0]->Loops.size();
  for (const Statement *S : Body)
    Shared = std::min(Shared, S->sharedLoops(*Body[0]));
  return ArrayRef(Body[0]->Loops).slice(Depth, Shared - Depth);
}

static bool allWriteAlong(const Statements &Body, Symbol X) {
  return all_of(Body, [&](const Statement *S) { return S->Target->uses(X); });
}

Planner::TileShape Planner::shape(const Statements &Body, Symbol Row,
                                  Symbol Lane, CounterSet Inner) {
  const Statement *Main = heaviest(Costs, Body);
  Statements Hot;
  SmallPtrSet<const Access *, 4> Carried;
  bool Gathers = false;
  for (const Statement *S : Body)
    if (S->Loops == Main->Loops) {
      Hot.push_back(S);
      if (!(S->Target->Counters & Inner))
        Carried.insert(S->Target);
      Gathers |= any_of(S->accesses(), [&](const Access *A) {
        return A->uses(Lane) && !A->isContiguous(Lane) &&
               (Row == Symbol::None || A->uses(Row));
      });
    }
  // A tile also needs registers for its operands, for values from outside the
  // nest and, where an instruction overwrites its operand, for a copy.
  unsigned Free = M.Registers * 3 / 4;
  if (Row != Symbol::None && Lane != Symbol::None) {
    unsigned Taken = M.VectorBytes == 16 ? 4 : 3;
    walk(Main->roots(), [&](const Expr &E) {
      Taken += E.Kind == Expr::Input && !isa<Constant>(E.V);
      return true;
    });
    Free = std::min(Free, M.Registers - std::min(Taken, M.Registers / 2));
  }
  unsigned Copies = std::clamp<unsigned>(
      std::min<size_t>(Free / std::max<size_t>(Carried.size(), 1),
                       MaxTileCode / codeSize(Hot)),
      1, M.Registers);
  TileShape Shape{1, 1, 1};
  if (Lane != Symbol::None) {
    Shape.Lanes = Costs.lanes(Body);
    unsigned Most = Gathers ? (Shape.Lanes < 8 ? 8 / Shape.Lanes : 1)
                    : Row == Symbol::None ? 8
                    : Copies >= 20        ? 4
                                          : 2;
    auto Fit = unsigned(std::ceil(Costs.trips(*Main, Lane) / Shape.Lanes));
    Shape.Vectors = std::min({Most, Copies, Fit});
  }
  if (Row != Symbol::None)
    Shape.Rows = std::min({Lane == Symbol::None ? std::max(Copies, 4U) : Copies,
                           8U * Shape.Vectors,
                           unsigned(Costs.trips(*Main, Row)) * Shape.Vectors}) /
                 Shape.Vectors;
  return Shape;
}

void Planner::offerLegal(const Plan &P, unsigned Depth, Offers &Out) {
  Out.push_back({&P, [this, &P, Depth] {
                   CounterSet Outer = outerLoops(*P.Body[0], Depth);
                   auto IsSound = [&](auto &Self, const Plan &Node,
                                      CounterSet Placed) -> bool {
                     if (Node.Kind == Plan::Tile && !Deps.canTile(Node, Depth))
                       return false;
                     if (Node.isLockStep() &&
                         !isUniform(N, Node.Body, Node.Counter, Placed))
                       return false;
                     if (Node.Kind == Plan::Loop)
                       Placed |= setOf(Node.Counter);
                     return all_of(Node.Children, [&](const Plan *Child) {
                       return Self(Self, *Child, Placed);
                     });
                   };
                   return IsSound(IsSound, P, Outer) && Deps.isLegal(P, Outer);
                 }});
}

void Planner::offerLanes(const Statements &Body, unsigned Depth, Offers &Out) {
  ArrayRef<Symbol> Band = sharedBand(Body, Depth);
  const Statement *Main = heaviest(Costs, Body);
  SmallVector<Symbol, 4> Outputs, Sums;
  for (Symbol X : Band)
    (allWriteAlong(Body, X) ? Outputs : Sums).push_back(X);
  CounterSet Outer = outerLoops(*Main, Depth);
  CounterSet Inner = outerLoops(*Main, MaxCounters) & ~Outer;
  for (Symbol X : Outputs)
    Inner &= ~setOf(X);

  auto Offer = [&](Symbol Row, Symbol Lane) {
    TileShape Shape = shape(Body, Row, Lane, Inner);
    if (Shape.Lanes < 2 || (Row != Symbol::None && Shape.Rows < 2))
      return;
    SmallVector<Symbol, 4> Order;
    copy_if(Outputs, std::back_inserter(Order),
            [&](Symbol X) { return X != Row && X != Lane; });
    // With no sum to make, the lanes may as well step through another loop: one
    // that carries a recurrence, say.
    if (!Inner && Row == Symbol::None && Lane == Band[0])
      Order.clear();
    if (Row != Symbol::None)
      Order.push_back(Row);
    Order.push_back(Lane);
    if (Order[0] == Band[0] && Order[0] != Row && Order[0] != Lane)
      return;

    CounterSet Placed = Outer;
    for (Symbol X : Order)
      Placed |= setOf(X);
    const Plan *Inside = &Make.original(Body, Placed);
    Plan *Loop = nullptr;
    for (Symbol X : reverse(Order)) {
      Inside = Loop = &Make.loop(X, *Inside);
      if (X == Row)
        Loop->Rows = Shape.Rows;
      if (X == Lane) {
        Loop->Lanes = Shape.Lanes;
        Loop->Vectors = Loop->isInnermost() ? 1 : Shape.Vectors;
      }
    }
    Loop->Note = "vectorised " + Make.name(Lane) + " around its inner loops";
    Loop->Demands.push_back({Main, {Lane}, std::max(Shape.Lanes, 4U) * 1.0});
    if (Row != Symbol::None)
      Loop->Note += ", for " + std::to_string(Shape.Rows) + " iterations of " +
                    Make.name(Row) + " at once";
    offerLegal(*Loop, Depth, Out);
  };
  for (Symbol Lane : Outputs) {
    if (Inner || Lane == Band[0])
      Offer(Symbol::None, Lane);
    for (Symbol Row : Outputs)
      if (Row != Lane && Inner)
        Offer(Row, Lane);
  }
}

void Planner::offerRows(const Statements &Body, unsigned Depth, Offers &Out) {
  Symbol X = Body[0]->Loops[Depth];
  const Statement *Main = heaviest(Costs, Body);
  // Rows help a loop that waits on itself, or that updates one row many times.
  if (Main->Loops.size() != Depth + 2 || none_of(Body, [&](const Statement *S) {
        return S->Loops.size() == Depth + 2 &&
               (Costs.waitsOnItself(Body, *S) ||
                (!S->Target->uses(X) && S->Target->uses(S->Loops.back())));
      }))
    return;
  unsigned Rows = shape(Body, X, Symbol::None, setOf(Main->Loops.back())).Rows;
  if (Rows < 2)
    return;

  // What can be vectorised along the inner loop gets a loop of its own.
  auto Separate = [&](const Plan &Loop) -> const Plan & {
    unsigned Level = Loop.Body[0]->Loops.size() - 1;
    if (const Plan &Whole = vectorized(Loop); Whole.Lanes > 1)
      return Whole;
    std::vector<const Plan *> Parts;
    Statements Rest;
    for (const Statements &Part : Deps.components(Loop.Body, Level)) {
      const Plan &P = unchanged(Part, outerLoops(*Part[0], Level));
      if (P.Lanes > 1)
        Parts.push_back(&P);
      else
        append_range(Rest, Part);
    }
    if (Parts.empty() || Rest.empty())
      return Loop;
    sort(Rest, [](auto *L, auto *R) { return L->Order < R->Order; });
    Parts.insert(Parts.begin(),
                 &Make.original(Rest, outerLoops(*Rest[0], Level)));
    return Make.sequence(Parts);
  };
  CounterSet Placed = outerLoops(*Main, Depth + 1);
  for (const Plan *Inside :
       {&Make.original(Body, Placed, Separate), &Make.original(Body, Placed)}) {
    Plan &Loop = Make.loop(X, *Inside);
    Loop.Rows = Rows;
    Loop.Note = "interleaved " + std::to_string(Rows) + " iterations of " +
                Make.name(X);
    Loop.Demands = {{Main, {X}, double(Rows)},
                    {Main, {Main->Loops.back()}, 16}};
    offerLegal(Loop, Depth, Out);
  }
}

void Planner::offerInterchange(const Statements &Body, unsigned Depth,
                               Offers &Out) {
  Symbol X = Body[0]->Loops[Depth];
  const Statement *Main = heaviest(Costs, Body);
  if (none_of(Main->accesses(), [&](const Access *A) {
        return !A->isScalar() && A->uses(X) && A->hasShortStride(X);
      }))
    return;

  // A scalar that outlives the moved loop needs an element for each iteration.
  SmallVector<const Access *, 4> Expanded;
  int64_t Bytes = 0;
  for (auto [Number, S] : enumerate(Body))
    for (const Access *A : S->accesses()) {
      if (!A->isScalar() || !A->uses(X) || is_contained(Expanded, A))
        continue;
      const auto *Last = find_if(reverse(Body), [&](const Statement *O) {
                           return is_contained(O->accesses(), A);
                         }).base();
      if (std::all_of(Body.begin() + Number, Last,
                      [S = S](auto *O) { return O->Loops == S->Loops; }))
        continue;
      if (A->Ty->isIntegerTy(1))
        return;
      Expanded.push_back(A);
      Bytes += A->size();
    }
  Statements Inside = Body;
  Plan *Strip = nullptr;
  if (Bytes || Parallel) {
    // Threads need strips to share.
    int64_t Size = 4096;
    if (Bytes)
      Size = std::min<int64_t>(
          Size, alignDown(std::min(M.BufferBytes, M.L1Bytes / 2) / Bytes, 64));
    if (Size == 0)
      return;
    Strip = &Make.tile(Inside, X, M.SmallTiles ? 24 : Size);
    Strip->Granule = M.SmallTiles ? 0 : 64;
    for (const Access *A : Expanded)
      Strip->Buffers.push_back(
          {A->Arr, (X - Strip->First) * A->size(), Strip->Size * A->size()});
  }

  auto Sink = [&](auto &Self, const Statements &Part,
                  CounterSet Placed) -> Plan & {
    std::vector<const Plan *> Children;
    for (auto &[Y, Run] : splitByLoop(Part, Placed))
      Children.push_back(
          Y == Symbol::None
              ? &vectorized(Make.loop(X, Make.original(Run, Placed)))
              : &Make.loop(Y, Self(Self, Run, Placed | setOf(Y))));
    return Make.sequence(Children);
  };
  Plan *Result = &Sink(Sink, Inside, outerLoops(*Main, Depth + 1));
  if (Strip) {
    Strip->Children = {Result};
    Result = Strip;
  }
  Result->Note = "moved " + Make.name(X) + " inside the others";
  // A short row is read again before its last, partial store has settled.
  Result->Demands.push_back(
      {Main, {X}, std::max(4.0 * Costs.lanes(Body), 32.0)});
  offerLegal(*Result, Depth, Out);
}

} // namespace polly::nest
