//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Budgeted questions about affine constraints.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_SOLVER_H
#define POLLY_NEST_SOLVER_H

#include "polly/Nest/Polynomial.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>

struct isl_ctx;

namespace polly::nest {

/// The nest optimiser's only way to isl. All questions about one nest share a
/// budget, counted in operations and not in time. Past it every answer is the
/// cautious one, and exhausted() tells the caller to give up.
///
/// Constraints that are not affine are ignored, which can only add points.
class Solver {
public:
  explicit Solver(unsigned long Budget) : Budget(Budget) {}
  Solver(const Solver &) = delete;
  Solver &operator=(const Solver &) = delete;
  ~Solver();

  bool exhausted() const { return Exhausted; }
  /// Counts \p Operations of other work against the budget.
  void charge(unsigned long Operations) {
    Spent += Operations;
    Exhausted |= Spent > Budget;
  }
  unsigned long spent() const { return Spent; }

  /// Whether \p S certainly has no point.
  bool isEmpty(const System &S);
  /// Whether `P >= 0` certainly holds throughout \p S.
  bool implies(const System &S, const Polynomial &P);
  bool implies(const System &S, const System &All);

  /// The shadow of \p S on the symbols that \p Keep accepts. It may have points
  /// that no integer point of \p S casts, unless hasUnitSlopes(S).
  System project(const System &S, llvm::function_ref<bool(Symbol)> Keep);
  /// \p S without the constraints that \p Known and the others imply.
  System simplify(System S, const System &Known);
  /// The least value of \p P in \p S, if there is one.
  std::optional<int64_t> minimum(const System &S, const Polynomial &P);
  /// The constraints of the \p Parts that hold in all of them.
  System hull(llvm::ArrayRef<System> Parts);
  /// Whether every point of \p S is in one of the \p Parts.
  bool isCovered(const System &S, llvm::ArrayRef<System> Parts);

  /// Polynomials in the parameters, each of which is at most \p P throughout
  /// \p S, provided that those added to \p Needs are at least zero. \p P may
  /// multiply counters by parameters.
  llvm::SmallVector<Polynomial, 2>
  lowerBounds(const System &S, const Polynomial &P, System &Needs);

private:
  class Problem;

  isl_ctx *Context = nullptr;
  unsigned long Budget, Spent = 0;
  bool Exhausted = false;
  std::map<System, bool> KnownEmpty;
  std::map<std::pair<System, std::vector<Symbol>>, System> KnownShadows;
};

/// Whether every counter in \p S has the coefficient 1 or -1.
bool hasUnitSlopes(const System &S);

} // namespace polly::nest

#endif // POLLY_NEST_SOLVER_H
