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

#ifndef POLLY_NEST_GUARDBUILDER_H
#define POLLY_NEST_GUARDBUILDER_H

#include "polly/Nest/ControlFlow.h"
#include "llvm/ADT/DenseSet.h"

namespace polly::nest {

/// Reduces what must hold in every iteration to tests on the parameters alone,
/// and appends them to the nest's guard.
///
/// Steps are added in the order of the text. So by the time the guard loads a
/// bound or a pointer, it has passed every test that the program would have
/// passed on its way to that load.
class GuardBuilder {
public:
  GuardBuilder(Nest &N, IndexAnalysis &Indices, const ControlFlow &Flow)
      : N(N), Indices(Indices), Flow(Flow) {}

  /// Tests that \p Needs holds whenever control is \p At. Rejects the nest,
  /// blaming \p Blame, if it never can.
  bool require(const System &Needs, const Schedule &At,
               const llvm::Instruction *Blame);
  /// Tests that one of some polynomials in the parameters is at least zero.
  bool requireAny(const Greatest &Ways);
  /// Tests that the values that have been taken to be equal are.
  bool confirmEqualities();
  /// Tests that each length that has been measured is that of all its rows.
  bool confirmRowLengths();
  /// Tests that control does get to \p At.
  bool requireReached(const Schedule &At, const llvm::Instruction *Blame);
  /// Whether \p Needs would hold for typical sizes.
  bool isPlausible(const System &Needs, const Schedule &At);

  /// Computes the parameters in \p P.
  bool define(const Polynomial &P);
  /// Computes the parameters in \p Bounds, and tests that they are small enough
  /// for arithmetic on loop bounds never to overflow.
  bool admit(const System &Bounds);

  /// From the least of \p Low to the greatest of \p High.
  std::optional<Interval> interval(const Polynomial &Low,
                                   const Polynomial &High, const Schedule &At,
                                   const llvm::Instruction *Blame);

  /// The very range of the affine \p P, for entries that the guard will load.
  std::optional<Interval> tightInterval(const Polynomial &P, const Schedule &At,
                                        const llvm::Instruction *Blame);

  /// The loads whose values the guard has taken to be fixed.
  bool isIndexLoad(const llvm::Instruction &Load) const;

private:
  bool define(Symbol S);
  bool measureRow(Symbol Length);
  const llvm::Instruction *sourceOf(Symbol S) const;
  bool requireSafe(const llvm::Instruction &Load);
  /// The tests that make `P >= 0` at \p At. An empty one never passes.
  llvm::SmallVector<Greatest, 2> testsFor(const Polynomial &P,
                                          const Schedule &At);

  Nest &N;
  IndexAnalysis &Indices;
  const ControlFlow &Flow;
  llvm::DenseSet<Symbol> Defined, Admitted;
  /// What the parameters' types say.
  System Ranges;
  std::vector<Greatest> Tested;
  size_t NumConfirmed = 0;
  std::vector<step::MeasureRow> Measured;
};

} // namespace polly::nest

#endif // POLLY_NEST_GUARDBUILDER_H
