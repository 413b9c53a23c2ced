//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Platforms, devices, contexts and device selection.
///
//===----------------------------------------------------------------------===//

#include "device_impl.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include <unistd.h>

namespace sycl {
namespace detail {

handle::handle() noexcept = default;
handle::handle(std::shared_ptr<void> object) noexcept
    : object_(std::move(object)) {}
handle::handle(const handle &) noexcept = default;
handle &handle::operator=(const handle &) noexcept = default;
handle::~handle() = default;

void *device_impl::allocate(size_t bytes, size_t alignment, usm::alloc) {
  void *address = nullptr;
  if (bytes > facts.max_mem_alloc_size ||
      posix_memalign(&address, std::max<size_t>(alignment, 64), bytes) != 0)
    return nullptr;
  return address;
}

void device_impl::release(void *address) { std::free(address); }

void device_impl::copy(void *to, const void *from, size_t bytes) {
  std::memmove(to, from, bytes);
}

void device_impl::describe_native(const char *name, info::device_type type) {
  facts.name = name;
  facts.vendor = "Conure";
  facts.version = facts.driver_version = "SYCL 2020";
  facts.device_type = type;
  facts.global_mem_size = facts.max_mem_alloc_size =
      std::uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  facts.local_mem_size = 16 << 20;
  const size_t items = facts.max_work_group_size;
  facts.max_work_item_sizes = {{items, items, items}};
  facts.aspects = {type == info::device_type::cpu ? aspect::cpu
                                                  : aspect::accelerator,
                   aspect::host_debuggable,
                   aspect::fp16,
                   aspect::fp64,
                   aspect::atomic64,
                   aspect::queue_profiling,
                   aspect::usm_device_allocations,
                   aspect::usm_host_allocations,
                   aspect::usm_atomic_host_allocations,
                   aspect::usm_shared_allocations,
                   aspect::usm_atomic_shared_allocations,
                   aspect::usm_system_allocations};
  // Each built-in device is a platform of its own.
  owner = &facts;
}

void *allocate_or_throw(device_impl &where, size_t bytes, size_t alignment) {
  if (void *address = where.allocate(std::max<size_t>(bytes, 1), alignment,
                                     usm::alloc::device))
    return address;
  throw exception(errc::memory_allocation, "cannot allocate " +
                                               std::to_string(bytes) +
                                               " bytes on " + where.facts.name);
}

std::shared_ptr<void> allocate_owned(device_impl &where, size_t bytes,
                                     size_t alignment) {
  return {allocate_or_throw(where, bytes, alignment),
          [&where](void *address) { where.release(address); }};
}

size_t checked_size(const triple &extent, size_t element_size) {
  size_t size = element_size;
  for (const size_t factor : extent.at)
    if (__builtin_mul_overflow(size, factor, &size))
      fail(errc::invalid, "the range is too large to count in a size_t");
  return size;
}

context default_context(const device &dev) {
  static std::mutex mutex;
  static auto &contexts = *new std::map<device_impl *, context>;
  const std::lock_guard lock(mutex);
  return contexts.try_emplace(&impl_of(dev), dev).first->second;
}

/// Whether CONURE_SYCL_DEVICE makes \p candidate a default device.
static bool is_preferred(const device_impl &candidate) {
  const char *setting = std::getenv("CONURE_SYCL_DEVICE");
  const std::string kind = setting && *setting ? setting : "cpu";
  if (kind == "cpu")
    return &candidate == &cpu_device();
  if (kind == "fpga")
    return &candidate == &emulator_device();
  if (kind == "opencl")
    return !candidate.is_native();
  throw exception(errc::invalid, "CONURE_SYCL_DEVICE is '" + kind +
                                     "', but must be cpu, fpga or opencl");
}

int standard_selector::operator()(const device &candidate) const {
  const device_impl &impl = impl_of(candidate);
  const int score = impl.is_native() ? 3 : candidate.is_gpu() ? 2 : 1;
  switch (wanted) {
  case preferred:
    return is_preferred(impl) ? score : 0;
  case cpu:
    return candidate.is_cpu() ? score : -1;
  case gpu:
    return candidate.is_gpu() ? score : -1;
  case accelerator:
    return candidate.is_accelerator() ? score : -1;
  case fpga_emulator:
    return &impl == &emulator_device() ? score : -1;
  case fpga_board:
    break;
  }
  return -1;
}

int aspect_scorer::operator()(const device &candidate) const {
  const auto has = [&](aspect wanted) { return candidate.has(wanted); };
  if (std::all_of(required.begin(), required.end(), has) &&
      std::none_of(denied.begin(), denied.end(), has))
    return default_selector_v(candidate);
  return -1;
}

static device select(standard_selector selector) {
  if (selector.wanted == standard_selector::fpga_board)
    fail(errc::runtime,
         "an FPGA board or simulator needs the vendor's tools; use "
         "fpga_emulator_selector_v to run on the emulator");
  for (device_impl *built_in : {&cpu_device(), &emulator_device()})
    if (selector(built_in->to_device()) > 0)
      return built_in->to_device();
  if (selector.wanted == standard_selector::preferred &&
      opencl_devices().empty())
    fail(errc::runtime, "CONURE_SYCL_DEVICE is 'opencl', but no OpenCL device "
                        "reads SPIR-V and has shared virtual memory");
  return device([selector](const device &dev) { return selector(dev); });
}

} // namespace detail

using namespace detail;

aspect_scorer aspect_selector(const std::vector<aspect> &required,
                              const std::vector<aspect> &denied) {
  return {required, denied};
}

device::device() : device(default_selector_v) {}
device::device(standard_selector selector) : device(detail::select(selector)) {}

device device::best(const void *selector,
                    int (*score)(const void *, const device &)) {
  handle winner;
  int highest = -1;
  for (const device &candidate : get_devices()) {
    if (const int points = score(selector, candidate); points > highest) {
      highest = points;
      winner = candidate.impl();
    }
  }
  if (highest < 0)
    fail(errc::runtime, "no device satisfies the selector");
  return device(winner);
}

const device_facts &device::facts() const { return impl_of(*this).facts; }
backend device::get_backend() const noexcept { return impl_of(*this).api; }

bool device::has(aspect wanted) const {
  return std::count(facts().aspects.begin(), facts().aspects.end(), wanted) !=
         0;
}

platform device::get_platform() const {
  return platform(device_impl::immortal(impl_of(*this).owner));
}

std::vector<device> device::get_devices(info::device_type type) {
  if (type == info::device_type::automatic)
    return {device()};
  std::vector<device_impl *> all{&cpu_device(), &emulator_device()};
  all.insert(all.end(), opencl_devices().begin(), opencl_devices().end());
  std::vector<device> found;
  for (device_impl *candidate : all)
    if (type == info::device_type::all || type == candidate->facts.device_type)
      found.push_back(candidate->to_device());
  return found;
}

platform::platform() : platform(default_selector_v) {}
const platform_facts &platform::facts() const {
  return impl_.as<platform_facts>();
}

backend platform::get_backend() const noexcept {
  return impl_.address() == cpu_device().owner ||
                 impl_.address() == emulator_device().owner
             ? backend::ext_conure_native
             : backend::opencl;
}

std::vector<device> platform::get_devices(info::device_type type) const {
  std::vector<device> found;
  for (const device &candidate : device::get_devices(type))
    if (candidate.get_platform() == *this)
      found.push_back(candidate);
  return found;
}

bool platform::has(aspect wanted) const {
  const std::vector<device> devices = get_devices();
  return std::all_of(devices.begin(), devices.end(),
                     [wanted](const device &dev) { return dev.has(wanted); });
}

std::vector<platform> platform::get_platforms() {
  std::vector<platform> found;
  for (const device &dev : device::get_devices())
    if (found.empty() || found.back() != dev.get_platform())
      found.push_back(dev.get_platform());
  return found;
}

context::context(const device &dev, const property_list &)
    : context(dev, async_handler()) {}

context::context(const device &dev, const async_handler &on_error,
                 const property_list &) {
  impl_ = handle(
      std::make_shared<context_impl>(context_impl{&impl_of(dev), on_error}));
}

context::context(const std::vector<device> &devices, const property_list &)
    : context(devices, async_handler()) {}

context::context(const std::vector<device> &devices,
                 const async_handler &on_error, const property_list &) {
  if (devices.empty())
    fail(errc::invalid, "a context needs a device");
  if (devices.size() > 1)
    fail(errc::feature_not_supported, "a context can hold only one device");
  *this = context(devices.front(), on_error);
}

std::vector<device> context::get_devices() const {
  return {impl_.as<context_impl>().device->to_device()};
}

platform context::get_platform() const {
  return get_devices().front().get_platform();
}

backend context::get_backend() const noexcept {
  return impl_.as<context_impl>().device->api;
}

} // namespace sycl
