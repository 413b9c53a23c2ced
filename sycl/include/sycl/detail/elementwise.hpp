//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The element-wise operators that range, id, vec and marray share.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_DETAIL_ELEMENTWISE_HPP
#define SYCL_DETAIL_ELEMENTWISE_HPP

#include <sycl/detail/common.hpp>

namespace sycl::detail {

template <class T>
inline constexpr bool is_real =
    std::is_floating_point_v<T> || std::is_same_v<T, half>;
template <class T>
inline constexpr bool is_number = is_real<T> || std::is_integral_v<T>;

/// Builds a Result from the value of \p element at each index below N.
template <class Result, int N, class F> Result generate(F element) {
  Result result;
  for (int i = 0; i < N; ++i)
    result[i] = element(i);
  return result;
}

/// Operators for Derived, an array of N values of T. Comparisons give a Mask,
/// which holds True or 0. Reals says whether floating-point scalars mix with
/// it: an index leaves those to the built-in operators.
template <class Derived, class T, int N, class Mask, int True, bool Reals>
class elementwise {
protected:
  template <class S>
  using if_scalar =
      when<std::is_integral_v<S> || std::is_enum_v<S> || (Reals && is_real<S>)>;

#define SYCL_BINARY(Result, op, value)                                         \
  friend Result operator op(const Derived &a, const Derived &b) {              \
    Result result = Result::zero();                                            \
    for (int i = 0; i < N; ++i)                                                \
      result[i] = value;                                                       \
    return result;                                                             \
  }                                                                            \
  template <class S, if_scalar<S> = 0>                                         \
  friend Result operator op(const Derived &a, S b) {                           \
    return a op splat(b);                                                      \
  }                                                                            \
  template <class S, if_scalar<S> = 0>                                         \
  friend Result operator op(S a, const Derived &b) {                           \
    return splat(a) op b;                                                      \
  }
#define SYCL_ARITHMETIC(op)                                                    \
  SYCL_BINARY(Derived, op, static_cast<T>(a[i] op b[i]))                       \
  friend Derived &operator op## = (Derived & a, const Derived &b) {            \
    return a = a op b;                                                         \
  }                                                                            \
  template <class S, if_scalar<S> = 0>                                         \
  friend Derived &operator op## = (Derived & a, S b) {                         \
    return a = a op b;                                                         \
  }
#define SYCL_COMPARISON(op) SYCL_BINARY(Mask, op, a[i] op b[i] ? True : 0)
#define SYCL_UNARY(Result, op, value)                                          \
  friend Result operator op(const Derived &a) {                                \
    Result result = Result::zero();                                            \
    for (int i = 0; i < N; ++i)                                                \
      result[i] = value;                                                       \
    return result;                                                             \
  }
#define SYCL_STEP(op, assign)                                                  \
  friend Derived &operator op(Derived &a) { return a assign 1; }               \
  friend Derived operator op(Derived &a, int) {                                \
    Derived old = a;                                                           \
    a assign 1;                                                                \
    return old;                                                                \
  }

  SYCL_ARITHMETIC(+)
  SYCL_ARITHMETIC(-)
  SYCL_ARITHMETIC(*)
  SYCL_ARITHMETIC(/)
  SYCL_ARITHMETIC(%)
  SYCL_ARITHMETIC(<<)
  SYCL_ARITHMETIC(>>)
  SYCL_ARITHMETIC(&)
  SYCL_ARITHMETIC(|)
  SYCL_ARITHMETIC(^)
  SYCL_COMPARISON(<)
  SYCL_COMPARISON(>)
  SYCL_COMPARISON(<=)
  SYCL_COMPARISON(>=)
  SYCL_COMPARISON(&&)
  SYCL_COMPARISON(||)
  SYCL_UNARY(Derived, +, a[i])
  SYCL_UNARY(Derived, -, static_cast<T>(-a[i]))
  SYCL_STEP(++, +=)
  SYCL_STEP(--, -=)

  template <class S> static Derived splat(S value) {
    Derived result = Derived::zero();
    for (int i = 0; i < N; ++i)
      result[i] = static_cast<T>(value);
    return result;
  }
};

/// Adds the operators that vec and marray have and the indices lack.
template <class Derived, class T, int N, class Mask, int True>
class vector_operators : public elementwise<Derived, T, N, Mask, True, true> {
  template <class S> using if_scalar = when<is_number<S>>;
  template <class S> static Derived splat(S value) {
    return Derived(static_cast<T>(value));
  }

  SYCL_COMPARISON(==)
  SYCL_COMPARISON(!=)
  SYCL_UNARY(Derived, ~, static_cast<T>(~a[i]))
  SYCL_UNARY(Mask, !, a[i] ? 0 : True)
};

#undef SYCL_BINARY
#undef SYCL_ARITHMETIC
#undef SYCL_COMPARISON
#undef SYCL_UNARY
#undef SYCL_STEP

} // namespace sycl::detail

#endif // SYCL_DETAIL_ELEMENTWISE_HPP
