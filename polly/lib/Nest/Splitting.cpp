//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Split off the few iterations that hold back the rest.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Planner.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace polly::nest {

Statements Planner::restricted(const Statements &Body, const System &Part) {
  Statements Piece;
  for (const Statement *S : Body) {
    Statement Copy = *S;
    Copy.Domain = N.Solve.simplify(Part & S->Domain, {});
    if (!N.Solve.isEmpty(Copy.Domain & N.Test.Known))
      Piece.push_back(N.add(std::move(Copy)));
  }
  return Piece;
}

/// One iteration of an innermost loop may write what all the others read, as
/// `d[i][k]` is in `d[i][j] = min(d[i][j], d[i][k] + d[k][j])`. The iterations
/// before it, and those after it, are independent.
void Planner::offerSplit(const Statements &Body, unsigned Depth, Offers &Out) {
  Symbol X = Body[0]->Loops[Depth];
  for (const Dependence *D : Deps.among(Body, Depth)) {
    if (D->Level != Depth || !D->SourceWrites || D->SinkAccess->uses(X))
      continue;
    for (auto [Written, Read] :
         zip(D->SourceAccess->Subscripts, D->SinkAccess->Subscripts)) {
      if (std::abs(Written.slope(X)) != 1)
        continue;
      Polynomial Pivot = X - (Written - Read) * Written.slope(X);
      std::vector<const Plan *> Pieces;
      for (const System &Part :
           {less(X, Pivot), equal(X, Pivot), less(Pivot, X)}) {
        Statements Piece = restricted(Body, Part);
        if (Piece.empty())
          return;
        CounterSet Placed = outerLoops(*Body[0], Depth);
        bool IsPivot = Pieces.size() == 1;
        Plan &P = Make.add(IsPivot ? Make.original(Piece, Placed)
                                   : unchanged(Piece, Placed));
        if (!IsPivot && P.Lanes == 1)
          return;
        P.Weight = IsPivot ? 4 / Costs.trips(*Body[0], X) : 0.5;
        Pieces.push_back(&P);
      }
      Plan &Result = Make.sequence(Pieces);
      Result.Note = "vectorised " + Make.name(X) +
                    " on either side of the one iteration that the others read";
      Result.Demands.push_back({Body[0], {X}, 4.0 * Pieces[0]->Lanes});
      Out.push_back({&Result, nullptr});
      return;
    }
  }
}

/// \p P, as it is where each minimum or maximum that varies with \p X takes the
/// operand that does. Adds the conditions for that to \p Where.
static Polynomial withoutClamps(Nest &N, const Polynomial &P, Symbol X,
                                System &Where) {
  return P.map([&](Symbol S) -> Polynomial {
    if (!(N.hiddenCounters(S) & setOf(X)) || !N.parameter(S).isExtremum())
      return S;
    const Parameter &Clamp = N.parameter(S);
    SmallVector<Polynomial, 2> Arms;
    for (const Polynomial &Arm : Clamp.Operands)
      Arms.push_back(withoutClamps(N, Arm, X, Where));
    auto *Moving = find_if(Arms, [&](auto &Arm) { return Arm.uses(X); });
    if (Moving == Arms.end())
      return S;
    for (const Polynomial &Arm : Arms)
      Where = Where & (Clamp.Kind == Parameter::Least ? atMost(*Moving, Arm)
                                                      : atMost(Arm, *Moving));
    return *Moving;
  });
}

/// Near an image's edge, a filter skips or clamps the taps that fall outside.
/// Further in, all iterations are alike and can run side by side.
void Planner::offerSteadyPart(const Statements &Body, unsigned Depth,
                              Offers &Out) {
  Symbol X = Body[0]->Loops[Depth];
  CounterSet Placed = outerLoops(*Body[0], Depth);
  auto IsInner = [&](Symbol Y) { return isCounter(Y) && Y > X; };
  bool IsClamped = any_of(Body, [&](const Statement *S) {
    return any_of(S->reads(), [&](auto *A) { return A->Clamped & setOf(X); });
  });
  if (none_of(Body,
              [&](const Statement *S) {
                return S->Target->isContiguous(X) && !S->Target->isScalar();
              }) ||
      (!IsClamped && isUniform(N, Body, X, Placed)))
    return;

  // A bound holds for all of the inner loops if it does at their far ends.
  System Steady;
  Statements Unclamped;
  for (const Statement *S : Body) {
    System Inner = S->Domain, Bounds = S->Domain;
    erase_if(Inner, [&](const Polynomial &P) { return P.uses(X); });
    Unclamped.push_back(N.add(N.rewrite(
        *S,
        [&](const Access *A) {
          Access Copy = *A;
          Copy.Offset = withoutClamps(N, A->Offset, X, Bounds);
          return N.get(Copy);
        },
        [](const Polynomial &P) { return P; })));
    for (Polynomial P : Bounds) {
      if (N.hiddenCounters(P) || !P.isAffine() ||
          (!P.uses(X) && !is_contained(S->Domain, P)))
        return;
      if (!P.uses(X))
        continue;
      for (Symbol Y : reverse(S->Loops)) {
        if (!IsInner(Y) || !P.uses(Y))
          continue;
        auto End = find_if(Inner, [&](const Polynomial &C) {
          return C.slope(Y) == (P.slope(Y) > 0 ? 1 : -1) &&
                 !C.usesAny([&](Symbol Z) { return isCounter(Z) && Z > Y; });
        });
        if (End == Inner.end())
          return;
        P = P - *End * std::abs(P.slope(Y));
      }
      Steady = Steady & System{P};
    }
  }
  // Of two bounds that differ by a parameter, such as a radius, take the one
  // that is tighter when that is large.
  Polynomial Ends[2];
  for (const Polynomial &P : Steady) {
    Polynomial &End = Ends[P.slope(X) < 0];
    if (End.isZero() ||
        (P - End).evaluate([](Symbol) { return TypicalSize; }) < 0)
      End = P;
  }
  const Polynomial &Lower = Ends[0], &Upper = Ends[1];
  if (Lower.slope(X) != 1 || Upper.slope(X) != -1 ||
      (Lower + Upper).usesAny(isCounter) ||
      ((Lower + Upper).isConstant() && (Lower + Upper).constant() < 16))
    return;

  Statements Before = restricted(Body, less(Lower, 0)),
             After = restricted(Body, less(Upper, 0) & System{Lower}),
             Middle = restricted(Unclamped, Steady);
  // The other bounds hold in the middle, or it is empty but for its ends.
  if (Middle.empty() || !isUniform(N, Middle, X, Placed) ||
      !all_of(Body, [&](const Statement *S) {
        return N.Solve.implies(S->Domain & System{Lower, Upper} & N.Test.Known,
                               Steady);
      }))
    return;
  std::vector<const Plan *> Pieces;
  for (const Statements *Piece : {&Before, &Middle, &After}) {
    if (Piece->empty())
      continue;
    Plan &P = Make.add(Piece == &Middle ? planLoop(Middle, Depth)
                                        : Make.original(*Piece, Placed));
    if (Piece != &Middle)
      P.Weight = 0.02;
    Pieces.push_back(&P);
  }
  Plan &Result = Make.sequence(Pieces);
  if (!Result.isTransformed() && !IsClamped)
    return;
  Result.Note = "split the ends off " + Make.name(X);
  Out.push_back({&Result, nullptr});
}

} // namespace polly::nest
