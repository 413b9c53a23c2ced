//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// range, id, item and nd_range.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_INDEX_SPACE_HPP
#define SYCL_INDEX_SPACE_HPP

#include <sycl/detail/elementwise.hpp>

namespace sycl {
namespace detail {

template <class Derived, int Dims>
class index_array
    : public elementwise<Derived, size_t, Dims, Derived, 1, false> {
  static_assert(Dims >= 1 && Dims <= 3, "SYCL has one to three dimensions");

public:
  static constexpr int dimensions = Dims;

  index_array() = default;
  template <int D = Dims, when<D == 1> = 0>
  index_array(size_t x) : values_{x} {}
  template <int D = Dims, when<D == 2> = 0>
  index_array(size_t x, size_t y) : values_{x, y} {}
  template <int D = Dims, when<D == 3> = 0>
  index_array(size_t x, size_t y, size_t z) : values_{x, y, z} {}

  static Derived zero() { return {}; }
  size_t get(int dimension) const { return values_[dimension]; }
  size_t &operator[](int dimension) { return values_[dimension]; }
  size_t operator[](int dimension) const { return values_[dimension]; }

  friend bool operator==(const Derived &a, const Derived &b) {
    for (int i = 0; i < Dims; ++i)
      if (a[i] != b[i])
        return false;
    return true;
  }
  friend bool operator!=(const Derived &a, const Derived &b) {
    return !(a == b);
  }

private:
  size_t values_[Dims] = {};
};

/// Lets a one-dimensional Derived stand for its only index. The conversion is
/// no template, so that a further standard conversion may follow it.
template <class Derived, int Dims> struct scalar_conversion {};
template <class Derived> struct scalar_conversion<Derived, 1> {
  operator size_t() const { return static_cast<const Derived &>(*this)[0]; }

#define SYCL_EQUALITY(op)                                                      \
  template <class S, when<std::is_integral_v<S>> = 0>                          \
  friend bool operator op(const Derived &a, S b) {                             \
    return a[0] op static_cast<size_t>(b);                                     \
  }                                                                            \
  template <class S, when<std::is_integral_v<S>> = 0>                          \
  friend bool operator op(S a, const Derived &b) {                             \
    return b op a;                                                             \
  }
  SYCL_EQUALITY(==)
  SYCL_EQUALITY(!=)
#undef SYCL_EQUALITY
};

} // namespace detail

template <int Dims = 1>
class range : public detail::index_array<range<Dims>, Dims> {
public:
  using detail::index_array<range, Dims>::index_array;

  size_t size() const {
    size_t product = 1;
    for (int i = 0; i < Dims; ++i)
      product *= (*this)[i];
    return product;
  }
};

range(size_t) -> range<1>;
range(size_t, size_t) -> range<2>;
range(size_t, size_t, size_t) -> range<3>;

template <int Dims = 1, bool WithOffset = true> class item;

template <int Dims = 1>
class id : public detail::index_array<id<Dims>, Dims>,
           public detail::scalar_conversion<id<Dims>, Dims> {
public:
  using detail::index_array<id, Dims>::index_array;

  id() = default;
  id(const range<Dims> &extent) {
    for (int i = 0; i < Dims; ++i)
      (*this)[i] = extent[i];
  }
  template <bool WithOffset>
  id(const item<Dims, WithOffset> &from) : id(from.get_id()) {}
};

id(size_t) -> id<1>;
id(size_t, size_t) -> id<2>;
id(size_t, size_t, size_t) -> id<3>;

namespace detail {

template <int Dims>
size_t linearize(const id<Dims> &index, const range<Dims> &extent) {
  size_t linear = index[0];
  if constexpr (Dims > 1)
    linear = linear * extent[1] + index[1];
  if constexpr (Dims > 2)
    linear = linear * extent[2] + index[2];
  return linear;
}

template <int Dims>
id<Dims> delinearize(size_t linear, const range<Dims> &extent) {
  id<Dims> index;
  for (int i = Dims - 1; i > 0; --i) {
    index[i] = linear % extent[i];
    linear /= extent[i];
  }
  index[0] = linear;
  return index;
}

/// An index or extent as the runtime sees it: always in three dimensions, of
/// which the last varies fastest.
struct triple {
  size_t at[3];

  size_t product() const { return at[0] * at[1] * at[2]; }

  template <class Index> static triple from(const Index &index) {
    triple result{{1, 1, 1}};
    for (int i = 0; i < Index::dimensions; ++i)
      result.at[3 - Index::dimensions + i] = index[i];
    return result;
  }
  template <class Index> Index to() const {
    constexpr int dims = Index::dimensions;
    if constexpr (dims == 1)
      return Index(at[2]);
    else if constexpr (dims == 2)
      return Index(at[1], at[2]);
    else
      return Index(at[0], at[1], at[2]);
  }
};

} // namespace detail

template <int Dims, bool WithOffset>
class item : public detail::scalar_conversion<item<Dims, WithOffset>, Dims> {
public:
  static constexpr int dimensions = Dims;

  item(const id<Dims> &index, const range<Dims> &extent)
      : index_(index), extent_(extent) {}
  item(const item<Dims, !WithOffset> &other)
      : item(other.get_id(), other.get_range()) {}

  id<Dims> get_id() const { return index_; }
  size_t get_id(int dimension) const { return index_[dimension]; }
  size_t operator[](int dimension) const { return index_[dimension]; }
  range<Dims> get_range() const { return extent_; }
  size_t get_range(int dimension) const { return extent_[dimension]; }
  id<Dims> get_offset() const { return {}; }
  size_t get_linear_id() const { return detail::linearize(index_, extent_); }

  friend bool operator==(const item &a, const item &b) {
    return a.index_ == b.index_ && a.extent_ == b.extent_;
  }
  friend bool operator!=(const item &a, const item &b) { return !(a == b); }

private:
  id<Dims> index_;
  range<Dims> extent_;
};

template <int Dims = 1> class nd_range {
public:
  static constexpr int dimensions = Dims;

  nd_range(range<Dims> global, range<Dims> local)
      : global_(global), local_(local) {}

  range<Dims> get_global_range() const { return global_; }
  range<Dims> get_local_range() const { return local_; }
  range<Dims> get_group_range() const { return global_ / local_; }

  friend bool operator==(const nd_range &a, const nd_range &b) {
    return a.global_ == b.global_ && a.local_ == b.local_;
  }
  friend bool operator!=(const nd_range &a, const nd_range &b) {
    return !(a == b);
  }

private:
  range<Dims> global_;
  range<Dims> local_;
};

} // namespace sycl

#endif // SYCL_INDEX_SPACE_HPP
