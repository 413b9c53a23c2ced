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
// Addresses such as `i * n + j` are not affine, so isl cannot hold them. The
// nest optimiser keeps every index as a polynomial, and hands isl the affine
// ones.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_POLYNOMIAL_H
#define POLLY_NEST_POLYNOMIAL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace polly::nest {

/// A variable. The high bits give its kind, and the rest number it.
enum class Symbol : uint16_t { None = 0 };

enum class SymbolKind : uint16_t {
  Parameter = 0x1000, ///< Fixed while the nest runs.
  Local = 0x2000,     ///< Made by the optimiser, such as a tile's first row.
  Counter = 0x3000,   ///< A loop's iteration.
  Primed = 0x4000,    ///< The same loop's iteration in a second instance.
};

constexpr unsigned MaxSymbols = 0x1000;

inline Symbol makeSymbol(SymbolKind Kind, unsigned Number) {
  return Symbol(unsigned(Kind) | Number);
}
inline SymbolKind kindOf(Symbol S) { return SymbolKind(unsigned(S) & 0xf000); }
inline unsigned numberOf(Symbol S) { return unsigned(S) % MaxSymbols; }
inline bool isCounter(Symbol S) { return kindOf(S) == SymbolKind::Counter; }
inline bool isLocal(Symbol S) { return kindOf(S) == SymbolKind::Local; }
inline bool isParameter(Symbol S) { return kindOf(S) == SymbolKind::Parameter; }
inline Symbol primed(Symbol S) {
  return isCounter(S) ? makeSymbol(SymbolKind::Primed, numberOf(S)) : S;
}

/// A polynomial of up to 32 terms of degree four, with 64-bit coefficients.
/// Arithmetic that leaves this range gives an invalid polynomial, as does any
/// arithmetic on one.
class Polynomial {
public:
  struct Term {
    /// The factors, 16 bits each, with the least in the lowest bits.
    uint64_t Monomial;
    int64_t Coefficient;

    llvm::SmallVector<Symbol, 4> factors() const;
    bool operator==(const Term &O) const {
      return Monomial == O.Monomial && Coefficient == O.Coefficient;
    }
    bool operator<(const Term &O) const {
      return std::pair(Monomial, Coefficient) <
             std::pair(O.Monomial, O.Coefficient);
    }
  };

  Polynomial(int64_t Constant = 0) { add({0, Constant}); }
  Polynomial(Symbol S) { add({uint64_t(S), 1}); }

  static Polynomial invalid() { return INT64_MIN; }

  /// The terms, lowest degree first.
  const llvm::SmallVectorImpl<Term> &terms() const { return Terms; }
  bool isValid() const { return Valid; }
  bool isZero() const { return Valid && Terms.empty(); }
  bool isConstant() const { return Valid && leading().Monomial == 0; }
  bool isAffine() const { return Valid && leading().Monomial <= UINT16_MAX; }
  Term leading() const { return Terms.empty() ? Term{0, 0} : Terms.back(); }
  int64_t constant() const { return slope(Symbol::None); }

  /// The coefficient of the term that is \p S alone.
  int64_t slope(Symbol S) const;
  /// All that multiplies \p S: for `i * n + i + 2` and `i`, `n + 1`.
  Polynomial coefficient(Symbol S) const;
  bool uses(Symbol S) const;
  bool usesAny(llvm::function_ref<bool(Symbol)> Test) const;
  llvm::SmallVector<Symbol, 4> symbols() const;

  Polynomial substitute(Symbol S, const Polynomial &By) const;
  Polynomial map(llvm::function_ref<Polynomial(Symbol)> By) const;
  Polynomial primed() const;
  double evaluate(llvm::function_ref<double(Symbol)> ValueOf) const;

  std::optional<Polynomial> divideExactly(int64_t Divisor) const;
  /// A quotient that leaves a small remainder. Division by a constant rounds
  /// each coefficient to the nearest.
  Polynomial quotient(const Polynomial &Divisor) const;
  /// The constraint `*this >= 0` over integers, in lowest terms.
  Polynomial tightened() const;

  friend Polynomial operator+(Polynomial L, const Polynomial &R);
  friend Polynomial operator*(const Polynomial &L, const Polynomial &R);
  bool operator==(const Polynomial &O) const {
    return Valid == O.Valid && Terms == O.Terms;
  }
  bool operator!=(const Polynomial &O) const { return !(*this == O); }
  bool operator<(const Polynomial &O) const { return Terms < O.Terms; }

private:
  void add(Term T);
  void addProduct(Term L, Term R);

  llvm::SmallVector<Term, 3> Terms;
  bool Valid = true;
};

Polynomial operator+(Polynomial L, const Polynomial &R);
Polynomial operator*(const Polynomial &L, const Polynomial &R);
inline Polynomial operator-(const Polynomial &P) { return P * -1; }
inline Polynomial operator-(const Polynomial &L, const Polynomial &R) {
  return L + -R;
}
inline Polynomial operator+(Symbol L, const Polynomial &R) {
  return Polynomial(L) + R;
}
inline Polynomial operator-(Symbol L, const Polynomial &R) {
  return Polynomial(L) - R;
}
inline Polynomial operator*(Symbol L, const Polynomial &R) {
  return Polynomial(L) * R;
}
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Polynomial &P);

/// The integer points at which each of the polynomials is at least zero.
using System = std::vector<Polynomial>;

/// The points that are in both.
System operator&(System L, const System &R);
System primed(System S);
System substitute(System S, Symbol X, const Polynomial &By);
inline System equal(const Polynomial &L, const Polynomial &R) {
  return {L - R, R - L};
}
inline System less(const Polynomial &L, const Polynomial &R) {
  return {R - L - 1};
}
inline System atMost(const Polynomial &L, const Polynomial &R) {
  return {R - L};
}
inline System between(const Polynomial &First, const Polynomial &P,
                      const Polynomial &Last) {
  return {P - First, Last - P};
}

} // namespace polly::nest

#endif // POLLY_NEST_POLYNOMIAL_H
