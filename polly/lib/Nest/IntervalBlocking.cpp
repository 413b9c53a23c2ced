//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Register tiles for dynamic programming over intervals.
//
//   best[i][j] = min over i <= k < j of best[i][k] + best[k + 1][j]
//
// An element needs the ends of its own range of k last, so its steps cannot be
// blocked in order. But the minimum of integers is the same in any order. So a
// tile takes the middle of the range first, for which it needs only tiles that
// are finished, and then the two ends in the original order.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/BlockPlanner.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace polly::nest {

/// The operation by which \p S folds other values into its target, if it does.
static Intrinsic::ID foldOf(const Statement &S) {
  auto OperationOf = [](const Expr &E) {
    auto *Call =
        E.Kind == Expr::Operation ? dyn_cast<MinMaxIntrinsic>(E.V) : nullptr;
    return Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
  };
  Intrinsic::ID Fold = OperationOf(*S.Value);
  bool Keeps = false, Peeks = !S.Guards.empty();
  walk(S.Value, [&](const Expr &E) {
    Keeps |= E.From == S.Target;
    if (OperationOf(E) == Fold || E.From)
      return true;
    walk(&E,
         [&](const Expr &Part) { return !(Peeks |= Part.From == S.Target); });
    return false;
  });
  return Keeps && !Peeks ? Fold : Intrinsic::not_intrinsic;
}

const Plan *BlockPlanner::planUnordered(Symbol Across) {
  if (!findGroups(Across) || Groups.size() != 1 ||
      Groups[0].Members.size() != 1 || !findShape())
    return nullptr;
  Statements InBox = Body;
  Wide = &P.Make.tile(InBox, Coordinates[Column],
                      int64_t(Shape.Lanes) * Shape.Vectors);
  Plan &Rows = addBlock(InBox);
  std::optional<Kernel> K = makeKernel(Groups[0], InBox);
  if (!K)
    return nullptr;

  auto Precedes = [&](const Statements &Sources, const Statements &Sinks) {
    for (const Statement *Source : Sources)
      for (const Statement *Sink : Sinks)
        if (any_of(P.Deps.between(Source, Sink, Depth), [&](auto *D) {
              return !D->SourceWrites || !D->SinkWrites || !foldOf(*Source) ||
                     foldOf(*Source) != foldOf(*Sink);
            }))
          return true;
    return false;
  };
  // What must come before the middle, such as a first value, is the head.
  const Statements &Middle = K->Loops->Body;
  Statements Head, Tail;
  for (auto [Position, S] : enumerate(InBox))
    if (!groupOf(Position))
      (Precedes({S}, Middle) ? Head : Tail).push_back(S);
    else
      for (const System &End : {less(K->Depth, Result->BodyFirst),
                                less(Result->BodyLast, K->Depth)}) {
        Statement Copy = *S;
        Copy.StartsLoop = true;
        Tail.push_back(N.restricted(Copy, End));
      }
  auto UsesScalar = [](const Statement *S) {
    return any_of(S->accesses(), std::mem_fn(&Access::isScalar));
  };
  if (Precedes(Tail, Middle) || Precedes(Tail, Head) ||
      Precedes(Middle, Head) || any_of(Head, UsesScalar) ||
      any_of(Middle, UsesScalar))
    return nullptr;

  Result->Kernels = {*K};
  Result->Head = &planEdge(Head, Result->Starts);
  Result->Tail = &planEdge(Tail, Result->Ends);
  Rows.Children = {K->Loops, Result->Head, Result->Tail};
  Wide->Children = {&Rows};
  Wide->CanTrail = true;
  describe(*Wide);
  return Wide;
}

void Planner::offerIntervals(const Statements &Body, unsigned Depth,
                             Offers &Out) {
  const Statement *Main = heaviest(Costs, Body);
  if (Main->Loops.size() != Depth + 3 || !foldOf(*Main) ||
      Main->Target->Subscripts.size() != 2 ||
      any_of(Body, [&](const Statement *S) {
        return S->sharedLoops(*Main) < Depth + 2 ||
               any_of(S->reads(), std::mem_fn(&Access::Clamped));
      }))
    return;
  Symbol Outer = Main->Loops[Depth], Across = Main->Loops[Depth + 1];
  const Polynomial &Row = Main->Target->Subscripts[0],
                   &Column = Main->Target->Subscripts[1];
  // If the outer loop counts the intervals' lengths, make it count rows.
  Statements ByRows = Body;
  if (Row.uses(Across)) {

    Polynomial NewColumn = Column.uses(Outer) ? Across + Outer : Across;
    Polynomial NewRow = Outer - NewColumn;
    if (!all_of(Deps.among(Body, Depth), [&](const Dependence *D) {
          return Deps.isForward(*D, NewRow, NewRow) &&
                 Deps.isForward(*D, NewColumn, NewColumn);
        }))
      return;
    for (const Statement *&S : ByRows) {
      S = N.substitute(*S, Across, Across + Across - NewColumn);
      S = N.substitute(*S, Outer, Outer + Across);
    }
  }
  if (const Plan *P = BlockPlanner(*this, ByRows, Depth).planUnordered(Across))
    Out.push_back({P, nullptr});
}

} // namespace polly::nest
