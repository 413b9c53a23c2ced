//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tiles that keep data in the cache.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Planner.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <cmath>

using namespace llvm;

namespace polly::nest {

/// When one array is walked along its rows and another down its columns, no
/// order suits both. In a small square, both stay in the cache.
void Planner::offerTransposeTiles(const Statements &Body, unsigned Depth,
                                  Offers &Out) {
  const Statement *Main = Body[0];
  if (Main->Loops.size() != Depth + 2 || any_of(Body, [&](const Statement *S) {
        return S->Loops != Main->Loops || !S->Target->uses(S->Loops.back()) ||
               !S->Target->uses(S->Loops[Depth]);
      }))
    return;
  Symbol X = Main->Loops[Depth], Y = Main->Loops.back();
  auto Walks = [&](Symbol Dense, Symbol Sparse) {
    return any_of(Body, [&](const Statement *S) {
      return any_of(S->accesses(), [&](const Access *A) {
        return !A->isScalar() && A->isContiguous(Dense) &&
               !A->hasShortStride(Sparse);
      });
    });
  };
  if (!Walks(X, Y) || !Walks(Y, X))
    return;

  // The writes go along rows.
  if (Body.back()->Target->isContiguous(X))
    std::swap(X, Y);
  Statements Inside = Body;
  Plan &Outer = Make.tile(Inside, X, M.SmallTiles ? 5 : 128);
  Plan &Inner =
      Make.tile(Inside, Y, M.SmallTiles ? 7 : CacheLine / Main->Target->size());
  Outer.Children = {&Inner};
  Inner.Children = {
      &Make.loop(X, Make.loop(Y, Make.original(Inside, ~CounterSet(0))))};
  Outer.Note = "tiled " + Make.name(X) + " and " + Make.name(Y);
  Outer.Demands = {{Main, {X}, 64},
                   {Main, {Y}, 64},
                   {Main, {X, Y}, double(M.L2Bytes / Main->Target->size())}};
  offerLegal(Outer, Depth, Out);
}

/// The loop around a stencil's sweeps can run several steps on one piece of the
/// grid while it is in the cache, if each sweep's piece lags a little behind
/// that of the sweep before.
void Planner::offerTimeTiles(const Statements &Body, unsigned Depth,
                             Offers &Out) {
  constexpr int64_t MaxLag = 16;
  Symbol Time = Body[0]->Loops[Depth];
  const Statement *Main = heaviest(Costs, Body);

  // A statement lies where its sweep writes.
  SmallVector<unsigned, 8> Sweep;
  SmallPtrSet<const Array *, 4> Grids;
  int64_t PointBytes = 0;
  size_t Rank = Main->Loops.size() - Depth - 1;
  for (const Statement *S : Body) {
    const auto *Writer = find_if(Body, [&](const Statement *O) {
      return O->Loops == S->Loops && !O->Target->isScalar();
    });
    if (Writer == Body.end() || (*Writer)->Target->Offset.uses(Time) ||
        (*Writer)->Target->Subscripts.size() != Rank)
      return;
    Sweep.push_back(Writer - Body.begin());
    for (const Access *A : S->accesses()) {
      if (A->isScalar() && A->Arr->Private != S->Loops)
        return;
      if (!A->isScalar() && size_t(popcount(A->Counters)) >= Rank &&
          !A->Offset.uses(Time) && Grids.insert(A->Arr).second)
        PointBytes += A->size() * (A->Arr->Kind == Array::Pair ? 2 : 1);
    }
  }
  auto Place = [&](size_t Position, unsigned Axis) -> const Polynomial & {
    return Body[Sweep[Position]]->Target->Subscripts[Axis];
  };
  if (PointBytes == 0 || Rank > 3)
    return;

  // The least lag for each step, and for each sweep, with which no dependence
  // runs backwards: shortest paths in the graph of their distances.
  auto Skewed = [&](unsigned Axis) -> SmallVector<Polynomial, 8> {
    struct Arc {
      unsigned From, To;
      int64_t Distance;
      bool Steps;
    };
    SmallVector<Arc, 16> Arcs;
    for (auto [From, Source] : enumerate(Body))
      for (auto [To, Sink] : enumerate(Body))
        for (const Dependence *D : Deps.between(Source, Sink, Depth)) {
          std::optional<int64_t> Least = N.Solve.minimum(
              D->Pairs, Place(To, Axis).primed() - Place(From, Axis));
          if (!Least)
            return {};
          Arcs.push_back({Sweep[From], Sweep[To], *Least, D->Level == Depth});
        }
    for (int64_t Lag : seq_inclusive<int64_t>(0, MaxLag)) {
      SmallVector<int64_t, 8> Shifts(Body.size());
      bool Changed = true;
      for (size_t Round = 0; Changed && Round <= Body.size(); ++Round) {
        Changed = false;
        for (const Arc &A : Arcs)
          if (int64_t Need = Shifts[A.From] - A.Distance - A.Steps * Lag;
              Need > Shifts[A.To]) {
            Shifts[A.To] = Need;
            Changed = true;
          }
      }
      if (Changed)
        continue;
      SmallVector<Polynomial, 8> Coordinates;
      for (size_t I : seq(Body.size()))
        Coordinates.push_back(Place(I, Axis) + Time * Lag + Shifts[Sweep[I]]);
      return Coordinates;
    }
    return {};
  };

  // Long rows suit vectors and prefetchers. The other axes get what is left.
  int64_t Points = M.L2Bytes / 2 / PointBytes, Steps = Rank == 3 ? 4 : 12;
  SmallVector<int64_t, 3> Sizes;
  if (Rank == 1) {
    Steps = 64;
    Sizes = {M.L1Bytes * 3 / 4 / PointBytes};
  } else if (Rank == 2) {
    Sizes = {Points / 1024 / 4, Parallel ? 512 : 1024};
  } else {
    Sizes = {2, Points / 2048, 256};
  }
  Statements Inside = Body;
  Plan &Top = Make.tile(Inside, Time, M.SmallTiles ? 3 : Steps);
  Plan *Last = &Top;
  for (unsigned Axis : reverse(seq<unsigned>(Rank))) {
    SmallVector<Polynomial, 8> Coordinates = Skewed(Axis);
    if (Coordinates.empty())
      return;
    Plan &Tile =
        Make.tile(Inside, Coordinates,
                  M.SmallTiles ? 9 : std::max<int64_t>(Sizes[Axis], 2));
    Tile.Granule = Axis + 1 == Rank && !M.SmallTiles ? 16 : 0;
    // The outermost axis of the grid is stepped through innermost.
    Tile.CanTrail = Axis == 1;
    Last->Children = {&Tile};
    Last = &Tile;
  }
  Last->Children = {&unchanged(Inside, outerLoops(*Main, Depth))};
  Last->IsResident = true;
  // The second-level cache is not as quick as the model's first.
  Last->Weight = 1.2;
  Top.Note = "ran " + std::to_string(Top.Size) + " steps of " +
             Make.name(Time) + " at a time on each piece of the grid";
  Top.Demands = {{Main, {Time}, 3},
                 {Main, {Main->Loops.back()}, 32},
                 {Main,
                  SmallVector<Symbol, 4>(drop_begin(Main->Loops, Depth + 1)),
                  2.0 * double(M.L2Bytes) / double(PointBytes)}};
  Out.push_back({&Top, nullptr});
}

} // namespace polly::nest
