//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loads and stores that ask for a kind of load-store unit.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EXT_INTEL_FPGA_LSU_HPP
#define SYCL_EXT_INTEL_FPGA_LSU_HPP

#include <sycl/detail/fifo.hpp>
#include <sycl/ext/oneapi/properties.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::ext::intel {

/// Flag is the option's bit in SPV_INTEL_fpga_memory_accesses annotations.
template <int Flag, int CacheSize = 0> struct lsu_option {
  static constexpr int flag = Flag;
  static constexpr int cache_size = CacheSize;
};
template <bool On> using burst_coalesce = lsu_option<On ? 1 : 0>;
template <int Bytes> using cache = lsu_option<(Bytes > 0) ? 2 : 0, Bytes>;
template <bool On> using statically_coalesce = lsu_option<On ? 0 : 4>;
template <bool On> using prefetch = lsu_option<On ? 8 : 0>;

template <class... Options> class lsu {
  static constexpr int flags = (Options::flag | ... | 0);
  static constexpr int cache_size = (Options::cache_size + ... + 0);
  static constexpr bool bursts = (flags & burst_coalesce<true>::flag) != 0;
  static constexpr bool prefetches = (flags & prefetch<true>::flag) != 0;
  static_assert(cache_size >= 0, "a cache cannot have a negative size");
  static_assert(cache_size == 0 || bursts, "a cache needs burst_coalesce");
  static_assert(!prefetches || !bursts, "prefetch excludes burst_coalesce");

  template <class T> static T *annotate(T *address) {
#ifdef __SYCL_TARGET_FPGA__
    return sycl::detail::fpga::lsu<flags, cache_size>(address);
#else
    return address;
#endif
  }

public:
  lsu() = delete;

  template <class T, access::address_space Space, access::decorated Decorated,
            class Hints = oneapi::experimental::empty_properties_t>
  static std::remove_const_t<T> load(multi_ptr<T, Space, Decorated> from,
                                     Hints = {}) {
    return *annotate(from.get());
  }

  template <class T, access::address_space Space, access::decorated Decorated,
            class Hints = oneapi::experimental::empty_properties_t>
  static void store(multi_ptr<T, Space, Decorated> to,
                    sycl::detail::same<T> value, Hints = {}) {
    static_assert(cache_size == 0 && !prefetches,
                  "a store can have no cache and no prefetch");
    *annotate(to.get()) = value;
  }
};

namespace experimental {
using intel::burst_coalesce, intel::cache, intel::lsu, intel::prefetch,
    intel::statically_coalesce;
} // namespace experimental

} // namespace sycl::ext::intel

#endif // SYCL_EXT_INTEL_FPGA_LSU_HPP
