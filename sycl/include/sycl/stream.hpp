//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Text output from kernels.
///
/// A kernel only records the values. The host formats them once it has ended,
/// and keeps each work-item's output together.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_STREAM_HPP
#define SYCL_STREAM_HPP

#include <sycl/atomic.hpp>
#include <sycl/property.hpp>
#include <sycl/vec.hpp>

namespace sycl {

enum class stream_manipulator {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat
};

#define SYCL_MANIPULATOR(name)                                                 \
  inline constexpr auto name = stream_manipulator::name
SYCL_MANIPULATOR(flush);
SYCL_MANIPULATOR(dec);
SYCL_MANIPULATOR(hex);
SYCL_MANIPULATOR(oct);
SYCL_MANIPULATOR(noshowbase);
SYCL_MANIPULATOR(showbase);
SYCL_MANIPULATOR(noshowpos);
SYCL_MANIPULATOR(showpos);
SYCL_MANIPULATOR(endl);
SYCL_MANIPULATOR(fixed);
SYCL_MANIPULATOR(scientific);
SYCL_MANIPULATOR(hexfloat);
SYCL_MANIPULATOR(defaultfloat);
#undef SYCL_MANIPULATOR

namespace detail {

struct stream_record {
  enum kind : std::uint32_t {
    character,
    signed_integer,
    unsigned_integer,
    single_real,
    double_real,
    pointer,
    manipulator,
    precision,
    width
  };
  kind type;
  /// Tells apart the work-items that may run at one time.
  std::uint32_t writer;
  std::uint64_t bits;
};

struct stream_log {
  std::uint32_t *count;
  stream_record *records;
  std::uint32_t capacity;
};

struct stream_setting {
  stream_record::kind type;
  int value;
};

/// Returns an empty log on the group's device, to be printed after its kernel.
SYCL_API stream_log open_stream(handler &group, size_t characters);

#ifdef __SYCL_DEVICE_ONLY__
inline std::uint32_t stream_writer() {
  size_t index = 0;
  for (int i = 2; i >= 0; --i)
    index = index * __spirv_BuiltInGlobalSize(i) +
            __spirv_BuiltInGlobalInvocationId(i);
  return index;
}
#else
SYCL_API std::uint32_t stream_writer();
#endif

} // namespace detail

inline detail::stream_setting setprecision(int digits) {
  return {detail::stream_record::precision, digits};
}
inline detail::stream_setting setw(int characters) {
  return {detail::stream_record::width, characters};
}

class stream {
  using record = detail::stream_record;

public:
  stream(size_t total_size, size_t work_item_size, handler &group,
         const property_list & = {})
      : log_(detail::open_stream(group, total_size)), size_(total_size),
        work_item_size_(work_item_size) {}

  size_t size() const noexcept { return size_; }
  size_t get_work_item_buffer_size() const { return work_item_size_; }

  const stream &operator<<(const char *text) const {
    for (; *text; ++text)
      *this << *text;
    return *this;
  }
  const stream &operator<<(const void *address) const {
    return add(record::pointer, reinterpret_cast<std::uintptr_t>(address));
  }
  const stream &operator<<(stream_manipulator which) const {
    return add(record::manipulator, static_cast<int>(which));
  }
  const stream &operator<<(detail::stream_setting setting) const {
    return add(setting.type, setting.value);
  }

  template <class T, detail::when<detail::is_number<T>> = 0>
  const stream &operator<<(T value) const {
    if constexpr (std::is_same_v<T, char>)
      return add(record::character, value);
    else if constexpr (std::is_same_v<T, double>)
      return add(record::double_real, bit_cast<std::uint64_t>(value));
    else if constexpr (detail::is_real<T>)
      return add(record::single_real,
                 bit_cast<std::uint32_t>(static_cast<float>(value)));
    else
      return add(std::is_signed_v<T> ? record::signed_integer
                                     : record::unsigned_integer,
                 value);
  }

  template <class T, int N> const stream &operator<<(const vec<T, N> &v) const {
    return list(v, N);
  }
  template <int Dims> const stream &operator<<(const id<Dims> &index) const {
    return list(index, Dims);
  }
  template <int Dims> const stream &operator<<(const range<Dims> &size) const {
    return list(size, Dims);
  }
  template <int Dims> const stream &operator<<(const item<Dims> &where) const {
    return *this << where.get_id();
  }

private:
  const stream &add(record::kind type, std::uint64_t bits) const {
    const atomic_ref<std::uint32_t, memory_order::relaxed, memory_scope::device>
        count(*log_.count);
    // The first test keeps the count from wrapping around.
    if (count < log_.capacity)
      if (const std::uint32_t slot = count++; slot < log_.capacity)
        log_.records[slot] = {type, detail::stream_writer(), bits};
    return *this;
  }

  template <class Array> const stream &list(const Array &values, int n) const {
    for (int i = 0; i < n; ++i)
      *this << (i == 0 ? "{" : ", ") << values[i];
    return *this << '}';
  }

  detail::stream_log log_;
  size_t size_, work_item_size_;
};

} // namespace sycl

#endif // SYCL_STREAM_HPP
