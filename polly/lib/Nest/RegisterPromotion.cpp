//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Keep what a loop does not move.
//
// LLVM cannot tell `A[i][j]` from `A[i][k]`, or the rows of a tile from each
// other. The model can, so sums are kept in registers and invariant operands
// are computed once, here.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/PlanEmitter.h"

using namespace llvm;

namespace polly::nest {

/// Whether \p A and \p Other can be the same element during one run of the loop
/// that is about to be written, in any of the rows and lanes.
bool PlanEmitter::mayMeet(const Statement &S, const Access &A,
                          const Statement &T, const Access &Other,
                          const System &Also) {
  if (A.Arr != Other.Arr)
    return false;
  SmallVector<Symbol, 4> Same;
  copy_if(S.Loops, std::back_inserter(Same), [&](Symbol X) {
    return isBound(X) && X != Code.Step.Row && X != Code.Step.Lane;
  });
  return !N.Solve.isEmpty(S.Domain & primed(T.Domain) & sameIteration(Same) &
                          sameElement(A, Other) & Also & N.Test.Known);
}

static bool alwaysReads(const Statement &S, const Access *A) {
  bool Reads = false;
  walk(S.roots().front(),
       [&](const Expr &E) { return !(Reads |= E.From == A); });
  return Reads;
}

/// Lets `a[j] = f(a[j - 1])` pass its value on without a trip through memory.
void PlanEmitter::carryRecurrences(const Plan &P, Value *First) {
  Symbol X = P.Counter;
  if (any_of(P.Body, [&](const Statement *S) {
        return !N.Solve.implies(Known, S->Domain);
      }))
    return;
  for (const Statement *S : P.Body) {
    const Access &Written = *S->Target;
    // Integer registers are scarce, and their stores are forwarded quickly.
    if (Written.isScalar() || !Written.uses(X) || !S->Guards.empty() ||
        (Written.Ty->isIntegerTy() && !Written.uses(Code.Step.Lane)))
      continue;
    const Access *Read = N.substitute(&Written, X, X - 1);
    // No other statement, row or lane may write the element meanwhile.
    auto IsRewritten = [&](const Statement *T) {
      auto Meets = [&](const System &Also) {
        return mayMeet(*S, *Read, *T, *T->Target, Also);
      };
      return T != S ? Meets({})
                    : any_of(std::array{Code.Step.Row, Code.Step.Lane},
                             [&](Symbol Y) {
                               return Y != Symbol::None &&
                                      (Meets(less(Y, primed(Y))) ||
                                       Meets(less(primed(Y), Y)));
                             });
    };
    if (Read != &Written &&
        any_of(P.Body, [&](auto *T) { return alwaysReads(*T, Read); }) &&
        none_of(P.Body, IsRewritten)) {
      Writer::Binding AtStart(W, X, First);
      Code.carry(*Read, Written);
    }
  }
}

void PlanEmitter::withInvariants(const Plan &P, function_ref<void()> Body) {
  CounterSet Moving = 0;
  for (const Statement *S : P.Body)
    for (Symbol X : S->Loops)
      Moving |= isBound(X) ? 0 : setOf(X);
  auto SurelyRuns = [&](const Statement &S) {
    return hasUnitSlopes(S.Domain) &&
           N.Solve.implies(Known, N.Solve.project(S.Domain, [&](Symbol X) {
             return isBound(X);
           }));
  };
  auto IsAlone = [&](const Statement &S, const Access &A) {
    for (Symbol X : {Code.Step.Row, Code.Step.Lane})
      if (A.uses(X) && mayMeet(S, A, S, A, less(X, primed(X))))
        return false;
    return all_of(P.Body, [&](const Statement *T) {
      return none_of(T->accesses(), [&](const Access *Other) {
        return Other != &A && mayMeet(S, A, *T, *Other);
      });
    });
  };

  SmallVector<std::pair<const Access *, bool>, 4> Kept;
  for (const Statement *S : P.Body) {
    const Access *A = S->Target;
    if (!(A->Counters & Moving) && !Code.isInRegister(A) &&
        (!A->isScalar() || Code.Buffers.contains(A->Arr)) &&
        !is_contained(make_first_range(Kept), A) &&
        (S->Guards.empty() || alwaysReads(*S, A)) && SurelyRuns(*S) &&
        IsAlone(*S, *A))
      Kept.emplace_back(A, S->Guards.empty());
  }

  SmallVector<const Expr *, 8> Fixed;
  for (const Statement *S : P.Body) {
    if (!P.isInnermost() || !SurelyRuns(*S))
      continue;
    walk(S->roots().front(), [&](const Expr &E) {
      bool IsFixed = !(E.Counters & Moving);
      if (IsFixed)
        walk(&E, [&](const Expr &Part) {
          return IsFixed &= !Part.From || none_of(P.Body, [&](auto *T) {
                   return mayMeet(*S, *Part.From, *T, *T->Target);
                 });
        });
      if (IsFixed && E.Kind != Expr::Input)
        Fixed.push_back(&E);
      return !IsFixed && !Code.Panel.contains(&E);
    });
  }
  Code.withRegisters(Kept, Fixed, Body);
}

} // namespace polly::nest
