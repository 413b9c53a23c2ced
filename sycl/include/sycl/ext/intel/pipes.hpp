//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Pipes between kernels, to the host and to the board's I/O.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EXT_INTEL_PIPES_HPP
#define SYCL_EXT_INTEL_PIPES_HPP

#include <sycl/detail/fifo.hpp>
#include <sycl/ext/oneapi/properties.hpp>

namespace sycl {
namespace detail {

/// The kernels' ends of the pipe that \p Pipe identifies.
template <class Pipe, class Name, class T, size_t Capacity, int IoId = -1>
class SYCL_API pipe_ends {
  static_assert(std::is_trivially_destructible_v<T> || is_device_copyable_v<T>,
                "a pipe carries only device copyable values");

public:
  using value_type = T;
  static constexpr size_t min_capacity = Capacity;

  static T read() {
    uninitialized<T> word;
    receive<true>(word.value);
    return word.value;
  }
  static T read(bool &success) {
    uninitialized<T> word;
    __builtin_memset(static_cast<void *>(&word), 0, sizeof(T));
    success = receive<false>(word.value);
    return word.value;
  }
  static void write(const T &word) { send<true>(word); }
  static void write(const T &word, bool &success) {
    success = send<false>(word);
  }

protected:
#ifdef SYCL_LANGUAGE_VERSION
  static constexpr const char *key = stable_name<Pipe>();
#else
  // Without -fsycl, the local types of two files can have one name.
  static constexpr const char *key = nullptr;
#endif
  static inline fifo fifo_{stable_name<Name>(), sizeof(T), Capacity, key,
                           nullptr};

private:
  template <bool Blocking> static bool receive([[maybe_unused]] T &word) {
#if defined(__SYCL_TARGET_FPGA__)
    if constexpr (!Blocking)
      return fpga::try_read<Pipe, Capacity, IoId>(word);
    else
      return fpga::read<Pipe, Capacity, IoId>(word), true;
#elif defined(__SYCL_DEVICE_ONLY__)
    return __sycl_fpga_only(), false;
#else
    return fifo_read(fifo_, std::addressof(word), Blocking);
#endif
  }

  template <bool Blocking> static bool send([[maybe_unused]] const T &word) {
#if defined(__SYCL_TARGET_FPGA__)
    if constexpr (!Blocking)
      return fpga::try_write<Pipe, Capacity, IoId>(word);
    else
      return fpga::write<Pipe, Capacity, IoId>(word), true;
#elif defined(__SYCL_DEVICE_ONLY__)
    return __sycl_fpga_only(), false;
#else
    return fifo_write(fifo_, std::addressof(word), Blocking);
#endif
  }
};

} // namespace detail

namespace ext::intel {

template <class Name, class T, std::int32_t Capacity = 0>
class SYCL_API pipe : public sycl::detail::pipe_ends<pipe<Name, T, Capacity>,
                                                     Name, T, Capacity> {};

// The emulator has no board: it joins the two ends that have one Name.
template <class Name, class T, size_t Capacity = 0>
class SYCL_API kernel_readable_io_pipe
    : sycl::detail::pipe_ends<Name, Name, T, Capacity, Name::id> {
  using ends = sycl::detail::pipe_ends<Name, Name, T, Capacity, Name::id>;

public:
  using ends::min_capacity;
  using ends::read;
  using typename ends::value_type;
};

template <class Name, class T, size_t Capacity = 0>
class SYCL_API kernel_writeable_io_pipe
    : sycl::detail::pipe_ends<Name, Name, T, Capacity, Name::id> {
  using ends = sycl::detail::pipe_ends<Name, Name, T, Capacity, Name::id>;

public:
  using ends::min_capacity;
  using ends::write;
  using typename ends::value_type;
};

namespace experimental {

/// A pipe that may have the host at one end.
template <class Name, class T, std::int32_t Capacity = 0,
          class Properties = oneapi::experimental::empty_properties_t,
          class = void>
class SYCL_API pipe
    : public sycl::detail::pipe_ends<pipe<Name, T, Capacity, Properties>, Name,
                                     T, Capacity> {
  using ends = sycl::detail::pipe_ends<pipe, Name, T, Capacity>;
  template <class List> using hints = oneapi::experimental::properties<List>;

public:
  using ends::read;
  using ends::write;

  template <class List> static T read(hints<List>) { return read(); }
  template <class List> static T read(bool &success, hints<List>) {
    return read(success);
  }
  template <class List> static void write(const T &word, hints<List>) {
    write(word);
  }
  template <class List>
  static void write(const T &word, bool &success, hints<List>) {
    write(word, success);
  }

  static T read(const queue &q, memory_order = memory_order::seq_cst) {
    bool success = false;
    return host_read(q, true, success);
  }
  static T read(const queue &q, bool &success,
                memory_order = memory_order::seq_cst) {
    return host_read(q, false, success);
  }
  static void write(const queue &q, const T &word,
                    memory_order = memory_order::seq_cst) {
    fifo_write(ends::fifo_, std::addressof(word), true, &q);
  }
  static void write(const queue &q, const T &word, bool &success,
                    memory_order = memory_order::seq_cst) {
    success = fifo_write(ends::fifo_, std::addressof(word), false, &q);
  }

private:
  // Instantiated, and so run before main, only if the host reads the pipe.
  static inline const bool host_reads_ = fifo_connect_to_host(ends::fifo_);

  static T host_read(const queue &q, bool blocking, bool &success) {
    (void)host_reads_;
    sycl::detail::uninitialized<T> word;
    __builtin_memset(static_cast<void *>(&word), 0, sizeof(T));
    success = fifo_read(ends::fifo_, &word, blocking, &q);
    return word.value;
  }
};

} // namespace experimental
} // namespace ext::intel

using ext::intel::pipe;

} // namespace sycl

#endif // SYCL_EXT_INTEL_PIPES_HPP
