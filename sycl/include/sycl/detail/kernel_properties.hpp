//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Acts on the properties of a kernel, given in the call or by its member
/// `get`.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_DETAIL_KERNEL_PROPERTIES_HPP
#define SYCL_DETAIL_KERNEL_PROPERTIES_HPP

#include <sycl/exception.hpp>
#include <sycl/ext/intel/fpga_properties.hpp>
#include <sycl/index_space.hpp>

namespace sycl::detail {

using ext::oneapi::experimental::empty_properties_t;

template <class Kernel, class = void> struct own_properties {
  using type = empty_properties_t;
};
template <class Kernel>
struct own_properties<Kernel,
                      std::void_t<decltype(std::declval<Kernel>().get(
                          ext::oneapi::experimental::properties_tag()))>> {
  using type = decltype(std::declval<Kernel>().get(
      ext::oneapi::experimental::properties_tag()));
};

template <class Given, class Kernel>
using properties_of = ext::oneapi::experimental::detail::merged_properties_t<
    Given, typename own_properties<Kernel>::type>;

template <class Key, auto... Sizes>
auto to_range(ext::oneapi::experimental::property_value<Key, Sizes...>) {
  return range<sizeof...(Sizes)>(Sizes...);
}

template <class Properties, int Dims>
void check_work_group_size([[maybe_unused]] const range<Dims> &local) {
  using key = ext::oneapi::experimental::work_group_size_key;
  if constexpr (Properties::template has_property<key>())
    if (to_range(Properties::template get_property<key>()) != local)
      fail(errc::nd_range,
           "the kernel's work_group_size is not the nd_range's");
}

/// A task whose call operator has the attribute that `pipelined<Interval>`
/// means.
template <int Interval, class Kernel> struct pipelined_task {
  Kernel kernel;
#ifdef __SYCL_TARGET_FPGA__
  [[intel::initiation_interval(Interval)]]
#endif
  void operator()() const {
    kernel();
  }
};
template <class Kernel> struct pipelined_task<0, Kernel> {
  Kernel kernel;
#ifdef __SYCL_TARGET_FPGA__
  [[intel::disable_loop_pipelining]]
#endif
  void operator()() const {
    kernel();
  }
};

template <class Properties, class Kernel>
decltype(auto) with_properties(const Kernel &kernel) {
  constexpr int interval = ext::oneapi::experimental::detail::value_or<
      ext::intel::experimental::pipelined_key, Properties>(-1);
  if constexpr (interval < 0)
    return kernel;
  else
    return pipelined_task<interval, Kernel>{kernel};
}

} // namespace sycl::detail

#endif // SYCL_DETAIL_KERNEL_PROPERTIES_HPP
