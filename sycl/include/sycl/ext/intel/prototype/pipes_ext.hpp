//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The word of an Avalon streaming interface, with its side-band signals.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EXT_INTEL_PROTOTYPE_PIPES_EXT_HPP
#define SYCL_EXT_INTEL_PROTOTYPE_PIPES_EXT_HPP

#include <sycl/ext/intel/experimental/pipes.hpp>

namespace sycl::ext::intel::experimental {

template <class T, bool UsePackets = false, bool UseEmpty = false>
struct StreamingBeat {
  static_assert(!UseEmpty, "the empty signal needs the packet signals");
  T data;

  StreamingBeat() = default;
  StreamingBeat(const T &payload) : data(payload) {}
};

template <class T> struct StreamingBeat<T, true, false> {
  T data;
  bool sop, eop;

  StreamingBeat() = default;
  StreamingBeat(const T &payload, bool start = false, bool end = false)
      : data(payload), sop(start), eop(end) {}
};

template <class T> struct StreamingBeat<T, true, true> {
  T data;
  bool sop, eop;
  int empty;

  StreamingBeat() = default;
  StreamingBeat(const T &payload, bool start = false, bool end = false,
                int unused = 0)
      : data(payload), sop(start), eop(end), empty(unused) {}
};

} // namespace sycl::ext::intel::experimental

#endif // SYCL_EXT_INTEL_PROTOTYPE_PIPES_EXT_HPP
