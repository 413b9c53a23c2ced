//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// multi_ptr. Every address space is held as a generic pointer.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_MULTI_PTR_HPP
#define SYCL_MULTI_PTR_HPP

#include <sycl/detail/common.hpp>

#include <iterator>

namespace sycl {
namespace detail {

/// Pointer arithmetic that keeps the type Derived. Subscripts, dereferences
/// and comparisons come from the conversion to T *.
template <class Derived, class T> class pointer_wrapper {
public:
  using value_type = T;
  using element_type = T;
  using pointer = T *;
  using reference = std::add_lvalue_reference_t<T>;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  pointer_wrapper() = default;
  pointer_wrapper(T *address) : address_(address) {}

  T *get() const { return address_; }
  operator T *() const { return address_; }
  T *operator->() const { return address_; }

  Derived &operator+=(difference_type n) {
    address_ += n;
    return static_cast<Derived &>(*this);
  }
  Derived &operator-=(difference_type n) { return *this += -n; }
  Derived &operator++() { return *this += 1; }
  Derived &operator--() { return *this -= 1; }
  Derived operator++(int) { return Derived(address_++); }
  Derived operator--(int) { return Derived(address_--); }
  template <class N, when<std::is_integral_v<N>> = 0>
  Derived operator+(N n) const {
    return Derived(address_ + n);
  }
  template <class N, when<std::is_integral_v<N>> = 0>
  Derived operator-(N n) const {
    return Derived(address_ - n);
  }

private:
  T *address_ = nullptr;
};

} // namespace detail

template <class T, access::address_space Space,
          access::decorated Decorated = access::decorated::legacy>
class multi_ptr
    : public detail::pointer_wrapper<multi_ptr<T, Space, Decorated>, T> {
  using base = detail::pointer_wrapper<multi_ptr, T>;

public:
  static constexpr access::address_space address_space = Space;
  static constexpr bool is_decorated = Decorated == access::decorated::yes;

  multi_ptr() = default;
  multi_ptr(T *address) : base(address) {}
  template <class U, access::decorated Other,
            detail::when<std::is_convertible_v<U *, T *>> = 0>
  multi_ptr(const multi_ptr<U, Space, Other> &other) : base(other.get()) {}
  template <class Accessor,
            class = decltype(std::declval<Accessor>().get_pointer())>
  multi_ptr(const Accessor &from) : base(from.get_pointer()) {}

  T *get_raw() const { return this->get(); }
  T *get_decorated() const { return this->get(); }
  void prefetch(size_t) const {}
};

template <class T, access::decorated D = access::decorated::legacy>
using global_ptr = multi_ptr<T, access::address_space::global_space, D>;
template <class T, access::decorated D = access::decorated::legacy>
using local_ptr = multi_ptr<T, access::address_space::local_space, D>;
template <class T, access::decorated D = access::decorated::legacy>
using private_ptr = multi_ptr<T, access::address_space::private_space, D>;
template <class T> using raw_global_ptr = global_ptr<T, access::decorated::no>;
template <class T> using raw_local_ptr = local_ptr<T, access::decorated::no>;
template <class T>
using decorated_global_ptr = global_ptr<T, access::decorated::yes>;
template <class T>
using decorated_local_ptr = local_ptr<T, access::decorated::yes>;

template <access::address_space Space, access::decorated Decorated, class T>
multi_ptr<T, Space, Decorated> address_space_cast(T *address) {
  return address;
}

} // namespace sycl

#endif // SYCL_MULTI_PTR_HPP
