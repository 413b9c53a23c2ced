//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flat offsets into subscripts.
//
// The strides are guessed from the counters' coefficients. A bad guess cannot
// give a wrong result: any split is right as long as each remainder stays
// within a window of its stride's width, and the guard tests that.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Arrays.h"
#include "polly/Nest/GuardBuilder.h"
#include <cmath>

using namespace llvm;

namespace polly::nest {

/// A smaller constant stride stays in the subscript, as that of a pixel does.
static constexpr int64_t MinRowLength = 16;

static double typical(const Polynomial &P) {
  return P.evaluate([](Symbol) { return TypicalSize; });
}

/// The likely strides, greatest first.
static SmallVector<Polynomial, 4> guessStrides(ArrayRef<Polynomial> Offsets) {
  SmallVector<Polynomial, 8> Seen;
  for (const Polynomial &Offset : Offsets)
    for (Symbol X : Offset.symbols()) {
      Polynomial Step = Offset.coefficient(X);
      if (Step.leading().Coefficient < 0)
        Step = -Step;
      if (isCounter(X) &&
          (!Step.isConstant() || Step.constant() >= MinRowLength))
        Seen.push_back(Step);
    }
  SmallVector<Polynomial, 8> Candidates = Seen;
  stable_sort(Candidates, [&](const Polynomial &L, const Polynomial &R) {
    return std::pair(count(Seen, R), R.terms().size() * -1.0) <
           std::pair(count(Seen, L), L.terms().size() * -1.0);
  });

  // A diagonal's `n + 1` and every other row's `2 * n` are no new strides.
  auto IsNearMultiple = [](const Polynomial &P, const Polynomial &Stride) {
    Polynomial Factor = P.quotient(Stride), Rest = P - Factor * Stride;
    return Factor.isConstant() && !Factor.isZero() &&
           Factor.constant() < MinRowLength && Rest.isConstant() &&
           std::abs(Rest.constant()) < MinRowLength / 2;
  };
  SmallVector<Polynomial, 4> Strides;
  for (const Polynomial &P : Candidates)
    if (none_of(Strides, [&](auto &S) { return IsNearMultiple(P, S); })) {
      erase_if(Strides, [&](auto &S) { return IsNearMultiple(S, P); });
      Strides.push_back(P);
    }
  stable_sort(Strides, [](const Polynomial &L, const Polynomial &R) {
    return std::pair(!L.isConstant(), typical(L)) >
           std::pair(!R.isConstant(), typical(R));
  });
  return Strides;
}

std::optional<std::vector<SmallVector<Polynomial, 2>>>
delinearize(Nest &N, GuardBuilder &Tests, ArrayRef<Polynomial> Offsets,
            ArrayRef<MemoryEvent *> Events) {
  std::vector<SmallVector<Polynomial, 2>> Subscripts(Offsets.size());
  SmallVector<Polynomial, 8> Rests(Offsets);
  for (const Polynomial &Stride : guessStrides(Offsets)) {
    SmallVector<Polynomial, 8> Outer, Inner;
    int64_t Least = 0;
    for (auto [Rest, E] : zip(Rests, Events)) {
      Polynomial Quotient = Rest.quotient(Stride);
      System Signs;
      Polynomial Remainder = Rest - Quotient * Stride;
      Greatest Low = N.Solve.lowerBounds(E->At.Domain, Remainder, Signs);
      Greatest High = N.Solve.lowerBounds(E->At.Domain, -Remainder, Signs);
      // `[i + 1][-1]` is the last column of `[i]`, but `[i][j - 1]` is a halo.
      if (!Low.empty() && !High.empty()) {
        double First = typical(Low[0]), Last = -typical(High[0]);
        bool Behind = Last < 0 || (Stride.isConstant() && Low[0].isConstant() &&
                                   First < -MinRowLength / 2.0);
        Quotient = Quotient - Behind;
        Remainder = Remainder + Stride * Behind;
        if (Low[0].isConstant() && !Behind)
          Least = std::min(Least, Low[0].constant());
      }
      Outer.push_back(Quotient);
      Inner.push_back(Remainder);
    }
    auto Window = [&](const Polynomial &P) {
      return between(Least, P, Stride + (Least - 1));
    };
    // Constant strides are affine as they stand, so they need not be split.
    if (Stride.isConstant() && any_of(zip(Inner, Events), [&](auto Pair) {
          auto [P, E] = Pair;
          return !P.usesAny(isParameter) && none_of(E->At.Domain, [](auto &C) {
            return C.usesAny(isParameter);
          }) && !Tests.isPlausible(Window(P), E->At);
        }))
      continue;
    for (auto [P, E] : zip(Inner, Events))
      if (!Tests.require(Window(P), E->At, E->Inst))
        return std::nullopt;
    for (auto [S, P] : zip(Subscripts, Outer))
      S.push_back(P);
    Rests = Inner;
  }

  for (auto [S, Rest, E] : zip(Subscripts, Rests, Events)) {
    S.push_back(Rest);
    if (!all_of(S, std::mem_fn(&Polynomial::isAffine))) {
      N.reject(E->Inst, "the rows of this array cannot be told apart");
      return std::nullopt;
    }
    if (!Tests.admit(System(S.begin(), S.end())))
      return std::nullopt;
  }
  return Subscripts;
}

} // namespace polly::nest
