//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// vec and marray.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_VEC_HPP
#define SYCL_VEC_HPP

#include <sycl/detail/elementwise.hpp>

namespace sycl {

template <class T, int N> class vec;
template <class T, size_t N> class marray;

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6,
                       s7 = 7, s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12,
                       sD = 13, sE = 14, sF = 15;
};

namespace detail {

template <size_t Bytes>
using signed_of_size = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<
        Bytes == 2, std::int16_t,
        std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;

/// Describes a scalar, vec or marray as a number of lanes.
template <class T> struct lanes {
  static constexpr bool is_vector = false;
  static constexpr int count = 1;
  using element = T;
  template <class U> using with = U;
};
template <class T, int N> struct lanes<vec<T, N>> {
  static constexpr bool is_vector = true;
  static constexpr int count = N;
  using element = T;
  template <class U> using with = vec<U, N>;
  using mask = vec<signed_of_size<sizeof(T)>, N>;
  static constexpr int truth = -1;
};
template <class T, size_t N> struct lanes<marray<T, N>> {
  static constexpr bool is_vector = true;
  static constexpr int count = N;
  using element = T;
  template <class U> using with = marray<U, N>;
  using mask = marray<bool, N>;
  static constexpr int truth = 1;
};

/// A scalar has the same value in every lane.
template <class T> constexpr auto lane(const T &value, int index) {
  if constexpr (lanes<T>::is_vector)
    return value[index];
  else
    return value;
}

/// The storage and constructors of vec and marray.
template <class Derived, class T, int N, int Stored>
class vector_base
    : public vector_operators<Derived, T, N, typename lanes<Derived>::mask,
                              lanes<Derived>::truth> {
public:
  using value_type = T;

  constexpr vector_base() = default;
  explicit constexpr vector_base(const T &value) {
    for (int i = 0; i < N; ++i)
      values_[i] = value;
  }
  template <class... Parts, when<(sizeof...(Parts) > 1) &&
                                 (lanes<Parts>::count + ...) == N> = 0>
  constexpr vector_base(const Parts &...parts) {
    int next = 0;
    (append(next, parts), ...);
  }

  static Derived zero() { return {}; }
  static constexpr size_t size() noexcept { return N; }
  constexpr T &operator[](int index) { return values_[index]; }
  constexpr const T &operator[](int index) const { return values_[index]; }

protected:
  T values_[Stored] = {};

private:
  template <class Part> constexpr void append(int &next, const Part &part) {
    for (int i = 0; i < lanes<Part>::count; ++i)
      values_[next++] = static_cast<T>(lane(part, i));
  }
};

constexpr int stored_lanes(int n) { return n == 3 ? 4 : n; }
constexpr size_t vec_alignment(size_t bytes) { return bytes < 64 ? bytes : 64; }

} // namespace detail

template <class T, int N>
class alignas(detail::vec_alignment(sizeof(T) * detail::stored_lanes(N))) vec
    : public detail::vector_base<vec<T, N>, T, N, detail::stored_lanes(N)> {
  static_assert(N == 1 || N == 2 || N == 3 || N == 4 || N == 8 || N == 16,
                "a vec has 1, 2, 3, 4, 8 or 16 elements");
  using base = detail::vector_base<vec, T, N, detail::stored_lanes(N)>;
  static constexpr int half_count = (N + 1) / 2;

public:
  using element_type = T;
  using base::base;

  vec &operator=(const T &value) { return *this = vec(value); }
  template <class U, detail::when<N == 1 && std::is_same_v<U, T>> = 0>
  operator U() const {
    return (*this)[0];
  }
  static constexpr size_t byte_size() noexcept { return sizeof(vec); }

  template <class U, rounding_mode Mode = rounding_mode::automatic>
  vec<U, N> convert() const {
    static_assert(Mode == rounding_mode::automatic || !detail::is_real<U> ||
                      Mode == rounding_mode::rte,
                  "conversions to floating point round to nearest");
    return detail::generate<vec<U, N>, N>([this](int i) {
      const T value = (*this)[i];
      if constexpr (!detail::is_real<T> || detail::is_real<U> ||
                    Mode == rounding_mode::automatic ||
                    Mode == rounding_mode::rtz)
        return static_cast<U>(value);
      else if constexpr (Mode == rounding_mode::rte)
        return static_cast<U>(__builtin_elementwise_rint(value));
      else if constexpr (Mode == rounding_mode::rtp)
        return static_cast<U>(__builtin_elementwise_ceil(value));
      else
        return static_cast<U>(__builtin_elementwise_floor(value));
    });
  }
  template <class Other> Other as() const { return bit_cast<Other>(*this); }

  // A swizzle is a constant copy, so that assigning to it does not compile.
  template <int... Index> const vec<T, sizeof...(Index)> swizzle() const {
    static_assert(((Index >= 0 && Index < N) && ...), "no such element");
    return vec<T, sizeof...(Index)>((*this)[Index]...);
  }
  const vec<T, half_count> lo() const { return pick(0, 1); }
  const vec<T, half_count> hi() const { return pick(half_count, 1); }
  const vec<T, half_count> even() const { return pick(0, 2); }
  const vec<T, half_count> odd() const { return pick(1, 2); }

#define SYCL_ELEMENT(name)                                                     \
  T &name() {                                                                  \
    return const_cast<T &>(static_cast<const vec &>(*this).name());            \
  }                                                                            \
  const T &name() const {                                                      \
    static_assert(elem::name < N, "no such element");                          \
    return (*this)[elem::name];                                                \
  }
#define SYCL_ELEMENTS(a, b, c, d)                                              \
  SYCL_ELEMENT(a) SYCL_ELEMENT(b) SYCL_ELEMENT(c) SYCL_ELEMENT(d)
  SYCL_ELEMENTS(x, y, z, w)
  SYCL_ELEMENTS(r, g, b, a)
  SYCL_ELEMENTS(s0, s1, s2, s3)
  SYCL_ELEMENTS(s4, s5, s6, s7)
  SYCL_ELEMENTS(s8, s9, sA, sB)
  SYCL_ELEMENTS(sC, sD, sE, sF)
#undef SYCL_ELEMENT
#undef SYCL_ELEMENTS

  template <class Pointer> void load(size_t offset, Pointer from) {
    for (int i = 0; i < N; ++i)
      (*this)[i] = from[offset * N + i];
  }
  template <class Pointer> void store(size_t offset, Pointer to) const {
    for (int i = 0; i < N; ++i)
      to[offset * N + i] = (*this)[i];
  }

private:
  vec<T, half_count> pick(int first, int step) const {
    return detail::generate<vec<T, half_count>, half_count>(
        [&](int i) { return (*this)[first + i * step]; });
  }
};

template <class T, class... Rest>
vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;

template <class T, size_t N>
class marray : public detail::vector_base<marray<T, N>, T, N, N> {
  using base = detail::vector_base<marray, T, N, N>;

public:
  using base::base;

  marray &operator=(const T &value) { return *this = marray(value); }
  T *begin() { return this->values_; }
  T *end() { return begin() + N; }
  const T *begin() const { return this->values_; }
  const T *end() const { return begin() + N; }
};

template <class T, class... Rest>
marray(T, Rest...) -> marray<T, 1 + sizeof...(Rest)>;

#define SYCL_ALIAS(name, T, n)                                                 \
  using name##n = vec<T, n>;                                                   \
  using m##name##n = marray<T, n>;
#define SYCL_ALIASES(name, T)                                                  \
  SYCL_ALIAS(name, T, 2)                                                       \
  SYCL_ALIAS(name, T, 3)                                                       \
  SYCL_ALIAS(name, T, 4)                                                       \
  SYCL_ALIAS(name, T, 8)                                                       \
  SYCL_ALIAS(name, T, 16)
SYCL_ALIASES(char, std::int8_t)
SYCL_ALIASES(uchar, std::uint8_t)
SYCL_ALIASES(short, std::int16_t)
SYCL_ALIASES(ushort, std::uint16_t)
SYCL_ALIASES(int, std::int32_t)
SYCL_ALIASES(uint, std::uint32_t)
SYCL_ALIASES(long, std::int64_t)
SYCL_ALIASES(ulong, std::uint64_t)
SYCL_ALIASES(half, half)
SYCL_ALIASES(float, float)
SYCL_ALIASES(double, double)
#undef SYCL_ALIAS
#undef SYCL_ALIASES

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;

} // namespace sycl

#endif // SYCL_VEC_HPP
