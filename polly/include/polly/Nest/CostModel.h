//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// How long a plan takes.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_COSTMODEL_H
#define POLLY_NEST_COSTMODEL_H

#include "polly/Nest/Dependences.h"
#include "polly/Nest/Machine.h"

namespace polly::nest {

/// Estimates cycles on an out-of-order core. An innermost loop takes the
/// longest of three times: that of its instructions, that of its slowest
/// recurrence, and that of its traffic beyond the second-level cache. The
/// original nest is costed as a plan like any other, with the vectorisation
/// that LLVM gives it.
class CostModel {
public:
  CostModel(Nest &N, Dependences &Deps, const Machine &M)
      : N(N), Deps(Deps), M(M) {}

  /// The cycles that \p P takes over the whole nest, for typical sizes. With
  /// \p InCache, as if all its data were in the first-level cache.
  double cycles(const Plan &P, bool InCache = false);

  /// The loop \p X around \p S runs at most the least of these times.
  llvm::SmallVector<Polynomial, 2> tripBounds(const Statement &S, Symbol X);
  double trips(const Statement &S, Symbol X);
  double iterations(const Statement &S);
  /// Whether \p D can hold for some sizes.
  bool canMeet(const Demand &D);

  /// Whether the innermost loop around \p S, of those in \p Body, spends its
  /// time waiting for its last iteration.
  bool waitsOnItself(const Statements &Body, const Statement &S);

  /// The lanes in a vector of \p Body's widest type.
  unsigned lanes(const Statements &Body) const;

private:
  struct Context;
  double cycles(const Plan &P, Context C);
  double bodyCycles(const Statements &Run, Context C, bool IsInnermost);
  double issueCycles(const Statements &Run, const Context &C) const;
  double recurrenceCycles(const Statements &Run, Symbol X);
  double memoryCycles(const Statements &Run, const Context &C, double &Stalls);
  bool wouldVectorize(const Statements &Run, Symbol X);
  double trips(const Statement &S, Symbol X, const Context &C);

  Nest &N;
  Dependences &Deps;
  const Machine &M;
  std::map<std::pair<unsigned, Symbol>, double> Trips;
};

/// The operations and accesses in \p Body, as a measure of its code.
unsigned codeSize(const Statements &Body);

} // namespace polly::nest

#endif // POLLY_NEST_COSTMODEL_H
