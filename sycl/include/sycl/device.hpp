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

#ifndef SYCL_DEVICE_HPP
#define SYCL_DEVICE_HPP

#include <sycl/index_space.hpp>
#include <sycl/property.hpp>

namespace sycl {

enum class aspect {
  cpu,
  gpu,
  accelerator,
  custom,
  emulated,
  host_debuggable,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_atomic_host_allocations,
  usm_shared_allocations,
  usm_atomic_shared_allocations,
  usm_system_allocations
};

namespace info {
enum class device_type { cpu, gpu, accelerator, custom, automatic, host, all };
enum class local_mem_type { none, local, global };
} // namespace info

namespace detail {

struct platform_facts {
  std::string name, vendor, version;
};

struct device_facts : platform_facts {
  std::string driver_version;
  info::device_type device_type = info::device_type::cpu;
  info::local_mem_type local_mem_type = info::local_mem_type::global;
  std::uint32_t max_compute_units = 1;
  size_t max_work_group_size = 1;
  triple max_work_item_sizes{};
  std::uint64_t global_mem_size = 0, max_mem_alloc_size = 0, local_mem_size = 0;
  std::vector<aspect> aspects;
};

/// An information descriptor whose answer is a member of the facts.
template <class T, auto Member> struct fact {
  using return_type = T;
  template <class Object> static T query(const Object &object) {
    return object.facts().*Member;
  }
};

template <class T, int Value> struct constant_fact {
  using return_type = T;
  static T query(const device &) { return T{Value}; }
};

template <aspect Aspect> struct aspect_fact {
  using return_type = bool;
  template <class Device> static bool query(const Device &dev) {
    return dev.has(Aspect);
  }
};

/// The selectors that the library provides. Knowing them lets it choose a
/// built-in device without loading any OpenCL driver.
struct SYCL_API standard_selector {
  enum kind { preferred, cpu, gpu, accelerator, fpga_emulator, fpga_board };
  kind wanted;
  int operator()(const device &candidate) const;
};

template <class T>
using if_selector = when<std::is_invocable_r_v<int, const T &, const device &>>;

} // namespace detail

inline constexpr detail::standard_selector default_selector_v{
    detail::standard_selector::preferred};
inline constexpr detail::standard_selector cpu_selector_v{
    detail::standard_selector::cpu};
inline constexpr detail::standard_selector gpu_selector_v{
    detail::standard_selector::gpu};
inline constexpr detail::standard_selector accelerator_selector_v{
    detail::standard_selector::accelerator};

class SYCL_API device : public detail::shared_object<device> {
public:
  device();
  explicit device(const detail::handle &impl) { impl_ = impl; }
  explicit device(detail::standard_selector selector);
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit device(const Selector &selector)
      : device(best(&selector, [](const void *self, const device &d) -> int {
          return (*static_cast<const Selector *>(self))(d);
        })) {}
  explicit device(int (*selector)(const device &))
      : device([selector](const device &d) { return selector(d); }) {}

  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  bool has(aspect wanted) const;
  platform get_platform() const;
  backend get_backend() const noexcept;
  template <class Param> typename Param::return_type get_info() const {
    return Param::query(*this);
  }
  static std::vector<device>
  get_devices(info::device_type type = info::device_type::all);

  const detail::device_facts &facts() const;

private:
  static device best(const void *selector,
                     int (*score)(const void *, const device &));
};

class SYCL_API platform : public detail::shared_object<platform> {
public:
  platform();
  explicit platform(const detail::handle &impl) { impl_ = impl; }
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit platform(const Selector &selector)
      : platform(device(selector).get_platform()) {}

  std::vector<device>
  get_devices(info::device_type type = info::device_type::all) const;
  bool has(aspect wanted) const;
  backend get_backend() const noexcept;
  template <class Param> typename Param::return_type get_info() const {
    return Param::query(*this);
  }
  static std::vector<platform> get_platforms();

  const detail::platform_facts &facts() const;
};

/// A context holds one device.
class SYCL_API context : public detail::shared_object<context> {
public:
  explicit context(const property_list & = {}) : context(device()) {}
  explicit context(const async_handler &on_error, const property_list & = {})
      : context(device(), on_error) {}
  explicit context(const device &dev, const property_list & = {});
  explicit context(const device &dev, const async_handler &on_error,
                   const property_list & = {});
  explicit context(const std::vector<device> &devices,
                   const property_list & = {});
  explicit context(const std::vector<device> &devices,
                   const async_handler &on_error, const property_list & = {});
  explicit context(const detail::handle &impl) { impl_ = impl; }

  platform get_platform() const;
  std::vector<device> get_devices() const;
  backend get_backend() const noexcept;
};

namespace detail {
struct SYCL_API aspect_scorer {
  std::vector<aspect> required, denied;
  int operator()(const device &candidate) const;
};
} // namespace detail

SYCL_API detail::aspect_scorer
aspect_selector(const std::vector<aspect> &required,
                const std::vector<aspect> &denied = {});
template <class... Aspects,
          detail::when<(std::is_same_v<Aspects, aspect> && ...)> = 0>
auto aspect_selector(Aspects... required) {
  return aspect_selector(std::vector<aspect>{required...});
}
template <aspect First, aspect... Rest> auto aspect_selector() {
  return aspect_selector(First, Rest...);
}

namespace info {
#define SYCL_FACT(member)                                                      \
  struct member : detail::fact<decltype(detail::device_facts::member),         \
                               &detail::device_facts::member> {}

namespace platform {
SYCL_FACT(name);
SYCL_FACT(vendor);
SYCL_FACT(version);
} // namespace platform

namespace device {
SYCL_FACT(name);
SYCL_FACT(vendor);
SYCL_FACT(version);
SYCL_FACT(driver_version);
SYCL_FACT(device_type);
SYCL_FACT(local_mem_type);
SYCL_FACT(max_compute_units);
SYCL_FACT(max_work_group_size);
SYCL_FACT(global_mem_size);
SYCL_FACT(max_mem_alloc_size);
SYCL_FACT(local_mem_size);
SYCL_FACT(aspects);
using max_work_item_dimensions = detail::constant_fact<std::uint32_t, 3>;
using sub_group_sizes = detail::constant_fact<std::vector<size_t>, 1>;
using is_available = detail::constant_fact<bool, 1>;
using usm_device_allocations =
    detail::aspect_fact<aspect::usm_device_allocations>;
using usm_host_allocations = detail::aspect_fact<aspect::usm_host_allocations>;
using usm_shared_allocations =
    detail::aspect_fact<aspect::usm_shared_allocations>;

template <int Dims = 3> struct max_work_item_sizes {
  using return_type = range<Dims>;
  static return_type query(const sycl::device &dev) {
    return dev.facts().max_work_item_sizes.to<return_type>();
  }
};
struct platform {
  using return_type = sycl::platform;
  static return_type query(const sycl::device &dev) {
    return dev.get_platform();
  }
};
} // namespace device
#undef SYCL_FACT
} // namespace info
} // namespace sycl

template <> struct std::hash<sycl::device> : sycl::detail::hash_by_identity {};
template <>
struct std::hash<sycl::platform> : sycl::detail::hash_by_identity {};
template <> struct std::hash<sycl::context> : sycl::detail::hash_by_identity {};

#endif // SYCL_DEVICE_HPP
