//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One form for nests that are written differently.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Model.h"
#include "polly/Nest/ModelBuilder.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace polly::nest {

/// Whether the scalar \p Variable can live in the element that \p Last, its
/// last reader, overwrites anyway.
static bool canLiveInTarget(Nest &N, const Access *Variable,
                            const Statement &Last) {
  const Access *Target = Last.Target;
  if (Target == Variable || Target->Ty != Variable->Ty ||
      !Last.Guards.empty() || Last.Loops != Variable->Arr->Private ||

      is_contained(make_second_range(N.Results), Variable))
    return false;

  auto Touches = [&](const Statement *S, const Array *Arr) {
    return any_of(S->accesses(),
                  [&](const Access *A) { return A->Arr == Arr; });
  };
  for (const Statement *Write : N.Body) {
    if (Write->Order > Last.Order && Touches(Write, Variable->Arr))
      return false;
    if (Write->Target != Variable)
      continue;
    if (!N.Solve.implies(Write->Domain & N.Test.Known, Last.Domain))
      return false;
    // Nothing else may use the element once the scalar has moved in.
    for (const Statement *S : N.Body) {
      if (S->Order > Last.Order ||
          (S->Order <= Write->Order &&
           S->sharedLoops(*Write) <= Last.Loops.size()))
        continue;
      // Only one edge into a block is taken, but each tests its own guards.
      bool IsOther = S->Choice && S->Choice == Write->Choice;
      Statement Tests = *S;
      if (IsOther)
        Tests.Value = N.read(Variable);
      for (const Access *A : S == &Last ? S->reads() : Tests.accesses())
        if (A->Arr == Target->Arr &&
            !N.Solve.isEmpty(Write->Domain & primed(S->Domain) &
                             sameIteration(Last.Loops) &
                             sameElement(*Target, *A)))
          return false;
    }
  }
  return true;
}

/// Makes `s = 0; for (k) s += x; C[i][j] = s` accumulate in `C[i][j]`.
static void moveScalarsToMemory(Nest &N) {
  for (size_t I = N.Body.size(); I-- > 0;)
    for (const Access *Variable : N.Body[I]->reads()) {
      if (!Variable->isScalar() || !canLiveInTarget(N, Variable, *N.Body[I]))
        continue;
      const Access *Target = N.Body[I]->Target;
      for (const Statement *&S : N.Body) {
        Statement Moved = N.rewrite(
            *S, [&](const Access *A) { return A == Variable ? Target : A; },
            [](const Polynomial &P) { return P; });
        Moved.OwnsTarget |= S->Target == Variable;
        S = N.add(std::move(Moved));
      }
    }
  erase_if(N.Body, [](const Statement *S) {
    return S->Value->From == S->Target && S->Target->Arr->Written;
  });
}

/// Makes a loop that counts `c` from zero over `a[i + c]` count `i + c`.
static void shiftCounter(Nest &N, Symbol X) {
  SmallVector<const Access *, 8> Accesses;
  SmallVector<Polynomial, 8> Shifts;
  for (const Statement *S : N.Body)
    for (const Access *A : S->accesses()) {
      if (A->isScalar() || !A->uses(X))
        continue;
      if (A->Clamped)
        return;
      Accesses.push_back(A);
      if (Polynomial Step = A->Offset.coefficient(X); !Step.isZero()) {
        Polynomial Index = A->Offset.quotient(Step), Shift = Index.constant();
        for (Symbol Y : Index.symbols())
          if (isCounter(Y) && Y < X && std::abs(Index.slope(Y)) == 1)
            Shift = Shift + Y * Index.slope(Y);
        if (std::abs(Shift.constant()) < 8)
          Shifts.push_back(Shift);
      }
      for (const Polynomial &P : A->Subscripts)
        if (std::abs(P.slope(X)) == 1)
          Shifts.push_back(P * P.slope(X) - X);
    }

  // The fewer counters each address has, the more reuse there is to be seen.
  // The plainer the subscripts, the better different loops line up.
  auto Clutter = [&](const Polynomial &Shift) {
    std::pair<unsigned, unsigned> Count;
    for (const Access *A : Accesses) {
      for (const Polynomial *P : {&A->Row, &A->Offset})
        Count.first += popcount(countersOf(P->substitute(X, X - Shift)));
      for (const Polynomial &P : A->Subscripts)
        Count.second += P.substitute(X, X - Shift).terms().size();
    }
    return Count;
  };
  Polynomial Best;
  for (const Polynomial &Shift : Shifts)
    if (!Shift.usesAny([&](Symbol Y) { return isCounter(Y) && Y >= X; }) &&
        (Shift.isConstant() || countersOf(Shift)) &&
        Clutter(Shift) < Clutter(Best))
      Best = Shift;
  if (!Best.isZero())
    for (const Statement *&S : N.Body)
      if (is_contained(S->Loops, X))
        S = N.substitute(*S, X, X - Best);
}
void normalize(Nest &N) {
  moveScalarsToMemory(N);
  N.renumber();
  SmallVector<Symbol, 8> Counters;
  for (const Statement *S : N.Body)
    append_range(Counters, S->Loops);
  sort(Counters);
  Counters.erase(unique(Counters), Counters.end());
  for (Symbol X : Counters)
    shiftCounter(N, X);
}

} // namespace polly::nest
