//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The built-in maths, integer, common, geometric and relational functions.
///
/// Each is written once for scalars, in detail::scalar, and lifted lane by lane
/// to vec and marray. All are templates, so that a program that also uses
/// namespace std gets the standard function instead of an ambiguity.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_MATH_HPP
#define SYCL_MATH_HPP

#include <sycl/vec.hpp>

#include <cmath>
#include <limits>

// The functions that come from the device's own library: OpenCL's or C's.
// clang-format off
#define SYCL_LIBRARY_UNARY(X)                                                  \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos)    \
  X(cosh) X(erf) X(erfc) X(exp) X(exp2) X(exp10) X(expm1) X(fabs) X(floor)     \
  X(log) X(log2) X(log10) X(log1p) X(logb) X(rint) X(round) X(sin) X(sinh)     \
  X(tan) X(tanh) X(tgamma) X(trunc)
#define SYCL_LIBRARY_BINARY(X)                                                 \
  X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(nextafter)   \
  X(pow) X(remainder)
// clang-format on

#ifdef __SYCL_DEVICE_ONLY__
#define SYCL_DECLARE_UNARY(name)                                               \
  __attribute__((const)) float __spirv_ocl_##name(float);                      \
  __attribute__((const)) double __spirv_ocl_##name(double);
#define SYCL_DECLARE_BINARY(name)                                              \
  __attribute__((const)) float __spirv_ocl_##name(float, float);               \
  __attribute__((const)) double __spirv_ocl_##name(double, double);
SYCL_LIBRARY_UNARY(SYCL_DECLARE_UNARY)
SYCL_LIBRARY_BINARY(SYCL_DECLARE_BINARY)
SYCL_DECLARE_UNARY(lgamma)
#undef SYCL_DECLARE_UNARY
#undef SYCL_DECLARE_BINARY
float __spirv_ocl_ldexp(float, int);
double __spirv_ocl_ldexp(double, int);
#define SYCL_RETURN(name, ...) return __spirv_ocl_##name(__VA_ARGS__)
#else
#define SYCL_RETURN(name, ...)                                                 \
  if constexpr (std::is_same_v<T, float>)                                      \
    return __builtin_##name##f(__VA_ARGS__);                                   \
  else                                                                         \
    return __builtin_##name(__VA_ARGS__)
#endif

namespace sycl {
namespace detail {
namespace scalar {

#define SYCL_UNARY(name)                                                       \
  template <class T> T name(T x) { SYCL_RETURN(name, x); }
#define SYCL_BINARY(name)                                                      \
  template <class T> T name(T x, T y) { SYCL_RETURN(name, x, y); }
SYCL_LIBRARY_UNARY(SYCL_UNARY)
SYCL_LIBRARY_BINARY(SYCL_BINARY)
#undef SYCL_UNARY
#undef SYCL_BINARY

template <class T> T ldexp(T x, int n) { SYCL_RETURN(ldexp, x, n); }
template <class T> T lgamma(T x) {
#ifdef __SYCL_DEVICE_ONLY__
  SYCL_RETURN(lgamma, x);
#else
  int sign; // Plain lgamma writes this to a global variable.
  return static_cast<T>(::lgamma_r(x, &sign));
#endif
}
#undef SYCL_RETURN

template <class T> constexpr T pi = T(3.14159265358979323846);

// These two set no errno, which would keep a loop from being vectorised.
template <class T> T sqrt(T x) { return __builtin_elementwise_sqrt(x); }
template <class T> T fma(T x, T y, T z) {
  return __builtin_elementwise_fma(x, y, z);
}
template <class T> T rsqrt(T x) { return 1 / sqrt(x); }
template <class T> T recip(T x) { return 1 / x; }
template <class T> T divide(T x, T y) { return x / y; }
template <class T> T mad(T x, T y, T z) { return x * y + z; }
template <class T> T powr(T x, T y) {
  return x < 0 ? std::numeric_limits<T>::quiet_NaN() : pow(x, y);
}
template <class T> T pown(T x, int n) {
  // A large odd n is even once it is a float.
  const T magnitude = pow(fabs(x), static_cast<T>(n));
  return n % 2 != 0 ? copysign(magnitude, x) : magnitude;
}
template <class T> T maxmag(T x, T y) {
  return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y);
}
template <class T> T minmag(T x, T y) {
  return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y);
}
template <class T> T acospi(T x) { return acos(x) / pi<T>; }
template <class T> T asinpi(T x) { return asin(x) / pi<T>; }
template <class T> T atanpi(T x) { return atan(x) / pi<T>; }
template <class T> T atan2pi(T y, T x) { return atan2(y, x) / pi<T>; }
template <class T> T sinpi(T x) {
  const T turn = remainder(x, T(2));
  const T size = fabs(turn);
  return copysign(sin(pi<T> * (size > T(0.5) ? 1 - size : size)), turn);
}
template <class T> T cospi(T x) {
  return sin(pi<T> * (T(0.5) - fabs(remainder(x, T(2)))));
}
template <class T> T tanpi(T x) { return sinpi(x) / cospi(x); }
template <class T> T degrees(T x) { return x * (180 / pi<T>); }
template <class T> T radians(T x) { return x * (pi<T> / 180); }
template <class T> T mix(T x, T y, T a) { return x + (y - x) * a; }
template <class T> T step(T edge, T x) { return x < edge ? 0 : 1; }
template <class T> T sign(T x) {
  if (__builtin_isnan(x))
    return 0;
  return x == 0 ? x : copysign(T(1), x);
}
template <class T> T min(T x, T y) { return y < x ? y : x; }
template <class T> T max(T x, T y) { return x < y ? y : x; }
template <class T> T clamp(T x, T low, T high) {
  if constexpr (is_real<T>)
    return fmin(fmax(x, low), high);
  else
    return min(max(x, low), high);
}
template <class T> T smoothstep(T low, T high, T x) {
  const T t = clamp((x - low) / (high - low), T(0), T(1));
  return t * t * (3 - 2 * t);
}

template <class T> using bits = std::make_unsigned_t<T>;
template <class T> constexpr int width = 8 * sizeof(T);

template <class T> T abs_diff(T x, T y) {
  return static_cast<T>(bits<T>(max(x, y)) - bits<T>(min(x, y)));
}
template <class T> T abs(T x) {
  if constexpr (is_real<T>)
    return fabs(x);
  else
    return abs_diff(x, T(0));
}
template <class T> T add_sat(T x, T y) {
  using limits = std::numeric_limits<T>;
  return y > 0 ? T(min(x, T(limits::max() - y)) + y)
               : T(max(x, T(limits::min() - y)) + y);
}
template <class T> T sub_sat(T x, T y) {
  using limits = std::numeric_limits<T>;
  return y > 0 ? T(max(x, T(limits::min() + y)) - y)
               : T(min(x, T(limits::max() + y)) - y);
}
template <class T> T hadd(T x, T y) { return T((x & y) + ((x ^ y) >> 1)); }
template <class T> T rhadd(T x, T y) { return T((x | y) - ((x ^ y) >> 1)); }
template <class T> T mul24(T x, T y) { return T(bits<T>(x) * bits<T>(y)); }
template <class T> T mad24(T x, T y, T z) {
  return T(bits<T>(mul24(x, y)) + bits<T>(z));
}
template <class T> T mul_hi(T x, T y) {
  if constexpr (sizeof(T) < 8) {
    using wide =
        std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    return T(wide(x) * wide(y) >> width<T>);
  } else {
    // SPIR-V has no 128-bit product.
    const std::uint64_t a = x, b = y, low = 0xffffffff;
    const std::uint64_t cross =
        (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
    const std::uint64_t other = (a & low) * (b >> 32) + (cross & low);
    const std::uint64_t high =
        (a >> 32) * (b >> 32) + (cross >> 32) + (other >> 32);
    return T(high - (x < 0 ? b : 0) - (y < 0 ? a : 0));
  }
}
template <class T> T mad_hi(T x, T y, T z) {
  return T(bits<T>(mul_hi(x, y)) + bits<T>(z));
}
template <class T> T rotate(T x, T n) {
  const int left = static_cast<int>(n & (width<T> - 1));
  const int right = -left & (width<T> - 1);
  return T(bits<T>(x) << left | bits<T>(x) >> right);
}
template <class T> T popcount(T x) {
  return T(__builtin_popcountg(bits<T>(x)));
}
template <class T> T clz(T x) {
  return T(__builtin_clzg(bits<T>(x), width<T>));
}
template <class T> T ctz(T x) {
  return T(__builtin_ctzg(bits<T>(x), width<T>));
}

template <class T> bool isnan(T x) { return __builtin_isnan(x); }
template <class T> bool isinf(T x) { return __builtin_isinf(x); }
template <class T> bool isfinite(T x) { return __builtin_isfinite(x); }
template <class T> bool isnormal(T x) { return __builtin_isnormal(x); }
template <class T> bool signbit(T x) { return copysign(T(1), x) < 0; }

} // namespace scalar

/// The type that a call works in: its vector argument, or the common scalar.
template <class... Args> struct operand;
template <class T> struct operand<T> {
  using type = T;
};
template <class A, class B, class... Rest>
struct operand<A, B, Rest...>
    : operand<typename std::conditional_t<
                  lanes<A>::is_vector || lanes<B>::is_vector,
                  std::conditional<lanes<A>::is_vector, A, B>,
                  std::common_type<A, B>>::type,
              Rest...> {};

template <class T> using element_t = typename lanes<T>::element;
/// Halves are computed as floats.
template <class T>
using widened = std::conditional_t<std::is_same_v<T, half>, float, T>;

template <class T> using if_real = when<is_real<element_t<T>>>;
template <class T> using if_integer = when<std::is_integral_v<element_t<T>>>;
template <class T> using if_number = when<is_number<element_t<T>>>;

/// Builds a T from the value of \p f for each lane's index.
template <class T, class F> T for_lanes(F f) {
  if constexpr (lanes<T>::is_vector)
    return generate<T, lanes<T>::count>(f);
  else
    return static_cast<T>(f(0));
}

template <class T, class Arg> auto argument(const Arg &value, int index) {
  static_assert(!lanes<Arg>::is_vector || std::is_same_v<Arg, T>,
                "the vector arguments must have one type");
  return static_cast<widened<element_t<T>>>(lane(value, index));
}

} // namespace detail

#define SYCL_LIFT(name, condition)                                             \
  template <                                                                   \
      class... Args,                                                           \
      detail::when<(detail::is_number<detail::element_t<Args>> && ...)> = 0,   \
      class T = typename detail::operand<Args...>::type,                       \
      detail::condition<T> = 0>                                                \
  T name(Args... args) {                                                       \
    return detail::for_lanes<T>([&](int i) {                                   \
      return detail::scalar::name(detail::argument<T>(args, i)...);            \
    });                                                                        \
  }
#define SYCL_REAL(name) SYCL_LIFT(name, if_real)
#define SYCL_INTEGER(name) SYCL_LIFT(name, if_integer)
#define SYCL_NUMBER(name) SYCL_LIFT(name, if_number)
#define SYCL_SCALE(name)                                                       \
  template <class T, class N, detail::if_real<T> = 0,                          \
            detail::if_integer<N> = 0>                                         \
  T name(T x, N n) {                                                           \
    return detail::for_lanes<T>([&](int i) {                                   \
      return detail::scalar::name(detail::argument<T>(x, i),                   \
                                  detail::lane(n, i));                         \
    });                                                                        \
  }
#define SYCL_TEST(name)                                                        \
  template <class T, detail::if_real<T> = 0> auto name(T x) {                  \
    using shape = detail::lanes<T>;                                            \
    if constexpr (shape::is_vector)                                            \
      return detail::for_lanes<typename shape::mask>(                          \
          [&](int i) { return name(x[i]) ? shape::truth : 0; });               \
    else                                                                       \
      return detail::scalar::name(x);                                          \
  }

// clang-format off
SYCL_LIBRARY_UNARY(SYCL_REAL)
SYCL_LIBRARY_BINARY(SYCL_REAL)
SYCL_REAL(sqrt) SYCL_REAL(rsqrt) SYCL_REAL(fma) SYCL_REAL(mad) SYCL_REAL(powr)
SYCL_REAL(lgamma) SYCL_REAL(acospi) SYCL_REAL(asinpi) SYCL_REAL(atanpi)
SYCL_REAL(atan2pi) SYCL_REAL(sinpi) SYCL_REAL(cospi) SYCL_REAL(tanpi)
SYCL_REAL(degrees) SYCL_REAL(radians) SYCL_REAL(mix) SYCL_REAL(step)
SYCL_REAL(smoothstep) SYCL_REAL(sign) SYCL_REAL(maxmag) SYCL_REAL(minmag)
SYCL_SCALE(ldexp) SYCL_SCALE(pown)
SYCL_NUMBER(min) SYCL_NUMBER(max) SYCL_NUMBER(clamp) SYCL_NUMBER(abs)
SYCL_INTEGER(abs_diff) SYCL_INTEGER(add_sat) SYCL_INTEGER(sub_sat)
SYCL_INTEGER(hadd) SYCL_INTEGER(rhadd) SYCL_INTEGER(mul24) SYCL_INTEGER(mad24)
SYCL_INTEGER(mul_hi) SYCL_INTEGER(rotate) SYCL_INTEGER(popcount)
SYCL_INTEGER(clz) SYCL_INTEGER(ctz) SYCL_INTEGER(mad_hi)
SYCL_TEST(isnan) SYCL_TEST(isinf) SYCL_TEST(isfinite) SYCL_TEST(isnormal)
SYCL_TEST(signbit)

namespace native {
using sycl::cos, sycl::exp, sycl::exp2, sycl::exp10, sycl::log, sycl::log2,
    sycl::log10, sycl::powr, sycl::rsqrt, sycl::sin, sycl::sqrt, sycl::tan;
SYCL_REAL(recip) SYCL_REAL(divide)
} // namespace native
// clang-format on
namespace half_precision = native;

#undef SYCL_LIBRARY_UNARY
#undef SYCL_LIBRARY_BINARY
#undef SYCL_LIFT
#undef SYCL_REAL
#undef SYCL_INTEGER
#undef SYCL_NUMBER
#undef SYCL_SCALE
#undef SYCL_TEST

template <class T, class Pointer, detail::if_real<T> = 0>
T sincos(T x, Pointer cosine) {
  *cosine = sycl::cos(x);
  return sycl::sin(x);
}
template <class T, class Pointer, detail::if_real<T> = 0>
T modf(T x, Pointer whole) {
  *whole = sycl::trunc(x);
  return detail::for_lanes<T>([&](int i) {
    const auto value = detail::argument<T>(x, i);
    return sycl::copysign(sycl::isinf(value) ? 0 : value - sycl::trunc(value),
                          value);
  });
}

template <class T, detail::if_real<T> = 0> auto ilogb(T x) {
  using result = typename detail::lanes<T>::template with<int>;
  return detail::for_lanes<result>([&](int i) {
    const auto value = detail::argument<T>(x, i);
    if (value == 0 || sycl::isnan(value))
      return value == 0 ? FP_ILOGB0 : FP_ILOGBNAN;
    return sycl::isinf(value) ? std::numeric_limits<int>::max()
                              : static_cast<int>(sycl::logb(value));
  });
}
template <class T, class Pointer, detail::if_real<T> = 0>
T frexp(T x, Pointer exponent) {
  *exponent = detail::for_lanes<decltype(sycl::ilogb(x))>([&](int i) {
    const auto value = detail::argument<T>(x, i);
    return value != 0 && sycl::isfinite(value) ? sycl::ilogb(value) + 1 : 0;
  });
  return sycl::ldexp(x, -*exponent);
}
template <class T, class Pointer, detail::if_real<T> = 0>
T fract(T x, Pointer whole) {
  *whole = sycl::floor(x);
  return detail::for_lanes<T>([&](int i) {
    using element = detail::element_t<T>;
    const element value = detail::lane(x, i);
    if (value == 0 || sycl::isinf(value))
      return sycl::copysign(element(0), value);
    // A tiny negative number must not round up to 1.
    const element below_one = std::is_same_v<element, half>
                                  ? element(0x1.ffcp-1F)
                                  : sycl::nextafter(element(1), element(0));
    return sycl::min(element(value - sycl::floor(value)), below_one);
  });
}

template <class T, detail::if_real<T> = 0> detail::element_t<T> dot(T a, T b) {
  detail::element_t<T> sum = 0;
  for (int i = 0; i < detail::lanes<T>::count; ++i)
    sum += detail::lane(a, i) * detail::lane(b, i);
  return sum;
}
template <class T, detail::if_real<T> = 0> T cross(T a, T b) {
  static_assert(T::size() == 3 || T::size() == 4, "needs 3 or 4 elements");
  T result{};
  for (int i = 0; i < 3; ++i)
    result[i] =
        a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
  return result;
}
template <class T, detail::if_real<T> = 0> auto fast_length(T a) {
  return sycl::sqrt(dot(a, a));
}
template <class T, detail::if_real<T> = 0> detail::element_t<T> length(T a) {
  // The sum of the squares can overflow or vanish where the length does not.
  const auto squares = dot(a, a);
  if (sycl::isnormal(squares))
    return sycl::sqrt(squares);
  detail::element_t<T> total = 0;
  for (int i = 0; i < detail::lanes<T>::count; ++i)
    total = sycl::hypot(total, detail::lane(a, i));
  return total;
}
template <class T, detail::if_real<T> = 0> auto distance(T a, T b) {
  return length(a - b);
}
template <class T, detail::if_real<T> = 0> auto fast_distance(T a, T b) {
  return fast_length(a - b);
}
template <class T, detail::if_real<T> = 0> T normalize(T a) {
  const auto size = length(a);
  return size == 0 ? a : a / size;
}
template <class T, detail::if_real<T> = 0> T fast_normalize(T a) {
  return normalize(a);
}

namespace detail {
/// A lane of a vec counts as true if its top bit is set.
template <class T> bool is_set(const T &mask, int index) {
  if constexpr (std::is_same_v<element_t<T>, bool>)
    return lane(mask, index);
  else
    return static_cast<std::make_signed_t<element_t<T>>>(lane(mask, index)) < 0;
}
} // namespace detail

template <class T, detail::if_integer<T> = 0> bool any(T mask) {
  for (int i = 0; i < detail::lanes<T>::count; ++i)
    if (detail::is_set(mask, i))
      return true;
  return false;
}
template <class T, detail::if_integer<T> = 0> bool all(T mask) {
  for (int i = 0; i < detail::lanes<T>::count; ++i)
    if (!detail::is_set(mask, i))
      return false;
  return true;
}
template <class T, class Mask, detail::if_number<T> = 0>
T select(T a, T b, Mask take_b) {
  if constexpr (detail::lanes<T>::is_vector)
    return detail::for_lanes<T>(
        [&](int i) { return detail::is_set(take_b, i) ? b[i] : a[i]; });
  else
    return take_b ? b : a;
}

} // namespace sycl

#endif // SYCL_MATH_HPP
