//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Kernel arguments and pointers that carry properties.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EXT_ONEAPI_ANNOTATED_HPP
#define SYCL_EXT_ONEAPI_ANNOTATED_HPP

#include <sycl/ext/oneapi/properties.hpp>
#include <sycl/usm.hpp>

namespace sycl::ext::oneapi::experimental {

template <class T, class Properties = empty_properties_t>
class annotated_ptr
    : public sycl::detail::pointer_wrapper<annotated_ptr<T, Properties>, T>,
      public Properties {
  using base = sycl::detail::pointer_wrapper<annotated_ptr, T>;

public:
  annotated_ptr() = default;
  annotated_ptr(T *address, Properties = {}) : base(address) {}
  template <class U, class Other>
  annotated_ptr(const annotated_ptr<U, Other> &other) : base(other.get()) {}
};

/// Operators reach the value through the conversion to T.
template <class T, class Properties = empty_properties_t>
class annotated_arg : public Properties {
public:
  annotated_arg() = default;
  annotated_arg(const T &value, Properties = {}) : value_(value) {}
  template <class U, class Other>
  annotated_arg(const annotated_arg<U, Other> &other)
      : value_(static_cast<U>(other)) {}

  operator T() const { return value_; }
  T operator->() const { return value_; }

private:
  T value_;
};

namespace detail {
// Intel's published helpers for annotated allocations use these two names.
template <class Properties>
using HasAlign =
    std::bool_constant<Properties::template has_property<alignment_key>()>;
template <class Properties>
using GetAlignFromPropList =
    std::integral_constant<size_t, value_or<alignment_key, Properties>(0)>;
} // namespace detail

template <class T, class Properties = empty_properties_t>
annotated_ptr<T, Properties>
aligned_alloc_annotated(size_t bytes_aligned, size_t count, const queue &q,
                        usm::alloc kind, Properties = {}) {
  return sycl::aligned_alloc<T>(
      std::max(bytes_aligned, detail::GetAlignFromPropList<Properties>::value),
      count, q, kind);
}
template <class T, class Properties = empty_properties_t>
annotated_ptr<T, Properties> malloc_annotated(size_t count, const queue &q,
                                              usm::alloc kind,
                                              Properties list = {}) {
  return aligned_alloc_annotated<T>(0, count, q, kind, list);
}

} // namespace sycl::ext::oneapi::experimental

#endif // SYCL_EXT_ONEAPI_ANNOTATED_HPP
