//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the FPGA extensions become in an FPGA image. The compiler lowers the
/// __sycl_fpga_ functions, whose arguments but the addresses must be constants.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_DETAIL_FPGA_BUILTINS_HPP
#define SYCL_DETAIL_FPGA_BUILTINS_HPP

// NOLINTBEGIN(bugprone-reserved-identifier)
/// Returns 0 if a packet was moved.
extern "C" int __sycl_fpga_pipe(const void *storage, const void *packet,
                                int io_id, bool writes, bool blocks);
extern "C" void *__sycl_fpga_lsu(const volatile void *address, int params,
                                 int cache_size);
// NOLINTEND(bugprone-reserved-identifier)

namespace sycl::detail::fpga {

struct pipe_layout {
  int packet_size;
  int packet_alignment;
  int capacity;
};

/// A pipe is known by the address of this object.
template <class Pipe, int Capacity, int IoId, class T>
inline constexpr pipe_layout pipe_storage{sizeof(T), alignof(T), Capacity};

template <class Pipe, int Capacity, int IoId, bool Writes, bool Blocks, class T>
bool transfer(const T &packet) {
  return __sycl_fpga_pipe(&pipe_storage<Pipe, Capacity, IoId, T>,
                          __builtin_addressof(packet), IoId, Writes,
                          Blocks) == 0;
}

template <class Pipe, int Capacity, int IoId, class T> void read(T &out) {
  transfer<Pipe, Capacity, IoId, false, true>(out);
}

template <class Pipe, int Capacity, int IoId, class T> void write(const T &in) {
  transfer<Pipe, Capacity, IoId, true, true>(in);
}

template <class Pipe, int Capacity, int IoId, class T> bool try_read(T &out) {
  return transfer<Pipe, Capacity, IoId, false, false>(out);
}

template <class Pipe, int Capacity, int IoId, class T>
bool try_write(const T &in) {
  return transfer<Pipe, Capacity, IoId, true, false>(in);
}

/// Passes the bytes of \p value through registers, one Word at a time.
template <class Word, class T> void reg_words(T &value) {
  using aliasing_word [[gnu::may_alias]] = Word;
  auto *words = reinterpret_cast<aliasing_word *>(__builtin_addressof(value));
  if constexpr (sizeof(T) == sizeof(Word)) {
    *words = __builtin_annotation(*words, "__builtin_intel_fpga_reg");
  } else {
#pragma unroll
    for (unsigned i = 0; i < sizeof(T) / sizeof(Word); ++i)
      reg_words<Word>(words[i]);
  }
}

template <class T> T reg(T value) {
  if constexpr (alignof(T) >= alignof(unsigned long long))
    reg_words<unsigned long long>(value);
  else if constexpr (alignof(T) == alignof(unsigned))
    reg_words<unsigned>(value);
  else if constexpr (alignof(T) == alignof(unsigned short))
    reg_words<unsigned short>(value);
  else
    reg_words<unsigned char>(value);
  return value;
}

template <int Params, int CacheSize, class T> T *lsu(T *address) {
  return static_cast<T *>(__sycl_fpga_lsu(address, Params, CacheSize));
}

} // namespace sycl::detail::fpga

#endif // SYCL_DETAIL_FPGA_BUILTINS_HPP
