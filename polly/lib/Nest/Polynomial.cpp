//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Integer polynomials over symbols.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Polynomial.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>
#include <numeric>

using namespace llvm;

namespace polly::nest {

static constexpr unsigned FactorBits = 16;
static constexpr unsigned MaxDegree = 4, MaxTerms = 32;

static uint64_t pack(ArrayRef<Symbol> Sorted) {
  uint64_t Monomial = 0;
  for (Symbol S : reverse(Sorted))
    Monomial = Monomial << FactorBits | uint64_t(S);
  return Monomial;
}

/// The monomial of \p T without the factors \p Divisor, if it has them all.
static std::optional<uint64_t> cancel(const Polynomial::Term &T,
                                      ArrayRef<Symbol> Divisor) {
  SmallVector<Symbol, 4> Factors = T.factors();
  for (Symbol S : Divisor) {
    auto *It = find(Factors, S);
    if (It == Factors.end())
      return std::nullopt;
    Factors.erase(It);
  }
  return pack(Factors);
}

SmallVector<Symbol, 4> Polynomial::Term::factors() const {
  SmallVector<Symbol, 4> Factors;
  for (uint64_t M = Monomial; M; M >>= FactorBits)
    Factors.push_back(Symbol(M & UINT16_MAX));
  return Factors;
}

void Polynomial::add(Term T) {
  if (T.Coefficient == 0)
    return;
  auto *It = partition_point(
      Terms, [&](const Term &O) { return O.Monomial < T.Monomial; });
  if (It == Terms.end() || It->Monomial != T.Monomial)
    It = Terms.insert(It, {T.Monomial, 0});
  // Without INT64_MIN, every coefficient can be negated.
  if (AddOverflow(It->Coefficient, T.Coefficient, It->Coefficient) ||
      It->Coefficient == INT64_MIN || Terms.size() > MaxTerms)
    Valid = false;
  if (It->Coefficient == 0 || !Valid)
    Terms.erase(It);
}

void Polynomial::addProduct(Term L, Term R) {
  Term Product{L.Monomial | R.Monomial, 0};
  if (L.Monomial && R.Monomial) {
    SmallVector<Symbol, 8> Factors(L.factors());
    append_range(Factors, R.factors());
    sort(Factors);
    Valid &= Factors.size() <= MaxDegree;
    Product.Monomial = pack(Factors);
  }
  Valid &= !MulOverflow(L.Coefficient, R.Coefficient, Product.Coefficient);
  add(Product);
}

Polynomial operator+(Polynomial L, const Polynomial &R) {
  L.Valid &= R.Valid;
  for (const Polynomial::Term &T : R.Terms)
    L.add(T);
  return L;
}

Polynomial operator*(const Polynomial &L, const Polynomial &R) {
  Polynomial Product;
  Product.Valid = L.Valid && R.Valid;
  for (const Polynomial::Term &A : L.Terms)
    for (const Polynomial::Term &B : R.Terms)
      Product.addProduct(A, B);
  return Product;
}

int64_t Polynomial::slope(Symbol S) const {
  for (const Term &T : Terms)
    if (T.Monomial == uint64_t(S))
      return T.Coefficient;
  return 0;
}

Polynomial Polynomial::coefficient(Symbol S) const {
  Polynomial Result;
  Result.Valid = Valid;
  for (const Term &T : Terms)
    if (std::optional<uint64_t> Rest = cancel(T, S))
      Result.add({*Rest, T.Coefficient});
  return Result;
}

bool Polynomial::usesAny(function_ref<bool(Symbol)> Test) const {
  for (const Term &T : Terms)
    for (uint64_t M = T.Monomial; M; M >>= FactorBits)
      if (Test(Symbol(M & UINT16_MAX)))
        return true;
  return false;
}

bool Polynomial::uses(Symbol S) const {
  return usesAny([&](Symbol O) { return O == S; });
}

SmallVector<Symbol, 4> Polynomial::symbols() const {
  SmallVector<Symbol, 4> Result;
  for (const Term &T : Terms)
    append_range(Result, T.factors());
  sort(Result);
  Result.erase(unique(Result), Result.end());
  return Result;
}

Polynomial Polynomial::map(function_ref<Polynomial(Symbol)> By) const {
  Polynomial Result;
  Result.Valid = Valid;
  for (const Term &T : Terms) {
    Polynomial Product = T.Coefficient;
    for (Symbol S : T.factors())
      Product = Product * By(S);
    Result = std::move(Result) + Product;
  }
  return Result;
}

Polynomial Polynomial::substitute(Symbol S, const Polynomial &By) const {
  if (!uses(S))
    return *this;
  return map([&](Symbol O) { return O == S ? By : O; });
}

Polynomial Polynomial::primed() const {
  return map([](Symbol S) -> Polynomial { return nest::primed(S); });
}

double Polynomial::evaluate(function_ref<double(Symbol)> ValueOf) const {
  double Sum = 0;
  for (const Term &T : Terms) {
    double Product = double(T.Coefficient);
    for (Symbol S : T.factors())
      Product *= ValueOf(S);
    Sum += Product;
  }
  return Sum;
}

std::optional<Polynomial> Polynomial::divideExactly(int64_t Divisor) const {
  Polynomial Result = *this;
  for (Term &T : Result.Terms) {
    if (Divisor == 0 || T.Coefficient % Divisor != 0)
      return std::nullopt;
    T.Coefficient /= Divisor;
  }
  return Result;
}

Polynomial Polynomial::quotient(const Polynomial &Divisor) const {
  Term Lead = Divisor.leading();
  Polynomial Quotient;
  if (Lead.Monomial == 0) {
    for (const Term &T : Terms)
      Quotient.add({T.Monomial, std::llround(double(T.Coefficient) /
                                             double(Lead.Coefficient))});
    return Quotient;
  }
  for (Polynomial Rest = *this; Rest.Valid && !Rest.Terms.empty();) {
    Term T = Rest.leading();
    std::optional<uint64_t> Monomial = cancel(T, Lead.factors());
    if (!Monomial || T.Coefficient % Lead.Coefficient != 0) {
      Rest.Terms.pop_back();
      continue;
    }
    Polynomial Step;
    Step.add({*Monomial, T.Coefficient / Lead.Coefficient});
    Quotient = Quotient + Step;
    Rest = Rest - Step * Divisor;
  }
  return Quotient;
}

Polynomial Polynomial::tightened() const {
  int64_t Divisor = 0;
  for (const Term &T : Terms)
    if (T.Monomial)
      Divisor = std::gcd(Divisor, T.Coefficient);
  if (Divisor <= 1)
    return *this;
  Polynomial Result;
  Result.Valid = Valid;
  for (const Term &T : Terms)
    Result.add({T.Monomial, divideFloorSigned(T.Coefficient, Divisor)});
  return Result;
}

raw_ostream &operator<<(raw_ostream &OS, const Polynomial &P) {
  if (!P.isValid() || P.isZero())
    return OS << (P.isValid() ? "0" : "invalid");
  bool First = true;
  for (const Polynomial::Term &T : reverse(P.terms())) {
    if (T.Coefficient < 0 || !First)
      OS << (T.Coefficient < 0 ? '-' : '+');
    if (std::abs(T.Coefficient) != 1 || !T.Monomial)
      OS << std::abs(T.Coefficient);
    for (Symbol S : T.factors())
      OS << " ptij"[unsigned(S) / MaxSymbols] << numberOf(S);
    First = false;
  }
  return OS;
}

System operator&(System L, const System &R) {
  for (const Polynomial &P : R)
    if (!(P.isConstant() && P.constant() >= 0) && !is_contained(L, P))
      L.push_back(P);
  return L;
}

System primed(System S) {
  for (Polynomial &P : S)
    P = P.primed();
  return S;
}

System substitute(System S, Symbol X, const Polynomial &By) {
  for (Polynomial &P : S)
    P = P.substitute(X, By);
  return S;
}

} // namespace polly::nest
