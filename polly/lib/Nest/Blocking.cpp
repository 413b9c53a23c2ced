//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Register tiles over reductions and recurrences.
//
// Takes a nest whose heavy statements each update a grid of elements (rows and
// columns) along one more loop (the depth):
//
//   for (i) for (j) { ...; for (k) C[i][j] = f(C[i][j], i, j, k); ... }
//
// `f`, the order of the loops, their bounds and the statements around them are
// all free. Every statement is given a row, a column and a depth such that no
// dependence runs backwards along any of the three. Any box of that space can
// then run as a whole, and most boxes hold nothing but independent updates:
// those run as a register tile. Each element still sees its updates in their
// original order.
//
// Products, factorisations and distances are such nests. So, without columns,
// are triangular solves; and so are in-place stencils, once the depth has been
// skewed by the row.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/BlockPlanner.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace polly::nest {

/// The steps along the depth below which a tile does not repay its set-up.
static constexpr int64_t MinDepth = 8;
/// The bytes that a panel is to have for each step, if it can then still have
/// this many steps.
static constexpr int64_t PanelWidth = 256, PanelDepth = 96;
/// The most steps by which a row of a wavefront trails the one above it.
static constexpr int64_t MaxLag = 4;

/// The counter among \p Loops that moves the last subscript of \p A.
static Symbol fastestCounter(const Access &A, ArrayRef<Symbol> Loops) {
  const auto *It =
      find_if(Loops, [&](Symbol X) { return A.Subscripts.back().uses(X); });
  return A.isScalar() || It == Loops.end() ? Symbol::None : *It;
}

/// Whether the loop over \p X really reaches \p Bound. Of several bounds on one
/// side, any may lie far beyond the loop's end, and tiles that had to reach it
/// would cross the whole gap.
static bool isSoleBound(const Polynomial &Bound, Symbol X,
                        const System &Domain) {
  return none_of(Domain, [&](const Polynomial &Other) {
    // Such a bound only says that a counter of 32 bits or more does not wrap.
    Polynomial Limit = Other.substitute(X, 0);
    bool IsRemote = Limit.isConstant() && Limit.constant() > INT32_MAX / 2;
    return Other != Bound && Other.slope(X) * Bound.slope(X) > 0 && !IsRemote;
  });
}

bool BlockPlanner::findGroups(Symbol Across) {
  HasColumns = Across != Symbol::None;
  for (auto [Position, S] : enumerate(Body)) {
    ArrayRef<Symbol> Loops = ArrayRef(S->Loops).drop_front(Depth);
    if (Loops.size() < 2U + HasColumns)
      continue;
    if (Position && Body[Position - 1]->Loops == S->Loops && !Groups.empty()) {
      Groups.back().Members.push_back(Position);
      if (S->Domain != Body[Position - 1]->Domain)
        return false;
      continue;
    }
    Groups.push_back(
        {{Loops[0], Symbol::None, Loops[1]}, {unsigned(Position)}});
  }
  if (!HasColumns)
    return true;

  for (Group &G : Groups) {
    ArrayRef<Symbol> Loops =
        ArrayRef(Body[G.Members[0]]->Loops).drop_front(Depth);
    // The depth is the loop that some target does not move with.
    SmallVector<Symbol, 3> Grid(Loops);
    const Access *Sum = nullptr;
    for (unsigned Member : G.Members)
      for (Symbol X : Loops)
        if (!Body[Member]->Target->uses(X)) {
          erase(Grid, X);
          G.Counters[Along] = X;
          Sum = Body[Member]->Target;
        }
    if (Grid.size() != 2)
      return false;
    Symbol Lanes =
        is_contained(Grid, Across) ? Across : fastestCounter(*Sum, Grid);
    G.Counters[Column] = Lanes == Symbol::None ? Grid[1] : Lanes;
    G.Counters[Row] = Grid[Grid[0] == G.Counters[Column]];
  }
  return Groups[0].Counters[Column] == Across;
}

const BlockPlanner::Group *BlockPlanner::groupOf(unsigned Position) const {
  const auto *It = find_if(Groups, [&](const Group &G) {
    return is_contained(G.Members, Position);
  });
  return It == Groups.end() ? nullptr : It;
}

SmallVector<Polynomial, 4> BlockPlanner::candidates(unsigned Position, Axis A) {
  if (const Group *G = groupOf(Position))
    return {G->Counters[A]};
  SmallVector<Polynomial, 4> Choices;
  ArrayRef<Symbol> Loops = ArrayRef(Body[Position]->Loops).drop_front(Depth);
  const Group &Near = *max_element(Groups, [&](const Group &L, const Group &R) {
    return Body[L.Members[0]]->sharedLoops(*Body[Position]) <
           Body[R.Members[0]]->sharedLoops(*Body[Position]);
  });
  if (is_contained(Loops, Near.Counters[A]))
    return {Near.Counters[A]};
  // Along the depth, a statement most likely comes just before or after a loop.
  for (const Group &G : Groups)
    for (const Polynomial &Bound : Body[G.Members[0]]->Domain) {
      int64_t Slope = Bound.slope(G.Counters[Along]);
      if (A != Along || std::abs(Slope) != 1 ||
          !isSoleBound(Bound, G.Counters[Along], Body[G.Members[0]]->Domain))
        continue;
      Polynomial Beyond =
          (G.Counters[Along] - (Bound + 1) * Slope).map([&](Symbol X) {
            for (Axis Other : {Row, Column})
              if (X == G.Counters[Other])
                return Coordinates[Other][Position];
            return Polynomial(X);
          });
      bool IsNear = (Slope > 0) == (Position < G.Members[0]);
      Choices.insert(IsNear ? Choices.begin() : Choices.end(), Beyond);
    }
  // A loop of its own that is no other axis yet is the best guess.
  for (Symbol X : Loops) {
    bool IsNew = none_of(seq<unsigned>(A), [&](unsigned Other) {
      return !Coordinates[Other].empty() && Coordinates[Other][Position] == X;
    });
    bool Fits = IsNew && Body[Position]->Target->uses(X) == (A != Along);
    Choices.insert(Fits ? Choices.begin() : Choices.end(), X);
  }
  return Choices;
}

/// Finds a coordinate for each statement along which no dependence runs back.
bool BlockPlanner::embed(Axis A) {
  auto Order = to_vector(seq<unsigned>(Body.size()));
  stable_sort(
      Order, [&](unsigned L, unsigned R) { return groupOf(L) && !groupOf(R); });
  SmallVector<Polynomial, 8> &At = Coordinates[A];
  At.resize(Body.size());
  auto IsForward = [&](unsigned From, unsigned To) {
    return all_of(P.Deps.between(Body[From], Body[To], Depth),
                  [&](const Dependence *D) {
                    return P.Deps.isForward(*D, At[From], At[To]);
                  });
  };
  unsigned Tries = 20 * Body.size();
  auto Search = [&](auto &Self, unsigned Done) -> bool {
    if (Done == Order.size())
      return true;
    unsigned Next = Order[Done];
    return any_of(candidates(Next, A), [&](const Polynomial &Choice) {
      At[Next] = Choice;
      return Tries && Tries-- &&
             all_of(ArrayRef(Order).take_front(Done + 1),
                    [&](unsigned Other) {
                      return IsForward(Other, Next) && IsForward(Next, Other);
                    }) &&
             Self(Self, Done + 1);
    });
  };
  return Search(Search, 0);
}

bool BlockPlanner::findBuffers() {
  for (auto [Position, S] : enumerate(Body))
    for (const Access *A : S->accesses()) {
      if (!A->isScalar() || A->Arr->Private.size() <= Depth)
        continue;
      ArrayRef<Symbol> Private = ArrayRef(A->Arr->Private).drop_front(Depth);
      if (Private.size() == 2U + HasColumns)
        continue;
      // All that use it must agree on the row and column that own it.
      auto IsAxis = [&, Position = Position](Axis X) {
        return !Coordinates[X].empty() && any_of(Private, [&](Symbol Y) {
          return Coordinates[X][Position] == Y;
        });
      };
      // The second axis that it varies along, if any.
      Axis Second = Private.size() == 1 ? Row
                    : any_of(Groups,
                             [&](const Group &G) {
                               return is_contained(Private, G.Counters[Along]);
                             })
                        ? Along
                        : Column;
      if (A->Ty->isIntegerTy(1) || !IsAxis(Row) || !IsAxis(Second) ||
          (Second != Row &&
           Coordinates[Row][Position] == Coordinates[Second][Position]))
        return false;
      for (auto [Other, T] : enumerate(Body))
        for (Axis X : {Row, Second})
          if (is_contained(T->accesses(), A) &&
              Coordinates[X][Other] != Coordinates[X][Position])
            return false;
      Expanded.try_emplace(A, Second);
    }
  return true;
}

/// Ends the body wherever a bound on the depth fails for some element of the
/// box. The implied bounds count too: in a factorisation they keep the body
/// clear of the rows and columns that the box itself produces.
void BlockPlanner::findCuts(const Group &G, const Plan &Rows,
                            const Plan *Columns) {
  const System &Domain = Body[G.Members[0]]->Domain;
  System Bounds = Domain;
  if (Columns && Body[G.Members[0]]->Target->Arr->Kind != Array::Scalar)
    for (Axis Gone : {Row, Column})
      Bounds = Bounds & N.Solve.project(Domain, [&](Symbol X) {
        return X != G.Counters[Gone];
      });
  Symbol K = G.Counters[Along];
  for (Polynomial Bound : Bounds) {
    for (auto [A, Tile] : {std::pair(Row, &Rows), std::pair(Column, Columns)})
      if (Symbol X = G.Counters[A]; Tile)
        Bound =
            Bound.substitute(X, Bound.slope(X) > 0 ? Tile->First : Tile->Last);
    if (std::abs(Bound.slope(K)) != 1)
      continue;
    auto &Cuts = Bound.slope(K) > 0 ? Result->Starts : Result->Ends;
    if (Polynomial Cut = K - Bound * Bound.slope(K); !is_contained(Cuts, Cut))
      Cuts.push_back(Cut);
  }
}

void BlockPlanner::findPacked(Kernel &K, const Group &G) {
  // A copy must not go stale: the operand is read only after its last write, or
  // only before its first, and no write is in the kernel itself.
  auto IsStable = [&](const Access *A) {
    bool Before = false, After = false;
    for (const Dependence *D : P.Deps.among(Body, Depth)) {
      Before |= D->SinkAccess == A && !D->SinkWrites;
      After |= D->SourceAccess == A && !D->SourceWrites;
    }
    return !A->isScalar() && !(Before && After) &&
           none_of(P.Deps.among(K.Loops->Body, Depth),
                   [&](const Dependence *D) {
                     return D->SinkAccess == A || D->SourceAccess == A;
                   });
  };
  auto CanPack = [&](const Expr &E) {
    bool Can = !E.Ty->isIntegerTy(1);
    walk(&E, [&](const Expr &Part) {
      Can &=
          Part.From ? IsStable(Part.From) : !is_contained(N.ErrnoCalls, Part.V);
      return Can;
    });
    return Can;
  };
  for (unsigned Member : G.Members)
    walk(Body[Member]->roots().front(), [&](const Expr &E) {
      if (!E.uses(K.Column) || !E.uses(K.Depth) || is_contained(K.Packed, &E))
        return false;
      if (E.uses(K.Row) || E.Kind == Expr::Index || !CanPack(E))
        return true;
      K.Packed.push_back(&E);
      return false;
    });
}

std::optional<Kernel> BlockPlanner::makeKernel(const Group &G,
                                               const Statements &InBox) {
  Kernel K{G.Counters[Row], G.Counters[Column], G.Counters[Along]};
  System Inside = between(Result->BodyFirst, K.Depth, Result->BodyLast);
  for (const Polynomial &Start : Result->Starts)
    Inside = Inside & atMost(Start, Result->BodyFirst);
  for (const Polynomial &End : Result->Ends)
    Inside = Inside & atMost(Result->BodyLast, End);
  Statements Core;
  for (unsigned Member : G.Members) {
    // Within the cuts, the depth's own bounds hold for the whole box.
    Statement Copy = *InBox[Member];
    erase_if(Copy.Domain, [&](const Polynomial &C) { return C.uses(K.Depth); });
    Core.push_back(N.restricted(Copy, Inside));
  }

  Plan *Loop = &P.Make.loop(K.Depth, P.Make.original(Core, ~CounterSet(0)));
  if (HasColumns) {
    Loop = &P.Make.loop(K.Column, *Loop);
    Loop->Lanes = Shape.Lanes;
    Loop->Vectors = Shape.Vectors;
  }
  Loop = &P.Make.loop(K.Row, *Loop);
  Loop->Rows = Shape.Rows;
  Loop->IsResident = HasColumns;
  K.Loops = Loop;
  if (N.Solve.isEmpty(Core[0]->Domain) ||
      !P.Deps.isLegal(*Loop, outerLoops(*Core[0], Depth)))
    return std::nullopt;
  return K;
}

bool BlockPlanner::addKernel(const Group &G, const Statements &InBox) {
  std::optional<Kernel> K = makeKernel(G, InBox);
  if (!K)
    return false;
  // The body overtakes the tail and the later kernels.
  for (auto [Position, Other] : enumerate(InBox)) {
    if (groupOf(Position) && groupOf(Position) <= &G)
      continue;
    for (const Statement *S : K->Loops->Body)
      for (const Dependence *D : P.Deps.between(Other, S, Depth))
        if (!N.Solve.implies(
                D->Pairs & N.Test.Known,
                less(Coordinates[Along][Position], Result->BodyFirst)))
          return false;
  }

  if (HasColumns)
    findPacked(*K, G);
  Result->Kernels.push_back(*K);
  return true;
}

void BlockPlanner::addHeadAndTail(const Statements &InBox) {
  Statements Head, Tail;
  for (auto [Position, S] : enumerate(InBox)) {
    const Polynomial &At = Coordinates[Along][Position];
    auto Meets = [&, S = S](const System &Part) {
      return !N.Solve.isEmpty(S->Domain & Part & N.Test.Known);
    };
    System Started;
    for (const Polynomial &Start : Result->Starts)
      Started = Started & atMost(Start, At);
    if (any_of(Result->Starts, [&](auto &C) { return Meets(less(At, C)); }))
      Head.push_back(N.restricted(*S, less(At, Result->BodyFirst)));
    if (!groupOf(Position) && Meets(Started))
      Tail.push_back(N.restricted(*S, atMost(Result->BodyFirst, At)));
    else if (groupOf(Position) && any_of(Result->Ends, [&](auto &C) {
               return Meets(Started & less(C, At));
             }))
      Tail.push_back(N.restricted(*S, less(Result->BodyLast, At)));
  }
  Result->Head = &planEdge(Head, Result->Starts);
  Result->Tail = &planEdge(Tail, Result->Ends);
}

/// Whether one of \p Cuts depends on the box's columns.
bool BlockPlanner::cutsColumns(ArrayRef<Polynomial> Cuts) const {
  return Wide && any_of(Cuts, [&](const Polynomial &C) {
           return C.uses(Wide->First) || C.uses(Wide->Last);
         });
}

/// \p Part in its original order, with its columns in vectors where they can
/// be.
const Plan &BlockPlanner::planEdge(const Statements &Part,
                                   ArrayRef<Polynomial> Cuts) {
  // Only a sliver of the kernels' iterations is left for it.
  double Sliver = Shape.Rows / 2.0;
  if (cutsColumns(Cuts))
    Sliver = double(Wide->Size) / 4;
  double Share = std::min(1.0, Sliver / P.Costs.trips(*Main, Axes[Along]));

  auto Improve = [&](auto &Self, const Plan &Node,
                     CounterSet Placed) -> const Plan & {
    if (Node.Kind == Plan::Leaf)
      return Node;
    Plan &Copy = P.Make.add(Node.isInnermost() ? P.vectorized(Node) : Node);
    if (Node.isInnermost() &&
        Node.Body[0]->Loops.size() == Main->Loops.size()) {
      Copy.Weight = Share;
      HasEdges = true;
    }
    Symbol X = Node.Counter;
    if (Node.Kind == Plan::Loop && !Node.isInnermost() &&
        any_of(Groups, [&](auto &G) { return G.Counters[Column] == X; })) {
      Copy.Lanes = Shape.Lanes;
      Copy.Vectors = Shape.Vectors;
      if (all_of(Node.Body, [&](auto *S) { return S->Target->uses(X); }) &&
          isUniform(N, Node.Body, X, Placed) && P.Deps.isLegal(Copy, Placed)) {
        Copy.Weight = Share;
        HasEdges = true;
        return Copy;
      }
      Copy.Lanes = Copy.Vectors = 1;
    }
    for (const Plan *&Child : Copy.Children)
      Child = &Self(Self, *Child, Placed | setOf(X));
    return Copy;
  };
  CounterSet Outer = outerLoops(*Body[0], Depth);
  Plan &Edge =
      P.Make.sequence({&Improve(Improve, P.Make.original(Part, Outer), Outer)});
  Edge.IsResident = true;
  return Edge;
}
/// Finds the register tile, and each statement's row and column.
bool BlockPlanner::findShape() {
  Statements Hot;
  for (const Group &G : Groups)
    for (unsigned Member : G.Members) {
      const System &Domain = Body[Member]->Domain;
      if ((HasColumns && !hasUnitSlopes(Domain)) ||
          any_of(Domain, [&](const Polynomial &C) {
            return std::abs(C.slope(G.Counters[Along])) > 1;
          }))
        return false;
      Hot.push_back(Body[Member]);
    }
  Main = heaviest(P.Costs, Hot);
  Axes = groupOf(find(Body, Main) - Body.begin())->Counters;
  Shape = P.shape(Hot, Axes[Row], Axes[Column], setOf(Axes[Along]));
  return Shape.Rows > 1 && embed(Row) &&
         (!HasColumns || (Shape.Lanes > 1 && embed(Column)));
}

/// The innermost tile, of one register tile's rows. Cuts \p InBox down to it.
Plan &BlockPlanner::addBlock(Statements &InBox) {
  Plan &Rows = P.Make.tile(InBox, Coordinates[Row], Shape.Rows, Tall);
  Rows.Kind = Plan::Block;
  Rows.Blocked = Result;
  Result->DepthTile = Deep;
  Result->BodyFirst = N.addLocal();
  Result->BodyLast = N.addLocal();
  for (const Group &G : Groups)
    findCuts(G, Rows, Wide);
  return Rows;
}

/// Fits the panel into \p Bytes, and the box's columns and depth to the panel.
bool BlockPlanner::sizePanel(int64_t Bytes, int64_t MaxDepth) {
  int64_t StepBytes = 0;
  for (const Kernel &K : Result->Kernels) {
    int64_t Bits = 0;
    for (const Expr *E : K.Packed)
      Bits += E->Ty->getScalarSizeInBits();
    StepBytes = std::max(StepBytes, Wide->Size * Bits / 8);
  }
  if (StepBytes == 0 || Bytes / StepBytes < MinDepth)
    return false;

  // The rows' own operands come from far away once for each panel, so it is
  // made wide. That would also widen the slow corner of a factorisation, or the
  // scalars' buffers.
  if (!P.M.IsFrugal && !cutsColumns(Result->Starts) &&
      !cutsColumns(Result->Ends) &&
      !is_contained(make_second_range(Expanded), Column))
    Result->Strips = std::clamp<int64_t>(
        std::min(PanelWidth, Bytes / PanelDepth) / StepBytes, 1,
        P.M.SmallTiles ? 2 : 8);
  Wide->Size *= Result->Strips;
  StepBytes *= Result->Strips;
  Deep->Size = P.M.SmallTiles ? 11 : std::min(Bytes / StepBytes, MaxDepth);
  Result->PanelBytes = Deep->Size * StepBytes;
  return true;
}

void BlockPlanner::describe(Plan &Top) const {
  auto [RowCounter, ColumnCounter, DepthCounter] = Axes;
  int64_t Width = int64_t(Shape.Lanes) * Shape.Vectors;
  Top.Demands = {{Main, {RowCounter}, double(Shape.Rows)}};
  if (!HasColumns) {
    Top.Note = "interleaved " + std::to_string(Shape.Rows) + " iterations of " +
               P.Make.name(RowCounter);
    Top.Demands.push_back({Main, {DepthCounter}, 8.0 * Shape.Rows});
    return;
  }
  Top.Note = "blocked " + P.Make.name(RowCounter) + " and " +
             P.Make.name(ColumnCounter) + " into " +
             std::to_string(Shape.Rows) + " x " + std::to_string(Width) +
             " register tiles over " + P.Make.name(DepthCounter);

  Top.Demands.push_back({Main, {ColumnCounter}, double(Shape.Lanes)});
  Top.Demands.push_back(
      {Main, {DepthCounter}, double(HasEdges ? Width + 48 : MinDepth)});
}

const Plan *BlockPlanner::plan(Symbol Across) {
  if (!findGroups(Across) || !findShape() || !embed(Along) || !findBuffers())
    return nullptr;
  // Kernels share one body. Unless they need each other, each is better off
  // with its own.
  if (HasColumns && Groups.size() > 1 &&
      none_of(P.Deps.components(Body, Depth), [&](const Statements &Part) {
        return all_of(Groups, [&](const Group &G) {
          return is_contained(Part, Body[G.Members[0]]);
        });
      }))
    return nullptr;

  // The stack is shared between the panel and the scalars' elements.
  int64_t Width = int64_t(Shape.Lanes) * Shape.Vectors, RowBytes = 0;
  const int64_t Extents[] = {1, Width, P.M.SmallTiles ? 11 : 64};
  auto IsExpanded = [&](Axis A) {
    return is_contained(make_second_range(Expanded), A);
  };
  if (IsExpanded(Column) && IsExpanded(Along))
    return nullptr;
  for (auto [A, Second] : Expanded)
    RowBytes += A->size() * Extents[Second];
  int64_t Height = Shape.Rows;
  if (HasColumns)
    Height *= P.M.SmallTiles ? 3
              : RowBytes ? P.M.BufferBytes * (IsExpanded(Along) ? 5 : 4) / 8 /
                               RowBytes / Shape.Rows
                         : P.M.L2Bytes / 4096;
  Height = std::min<int64_t>(Height, 4096);
  int64_t Spare = P.M.BufferBytes - Height * RowBytes;
  if (Height == 0 || (Spare < 0 && HasColumns))
    return nullptr;

  Statements InBox = Body;
  SmallVector<Plan *, 4> Tiles;
  if (HasColumns) {
    // Scalars' elements must outlive the depth, so then it goes inside.
    Tall = Tiles.emplace_back(&P.Make.tile(InBox, Coordinates[Row], Height));
    Tall->Granule = Shape.Rows;
    if (IsExpanded(Column))
      Wide =
          Tiles.emplace_back(&P.Make.tile(InBox, Coordinates[Column], Width));
    Deep = Tiles.emplace_back(&P.Make.tile(InBox, Coordinates[Along], 0));
    Deep->Granule = 1;
    if (!Wide)
      Wide =
          Tiles.emplace_back(&P.Make.tile(InBox, Coordinates[Column], Width));
  }
  Plan &Rows = *Tiles.emplace_back(&addBlock(InBox));
  auto AddKernels = [&] {
    Result->Kernels.clear();
    return all_of(Groups, [&](const Group &G) { return addKernel(G, InBox); });
  };
  if (!AddKernels()) {
    // The step on the diagonal itself may be what the box produces.
    for (Polynomial &End : Result->Ends)
      End = End - End.usesAny(isLocal);
    if (!AddKernels())
      return nullptr;
  }
  addHeadAndTail(InBox);

  for (const Kernel &K : Result->Kernels)
    Rows.Children.push_back(K.Loops);
  append_range(Rows.Children, ArrayRef{Result->Head, Result->Tail});
  if (HasColumns && !sizePanel(Spare, IsExpanded(Along) ? Extents[Along] : 384))
    return nullptr;
  for (auto [A, Second] : Expanded) {
    size_t User = find_if(Body, [A = A](auto *S) { return S->Target == A; }) -
                  Body.begin();
    Plan &Owner = *std::array{Tiles[0], Wide, Deep}[Second];
    Polynomial Element =
        (Coordinates[Row][User] - Tiles[0]->First) * Extents[Second];
    if (Second != Row)
      Element = Element + Coordinates[Second][User] - Owner.First;
    Owner.Buffers.push_back(
        {A->Arr, Element * A->size(), Height * Extents[Second] * A->size()});
  }
  for (auto [Outer, Inner] : zip(Tiles, drop_begin(Tiles)))
    Outer->Children = {Inner};

  if (Wide)
    Wide->CanTrail = true;
  describe(*Tiles[0]);
  return Tiles[0];
}

void Planner::offerBlocks(const Statements &Body, unsigned Depth, Offers &Out) {
  const Statement *Deepest =
      *max_element(Body, [](const Statement *L, const Statement *R) {
        return L->Loops.size() < R->Loops.size();
      });
  ArrayRef<Symbol> Loops = ArrayRef(Deepest->Loops).drop_front(Depth);
  auto Offer = [&](const Statements &From, Symbol Across) {
    const Plan *P = BlockPlanner(*this, From, Depth).plan(Across);
    if (P)
      Out.push_back({P, nullptr});
    return P;
  };
  if (Loops.size() == 3)
    for (Symbol Across : Loops)
      if (any_of(Body, [&](const Statement *S) {
            return S->Loops == Deepest->Loops && S->Target->uses(Across) &&
                   std::abs(S->Target->stride(Across).value_or(CacheLine)) <=
                       4 * S->Target->size() &&
                   !all_of(Loops, [&](Symbol X) { return S->Target->uses(X); });
          }))
        Offer(Body, Across);

  // Scalar rows only help a loop that waits on itself.
  if (Loops.size() != 2 || !Costs.waitsOnItself(Body, *Deepest))
    return;
  // A row that needs the one above it can run a few steps behind that. The
  // least lag with which no row waits within a step is the best.
  int64_t Lag = 0;
  for (const Dependence *D : Deps.among(Body, Depth)) {
    if (D->Level != Depth || !D->SourceWrites || D->SinkWrites ||
        D->Source->Loops != Deepest->Loops || D->Sink->Loops != Deepest->Loops)
      continue;
    if (std::optional<int64_t> Least =
            N.Solve.minimum(D->Pairs, primed(Loops[1]) - Loops[1]))
      Lag = std::max(Lag, 1 - *Least);
  }
  if (Lag > 0 && Lag <= MaxLag && none_of(Body, [](const Statement *S) {
        return any_of(S->reads(), std::mem_fn(&Access::Clamped));
      })) {
    Statements Skewed = Body;
    for (const Statement *&S : Skewed)
      if (S->Loops.size() == Depth + 2)
        S = N.substitute(*S, S->Loops.back(), S->Loops.back() - Loops[0] * Lag);
    if (Offer(Skewed, Symbol::None)) {
      Plan &Wave = Make.add(*Out.back().P);
      Wave.Note += " as a wavefront";
      Wave.Weight = 0.8;
      // A short chain of integers leaves little to pay for the two triangles.
      if (Deepest->Target->Ty->isIntegerTy())
        Wave.Demands.push_back({Deepest, {Loops[1]}, 256});
      Out.back().P = &Wave;
      return;
    }
  }
  Offer(Body, Symbol::None);
}
} // namespace polly::nest
