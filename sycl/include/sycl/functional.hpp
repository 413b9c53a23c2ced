//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The function objects of reductions, and their identities.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_FUNCTIONAL_HPP
#define SYCL_FUNCTIONAL_HPP

#include <sycl/detail/elementwise.hpp>

#include <functional>
#include <limits>

namespace sycl {

template <class T = void> using plus = std::plus<T>;
template <class T = void> using multiplies = std::multiplies<T>;
template <class T = void> using bit_and = std::bit_and<T>;
template <class T = void> using bit_or = std::bit_or<T>;
template <class T = void> using bit_xor = std::bit_xor<T>;
template <class T = void> using logical_and = std::logical_and<T>;
template <class T = void> using logical_or = std::logical_or<T>;

template <class T = void> struct minimum {
  T operator()(const T &a, const T &b) const { return b < a ? b : a; }
};
template <> struct minimum<void> {
  template <class A, class B> auto operator()(const A &a, const B &b) const {
    return b < a ? b : a;
  }
};
template <class T = void> struct maximum {
  T operator()(const T &a, const T &b) const { return a < b ? b : a; }
};
template <> struct maximum<void> {
  template <class A, class B> auto operator()(const A &a, const B &b) const {
    return a < b ? b : a;
  }
};

namespace detail {

template <template <class> class Family, class Op>
inline constexpr bool is_op = false;
template <template <class> class Family, class T>
inline constexpr bool is_op<Family, Family<T>> = true;

/// Returns the identity of Op over T, or nothing if none is known.
template <class Op, class T> constexpr auto identity_of() {
  using limits = std::numeric_limits<T>;
  if constexpr (!is_number<T>)
    return;
  else if constexpr (is_op<std::plus, Op> || is_op<std::bit_or, Op> ||
                     is_op<std::bit_xor, Op> || is_op<std::logical_or, Op>)
    return T(0);
  else if constexpr (is_op<std::multiplies, Op> || is_op<std::logical_and, Op>)
    return T(1);
  else if constexpr (is_op<std::bit_and, Op>)
    return T(-1);
  else if constexpr (is_op<minimum, Op> && is_real<T>)
    return T(__builtin_inff());
  else if constexpr (is_op<maximum, Op> && is_real<T>)
    return T(-__builtin_inff());
  else if constexpr (is_op<minimum, Op>)
    return limits::max();
  else if constexpr (is_op<maximum, Op>)
    return limits::lowest();
}

} // namespace detail

template <class Op, class T>
struct has_known_identity
    : std::negation<std::is_void<decltype(detail::identity_of<Op, T>())>> {};
template <class Op, class T>
inline constexpr bool has_known_identity_v = has_known_identity<Op, T>::value;

template <class Op, class T> struct known_identity {
  static constexpr T value = detail::identity_of<Op, T>();
};
template <class Op, class T>
inline constexpr T known_identity_v = known_identity<Op, T>::value;

} // namespace sycl

#endif // SYCL_FUNCTIONAL_HPP
