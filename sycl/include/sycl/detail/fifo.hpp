//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The emulator's side of pipes and task sequences.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_DETAIL_FIFO_HPP
#define SYCL_DETAIL_FIFO_HPP

#include <sycl/detail/common.hpp>

namespace sycl::detail {

struct fifo_state;

/// A pipe. It needs no constructor to run, so kernels can use it before main.
struct fifo {
  /// The mangled name of the type that identifies the pipe.
  const char *name;
  size_t word_size;
  size_t capacity;
  /// Pipes with one key are one pipe, though each library may have its own copy
  /// of this object. Null for a pipe that is shared with none.
  const char *key;
  fifo_state *state;
};

/// Each moves one word and says whether it did, which it must if \p blocking.
/// \p host is the queue through which the host calls, or null in a kernel.
SYCL_API bool fifo_read(fifo &pipe, void *word, bool blocking,
                        const queue *host = nullptr);
SYCL_API bool fifo_write(fifo &pipe, const void *word, bool blocking,
                         const queue *host = nullptr);
/// Says that the host reads the pipe, and so buffers what kernels write.
SYCL_API bool fifo_connect_to_host(fifo &pipe);
SYCL_API void fifo_destroy(fifo &pipe);

/// Runs \p body beside the calling kernel.
SYCL_API void spawn_task(const char *name, void (*body)(void *),
                         void *argument);

/// Room for a T that is about to be read, which need not have a default
/// constructor.
template <class T> union uninitialized {
  T value;
  uninitialized() {}
};

} // namespace sycl::detail

#if defined(__SYCL_TARGET_FPGA__)
#include <sycl/detail/fpga_builtins.hpp>
#elif defined(__SYCL_DEVICE_ONLY__)
/// Never defined. The compiler leaves the kernels that call it out of the
/// image.
void __sycl_fpga_only();
#endif

#endif // SYCL_DETAIL_FIFO_HPP
