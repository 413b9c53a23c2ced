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

#include "polly/Nest/Solver.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallSet.h"
#include "isl/ctx.h"
#include "isl/ilp.h"
#include "isl/mat.h"
#include "isl/options.h"
#include "isl/set.h"
#include "isl/space.h"
#include "isl/val.h"

using namespace llvm;

namespace polly::nest {

/// What a question counts for in the budget, besides the operations that isl
/// counts for itself.
static constexpr unsigned long ConstraintCost = 6, CoefficientCost = 4;

/// A system as an isl set, with a column for each symbol that it uses.
class Solver::Problem {
public:
  Problem(Solver &Owner, const System &S) : Owner(Owner) {
    if (!Owner.Context) {
      Owner.Context = isl_ctx_alloc();
      isl_options_set_on_error(Owner.Context, ISL_ON_ERROR_CONTINUE);
      isl_ctx_set_max_operations(Owner.Context, Owner.Budget);
    }
    for (const Polynomial &P : S)
      append_range(Columns, P.symbols());
    sort(Columns);
    Columns.erase(unique(Columns), Columns.end());
    Owner.charge(CoefficientCost * S.size() * Columns.size());
    Set = isl_basic_set_from_constraint_matrices(
        isl_space_set_alloc(Owner.Context, 0, Columns.size()), toMatrix({}),
        toMatrix(S), isl_dim_cst, isl_dim_set, isl_dim_param, isl_dim_div);
  }
  Problem(const Problem &) = delete;
  Problem &operator=(const Problem &) = delete;
  ~Problem() {
    isl_basic_set_free(Set);
    Owner.Exhausted |= isl_ctx_last_error(Owner.Context) != isl_error_none;
  }

  bool isEmpty() const { return isl_basic_set_is_empty(Set) == isl_bool_true; }

  System shadow(function_ref<bool(Symbol)> Keep) {
    for (unsigned I : reverse(seq<unsigned>(Columns.size())))
      if (!Keep(Columns[I])) {
        Set = isl_basic_set_remove_dims(Set, isl_dim_set, I, 1);
        Columns.erase(Columns.begin() + I);
      }
    Set = isl_basic_set_remove_redundancies(Set);
    System Result = fromMatrix(isl_basic_set_inequalities_matrix(
        Set, isl_dim_cst, isl_dim_set, isl_dim_param, isl_dim_div));
    for (const Polynomial &P : fromMatrix(isl_basic_set_equalities_matrix(
             Set, isl_dim_cst, isl_dim_set, isl_dim_param, isl_dim_div)))
      Result = Result & equal(P, 0);
    return Result;
  }

private:
  isl_mat *toMatrix(const System &S) const {
    isl_mat *M = isl_mat_alloc(Owner.Context, S.size(), Columns.size() + 1);
    for (auto [Row, P] : enumerate(S))
      for (unsigned Column : seq<unsigned>(Columns.size() + 1)) {
        int64_t C = Column ? P.slope(Columns[Column - 1]) : P.constant();
        M = isInt<32>(C)
                ? isl_mat_set_element_si(M, int(Row), int(Column), int(C))
                : isl_mat_set_element_val(
                      M, int(Row), int(Column),
                      isl_val_int_from_si(Owner.Context, C));
      }
    return M;
  }

  /// Leaves out any row that does not fit a Polynomial.
  System fromMatrix(isl_mat *M) const {
    System S;
    for (int Row = 0; Row < isl_mat_rows(M); ++Row) {
      Polynomial P;
      bool Fits = true;
      for (unsigned Column : seq<unsigned>(Columns.size() + 1)) {
        isl_val *V = isl_mat_get_element_val(M, Row, int(Column));
        Fits &= V && isl_val_cmp_si(V, INT64_MAX) < 0 &&
                isl_val_cmp_si(V, -INT64_MAX) > 0;
        if (Fits && !isl_val_is_zero(V))
          P = P + (Column ? Polynomial(Columns[Column - 1]) : Polynomial(1)) *
                      isl_val_get_num_si(V);
        isl_val_free(V);
      }
      if (Fits)
        S.push_back(P);
    }
    isl_mat_free(M);
    return S;
  }

  Solver &Owner;
  SmallVector<Symbol, 16> Columns;
  isl_basic_set *Set;
};

Solver::~Solver() {
  if (Context)
    isl_ctx_free(Context);
}

/// The affine part of \p S, less the constraints on any symbol that \p Free
/// accepts and that is bounded on one side only: some value satisfies them.
/// Most questions dissolve here, and never reach isl.
static System reduce(const System &S, function_ref<bool(Symbol)> Free) {
  System Result;
  for (const Polynomial &P : S)
    if (P.isAffine() && !(P.isConstant() && P.constant() >= 0))
      Result.push_back(P);
  for (size_t Before = 0; Before != Result.size();) {
    Before = Result.size();
    SmallSet<Symbol, 16> Signs[2];
    for (const Polynomial &P : Result)
      for (const Polynomial::Term &T : P.terms())
        Signs[T.Coefficient < 0].insert(Symbol(T.Monomial));
    erase_if(Result, [&](const Polynomial &P) {
      return P.usesAny([&](Symbol X) {
        return Signs[0].contains(X) != Signs[1].contains(X) && Free(X);
      });
    });
  }
  sort(Result);
  return Result;
}

bool Solver::isEmpty(const System &S) {
  if (Exhausted)
    return false;
  charge(ConstraintCost * S.size());
  System Core = reduce(S, [](Symbol) { return true; });
  if (Core.empty() || Exhausted)
    return false;
  if (any_of(Core, [](const Polynomial &P) { return P.isConstant(); }))
    return true;
  auto [It, IsNew] = KnownEmpty.try_emplace(std::move(Core));
  if (IsNew)
    It->second = Problem(*this, It->first).isEmpty();
  return It->second;
}

bool Solver::implies(const System &S, const Polynomial &P) {
  auto IsSlack = [](const Polynomial &D) {
    return D.isConstant() && D.constant() >= 0;
  };
  return IsSlack(P) ||
         any_of(S, [&](const Polynomial &C) { return IsSlack(P - C); }) ||
         isEmpty(S & less(P, 0));
}

bool Solver::implies(const System &S, const System &All) {
  return all_of(All, [&](const Polynomial &P) { return implies(S, P); });
}

System Solver::project(const System &S, function_ref<bool(Symbol)> Keep) {
  charge(ConstraintCost * S.size());
  System Core = reduce(S, [&](Symbol X) { return !Keep(X); });
  std::vector<Symbol> Dropped;
  for (const Polynomial &P : Core)
    for (Symbol X : P.symbols())
      if (!Keep(X) && !is_contained(Dropped, X))
        Dropped.push_back(X);
  if (Dropped.empty())
    return Core;
  auto [It, IsNew] = KnownShadows.try_emplace({Core, Dropped});
  if (IsNew && !Exhausted)
    It->second = Problem(*this, Core).shadow(Keep);
  return It->second;
}

System Solver::simplify(System S, const System &Known) {
  for (size_t I = S.size(); I-- > 0;) {
    Polynomial P = S[I];
    S.erase(S.begin() + ptrdiff_t(I));
    if (!implies(Known & S, P))
      S.insert(S.begin() + ptrdiff_t(I), P);
  }
  return S;
}

std::optional<int64_t> Solver::minimum(const System &S, const Polynomial &P) {
  if (!P.isAffine())
    return std::nullopt;
  Symbol X = makeSymbol(SymbolKind::Local, MaxSymbols - 1);
  std::optional<int64_t> Least;
  for (const Polynomial &C :
       project(S & equal(X, P), [&](Symbol Y) { return Y == X; }))
    if (C.slope(X) > 0)
      Least = std::max(Least.value_or(INT64_MIN), -C.tightened().constant());
  return Least;
}

System Solver::hull(ArrayRef<System> Parts) {
  System Result;
  for (const System &Part : Parts)
    for (const Polynomial &P : Part)
      if (!is_contained(Result, P) &&
          all_of(Parts, [&](const System &O) { return implies(O, P); }))
        Result.push_back(P);
  return Result;
}

bool Solver::isCovered(const System &S, ArrayRef<System> Parts) {
  if (isEmpty(S))
    return true;
  return !Parts.empty() && !Exhausted &&
         all_of(Parts.front(), [&](const Polynomial &P) {
           return is_contained(S, P) ||
                  isCovered(S & less(P, 0), Parts.drop_front());
         });
}

SmallVector<Polynomial, 2>
Solver::lowerBounds(const System &S, const Polynomial &P, System &Needs) {
  constexpr unsigned MaxBounds = 8;
  if (!P.isValid())
    return {};
  SmallVector<Symbol, 4> Symbols = P.symbols();
  if (Symbols.empty() || !isCounter(Symbols.back()))
    return {P};

  // Inner loops have higher numbers. Move the innermost counter to the end of
  // its range that makes P least, and go on with what is left.
  Symbol X = Symbols.back();
  Polynomial Slope = P.coefficient(X);
  if (Slope.usesAny(isCounter))
    return {};
  int64_t Sign = Slope.leading().Coefficient > 0 ? 1 : -1;
  Needs = Needs & System{Slope * Sign};
  SmallVector<Polynomial, 2> Bounds;
  for (const Polynomial &C : project(S, [&](Symbol Y) { return Y <= X; })) {
    if (C.slope(X) * Sign <= 0)
      continue;
    if (Bounds.size() > MaxBounds)
      return {};
    if (std::optional<Polynomial> Factor = Slope.divideExactly(C.slope(X)))
      append_range(Bounds, lowerBounds(S, P - *Factor * C, Needs));
    else if (implies(S, Polynomial(X)) && Sign > 0)
      append_range(Bounds, lowerBounds(S, P.substitute(X, 0), Needs));
  }
  sort(Bounds);
  Bounds.erase(unique(Bounds), Bounds.end());
  return Bounds;
}

bool hasUnitSlopes(const System &S) {
  return none_of(S, [](const Polynomial &P) {
    return P.usesAny(
        [&](Symbol X) { return isCounter(X) && std::abs(P.slope(X)) != 1; });
  });
}

} // namespace polly::nest
