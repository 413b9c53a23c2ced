//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the runtime asks of a device.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_LIB_DEVICE_IMPL_H
#define SYCL_LIB_DEVICE_IMPL_H

#include <sycl/detail/launch.hpp>
#include <sycl/device.hpp>

namespace sycl::detail {

struct command;
struct kernel_launch;

/// A device. It lives until the process ends, as kernels may run that long.
class device_impl {
public:
  virtual ~device_impl() = default;

  /// Returns null if there is no such memory to be had.
  virtual void *allocate(size_t bytes, size_t alignment, usm::alloc kind);
  virtual void release(void *address);
  /// Copies between any of the host's and this device's memory, and waits.
  virtual void copy(void *to, const void *from, size_t bytes);
  /// Throws if the device cannot run the kernel.
  virtual void prepare(kernel_launch &) {}
  /// Arranges for the command's kernels to run and for the command to finish.
  /// The caller holds the scheduler's lock.
  virtual void start(std::shared_ptr<command> work) = 0;

  bool is_native() const { return api == backend::ext_conure_native; }
  device to_device() { return device(immortal(this)); }

  static handle immortal(void *object) {
    return handle(std::shared_ptr<void>(std::shared_ptr<void>(), object));
  }

  device_facts facts;
  backend api = backend::ext_conure_native;
  platform_facts *owner = nullptr;

protected:
  void describe_native(const char *name, info::device_type type);
};

inline device_impl &impl_of(const device &dev) {
  return dev.impl().as<device_impl>();
}

struct context_impl {
  device_impl *device;
  async_handler on_error;
};

/// The context of the queues that are given none.
context default_context(const device &dev);

device_impl &cpu_device();
device_impl &emulator_device();
/// Loads the OpenCL drivers on the first call.
const std::vector<device_impl *> &opencl_devices();

/// Throws errc::memory_allocation instead of returning null.
void *allocate_or_throw(device_impl &where, size_t bytes, size_t alignment);
std::shared_ptr<void> allocate_owned(device_impl &where, size_t bytes,
                                     size_t alignment);
/// The size of an array. Throws if that does not fit in a size_t.
size_t checked_size(const triple &extent, size_t element_size);
/// Turns the stable name of a kernel's or pipe's type into what the user wrote.
std::string readable_name(const char *stable_name);

} // namespace sycl::detail

#endif // SYCL_LIB_DEVICE_IMPL_H
