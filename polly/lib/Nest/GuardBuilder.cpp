//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turn assumptions into a run-time test.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/GuardBuilder.h"
#include "polly/Nest/IndexAnalysis.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include <numeric>

using namespace llvm;

namespace polly::nest {

/// Sizes and offsets are below this in magnitude, or the original loop runs.
static constexpr int64_t ParameterLimit = int64_t(1) << 48;
static constexpr unsigned MaxSteps = 200;

SmallVector<Greatest, 2> GuardBuilder::testsFor(const Polynomial &P,
                                                const Schedule &At) {
  if (N.hiddenCounters(P)) {
    System Parts;
    SmallVector<Polynomial, 2> Lows = N.underestimates(P, Parts);
    append_range(Parts, Lows);
    SmallVector<Greatest, 2> Tests;
    for (const Polynomial &Part : Parts)
      append_range(Tests, Part == P ? SmallVector<Greatest, 2>(1)
                                    : testsFor(Part, At));
    return Tests;
  }
  // Only the ranges of types can prove a test against a type's limit.
  System Known = N.Test.Known;
  if (!isInt<7>(P.constant()))
    Known = Known & Ranges;
  if (P.isAffine() && N.Solve.implies(At.Domain & Known, P))
    return {};
  if (!P.usesAny(isCounter))
    return {P.isConstant() ? Greatest() : Greatest{P}};

  if (P.isAffine()) {
    Greatest Escapes;
    for (const Polynomial &C : N.Solve.simplify(
             N.Solve.project(At.Domain & less(P, 0), isParameter), Known))
      Escapes.push_back(-C - 1);
    return {Escapes};
  }
  System Signs;
  Greatest Bounds = N.Solve.lowerBounds(At.Domain, P, Signs);
  SmallVector<Greatest, 2> Tests;
  for (const Polynomial &Sign : Signs)
    append_range(Tests, testsFor(Sign, At));
  if (none_of(Bounds, [&](const Polynomial &B) {
        return B.isAffine() && N.Solve.implies(Known, B);
      })) {
    erase_if(Bounds, [](const Polynomial &B) { return B.isConstant(); });
    Tests.push_back(Bounds);
  }
  return Tests;
}

bool GuardBuilder::isPlausible(const System &Needs, const Schedule &At) {
  return all_of(Needs, [&](const Polynomial &Need) {
    return all_of(testsFor(Need, At), [](const Greatest &Test) {
      return any_of(Test, [](const Polynomial &P) {
        return P.evaluate([](Symbol) { return TypicalSize; }) >= 0;
      });
    });
  });
}

bool GuardBuilder::require(const System &Needs, const Schedule &At,
                           const Instruction *Blame) {
  for (const Polynomial &Need : Needs) {
    if (!admit({Need}))
      return false;
    for (const Greatest &Test : testsFor(Need, At)) {
      if (Test.empty() || !all_of(Test, std::mem_fn(&Polynomial::isValid)))
        return N.reject(Blame, "an index here wraps around, or a check here "
                               "fails, in some iteration");
      if (is_contained(Tested, Test))
        continue;
      Tested.push_back(Test);
      N.Test.Steps.emplace_back(step::Require{Test});
      // Limits on sizes are of no use later, and would slow the solver.
      if (Test.size() == 1 && Test[0].isAffine())
        (isInt<16>(Test[0].constant()) ? N.Test.Known : Ranges)
            .push_back(Test[0]);
    }
  }
  return N.Test.Steps.size() <= MaxSteps ||
         N.reject(Blame, "it would need too many run-time tests");
}

bool GuardBuilder::requireAny(const Greatest &Ways) {
  if (!admit({Ways.begin(), Ways.end()}))
    return false;
  N.Test.Steps.emplace_back(step::Require{Ways});
  return true;
}

bool GuardBuilder::confirmEqualities() {
  for (const auto &[L, R] : drop_begin(Indices.Equalities, NumConfirmed)) {
    if (!define(L) || !define(R))
      return false;
    for (const Polynomial &P : equal(L, R))
      N.Test.Steps.emplace_back(step::Require{{P}});
  }
  NumConfirmed = Indices.Equalities.size();
  return true;
}
bool GuardBuilder::requireReached(const Schedule &At,
                                  const Instruction *Blame) {
  if (!hasUnitSlopes(At.Domain))
    return N.reject(Blame, "this load cannot safely be made before the nest");
  return require(N.Solve.project(At.Domain, isParameter), {}, Blame);
}

bool GuardBuilder::requireSafe(const Instruction &Load) {
  Place At = Flow.placeOf(Load);
  auto Unsafe = [&] {
    return N.reject(&Load, "this bound or pointer is not always loaded; read "
                           "it into a local variable before the nest");
  };
  if (!At.Conditions.empty())
    return Unsafe();
  if (!N.Test.HasSideExits)
    return requireReached(At, &Load);

  // A side exit further down the text could come first, unless the load is made
  // in the very first iteration.
  for (Symbol X : reverse(At.Loops)) {
    std::optional<Polynomial> Start = Flow.start(X);
    if (!Start)
      return Unsafe();
    At.Domain = substitute(At.Domain, X, *Start);
  }
  return N.Solve.isEmpty(At.Domain) ? Unsafe() : require(At.Domain, {}, &Load);
}

const Instruction *GuardBuilder::sourceOf(Symbol S) const {
  const Instruction *Best = nullptr;
  auto Rank = [&](const Instruction &I) {
    Place At = Flow.placeOf(I);
    return std::pair(At.Conditions.size(), At.Order);
  };
  for (const Instruction *I : Indices.Sources.lookup(S))
    if (Flow.reaches(*I) && (!Best || Rank(*I) < Rank(*Best)))
      Best = I;
  return Best;
}

/// The address of the first of the table's words that make up \p Length.
static const Polynomial &entryOf(const Nest &N, Symbol Length) {
  return N.parameter(N.parameter(Length).Operands[0].symbols()[0]).Operands[0];
}

/// The greatest common divisor of the counters' slopes in \p P.
static int64_t commonStep(const Polynomial &P) {
  int64_t Step = 0;
  for (Symbol X : P.symbols())
    if (isCounter(X))
      Step = std::gcd(Step, P.slope(X));
  return Step;
}

static bool rejectRows(Nest &N, const Instruction *Load) {
  return N.reject(Load, "the lengths of these rows cannot be tested before the "
                        "nest starts");
}

bool GuardBuilder::measureRow(Symbol Length) {
  const Polynomial &Sum = N.parameter(Length).Operands[0];
  Polynomial Entry = entryOf(N, Length);
  const Instruction *Load = sourceOf(Sum.symbols()[0]);
  step::MeasureRow Step{Length, N.baseOf(Entry), {}, {}};
  for (Symbol Field : Sum.symbols()) {
    Polynomial Offset = N.parameter(Field).Operands[0] - Entry;
    if (!Offset.isConstant() || !sourceOf(Field))
      return rejectRows(N, Load);
    Step.Fields.emplace_back(Offset.constant(), Sum.slope(Field));
  }
  if (!define(Entry) || !requireSafe(*Load))
    return false;
  Place At = Flow.placeOf(*Load);
  Entry = Entry - Step.Table;
  if (N.Test.HasSideExits)
    for (Symbol X : reverse(At.Loops))
      Entry = Entry.substitute(X, *Flow.start(X));
  std::optional<Interval> Entries = tightInterval(Entry, At, Load);
  if (!Entries)
    return false;
  Step.Entry = Entries->Low;
  N.Test.Steps.emplace_back(Step);
  Measured.push_back(Step);
  return true;
}

bool GuardBuilder::confirmRowLengths() {
  for (size_t I = 0; I < Measured.size(); ++I) {
    step::MeasureRow Sample = Measured[I];
    Polynomial Entry = entryOf(N, Sample.Defined) - Sample.Table;
    int64_t Stride = commonStep(Entry);
    if (Entry.leading().Coefficient < 0)
      Stride = -Stride;
    for (const Instruction *Load : Indices.Sources.lookup(
             N.parameter(Sample.Defined).Operands[0].symbols()[0])) {
      if (!Flow.reaches(*Load))
        continue;
      Place At = Flow.placeOf(*Load);
      if (!At.Conditions.empty() || !requireReached(At, Load))
        return rejectRows(N, Load);
      std::optional<Interval> Entries = tightInterval(Entry, At, Load);
      if (!Entries)
        return false;
      if (none_of(N.Test.Rows, [&](const EvenRows &O) {
            return O.Sample.Defined == Sample.Defined &&
                   O.Entries.Low == Entries->Low &&
                   O.Entries.NegatedHigh == Entries->NegatedHigh;
          }))
        N.Test.Rows.push_back({Sample, *Entries, Stride});
    }
  }
  return true;
}
bool GuardBuilder::define(Symbol S) {
  if (!isParameter(S) || !Defined.insert(S).second)
    return true;
  const Parameter &P = N.parameter(S);
  if (P.Kind == Parameter::RowField)
    return N.reject(sourceOf(S), "this value differs from row to row");
  if (P.Kind == Parameter::RowLength)
    return measureRow(S);
  for (const Polynomial &Operand : P.Operands)
    if (!(P.Kind == Parameter::Quotient || P.isExtremum() ? admit({Operand})
                                                          : define(Operand)))
      return false;
  if (P.Counters)
    return true;
  auto *Load = dyn_cast_or_null<LoadInst>(P.V);
  bool MayFault =
      P.Kind == Parameter::Operation && Load &&
      !isDereferenceablePointer(Load->getPointerOperand(), Load->getType(),
                                Load->getDataLayout());
  if (MayFault && (!sourceOf(S) || Indices.mayBeStale(P.Operands[0])))
    return N.reject(Load, "this bound or pointer is loaded too late to be "
                          "tested; read it into a local variable first");
  if (MayFault && !requireSafe(*sourceOf(S)))
    return false;
  N.Test.Steps.emplace_back(step::Define{S, MayFault});
  return true;
}

bool GuardBuilder::define(const Polynomial &P) {
  return all_of(P.symbols(), [&](Symbol S) { return define(S); });
}

bool GuardBuilder::admit(const System &Bounds) {
  for (const Polynomial &P : Bounds)
    for (Symbol S : P.symbols()) {
      if (!define(S))
        return false;
      if (!isParameter(S) || N.parameter(S).Counters ||
          !Admitted.insert(S).second)
        continue;
      unsigned Bits = N.parameter(S).Ty->getScalarSizeInBits();
      if (Bits && Bits <= 48) {
        append_range(Ranges, between(minIntN(Bits), S, maxIntN(Bits)));
        continue;
      }
      for (const Polynomial &C : between(-ParameterLimit, S, ParameterLimit)) {
        N.Test.Steps.emplace_back(step::Require{{C}});
        Ranges.push_back(C);
      }
    }
  return true;
}

std::optional<Interval> GuardBuilder::interval(const Polynomial &Low,
                                               const Polynomial &High,
                                               const Schedule &At,
                                               const Instruction *Blame) {
  System Signs;
  Interval Result{N.Solve.lowerBounds(At.Domain, Low, Signs),
                  N.Solve.lowerBounds(At.Domain, -High, Signs)};
  if (Result.Low.empty() || Result.NegatedHigh.empty()) {
    N.reject(Blame, "the range of this address cannot be bounded");
    return std::nullopt;
  }
  if (!require(Signs, At, Blame))
    return std::nullopt;
  return Result;
}

std::optional<Interval> GuardBuilder::tightInterval(const Polynomial &P,
                                                    const Schedule &At,
                                                    const Instruction *Blame) {
  Polynomial Fixed =
      P.map([](Symbol S) { return isCounter(S) ? 0 : Polynomial(S); });
  int64_t Step = commonStep(P);
  Symbol Steps = N.addLocal();
  Interval Result;
  bool IsTight = !Indices.mayBeStale(P);
  if (Step == 0)
    Result = {{P}, {-P}};
  else
    for (const Polynomial &C : N.Solve.project(
             At.Domain & equal(Steps, *(P - Fixed).divideExactly(Step)),
             [](Symbol S) { return !isCounter(S); })) {
      int64_t Slope = C.slope(Steps);
      IsTight &= std::abs(Slope) <= 1;
      if (Slope)
        (Slope > 0 ? Result.Low : Result.NegatedHigh)
            .push_back(Fixed * Slope - C.substitute(Steps, 0) * Step);
    }
  if (IsTight && !Result.Low.empty() && !Result.NegatedHigh.empty())
    return Result;
  N.reject(Blame, "the rows that this reads cannot be listed before the nest");
  return std::nullopt;
}

bool GuardBuilder::isIndexLoad(const Instruction &Load) const {
  return any_of(Indices.Sources, [&](const auto &Entry) {
    return (Defined.contains(Entry.first) || Indices.isRowField(Entry.first)) &&
           is_contained(Entry.second, &Load);
  });
}

} // namespace polly::nest
