//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps track of unified shared memory.
///
//===----------------------------------------------------------------------===//

#include "device_impl.h"

#include <sycl/usm.hpp>

#include <map>
#include <mutex>
#include <optional>

namespace sycl {

using namespace detail;

namespace {

struct allocation {
  size_t bytes;
  usm::alloc kind;
  context owner;
};

struct allocation_table {
  std::mutex mutex;
  std::map<std::uintptr_t, allocation> by_address;
};

allocation_table &allocations() {
  static auto &table = *new allocation_table;
  return table;
}

device_impl &device_in(const context &ctx) {
  return *ctx.impl().as<context_impl>().device;
}

} // namespace

void *detail::usm_allocate(size_t alignment, size_t count, size_t element_size,
                           const context &ctx, usm::alloc kind) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_size, &bytes) || bytes == 0 ||
      kind == usm::alloc::unknown)
    return nullptr;
  void *address = device_in(ctx).allocate(bytes, alignment, kind);
  if (address) {
    const std::lock_guard lock(allocations().mutex);
    allocations().by_address.insert_or_assign(
        reinterpret_cast<std::uintptr_t>(address),
        allocation{bytes, kind, ctx});
  }
  return address;
}

void free(void *address, const context &) {
  if (!address)
    return;
  std::unique_lock lock(allocations().mutex);
  const auto entry = allocations().by_address.extract(
      reinterpret_cast<std::uintptr_t>(address));
  lock.unlock();
  if (!entry)
    fail(errc::invalid, "sycl::free was given no live USM allocation");
  device_in(entry.mapped().owner).release(address);
}

void free(void *address, const queue &q) { free(address, q.get_context()); }

usm::alloc get_pointer_type(const void *address, const context &ctx) {
  const auto key = reinterpret_cast<std::uintptr_t>(address);
  const std::lock_guard lock(allocations().mutex);
  const auto after = allocations().by_address.upper_bound(key);
  if (after == allocations().by_address.begin())
    return usm::alloc::unknown;
  const auto &[start, found] = *std::prev(after);
  return key - start < found.bytes && found.owner == ctx ? found.kind
                                                         : usm::alloc::unknown;
}

device get_pointer_device(const void *address, const context &ctx) {
  if (get_pointer_type(address, ctx) == usm::alloc::unknown)
    fail(errc::invalid, "the pointer is not to USM of this context");
  return device_in(ctx).to_device();
}

} // namespace sycl
