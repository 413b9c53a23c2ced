//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Variables that keep their value from one kernel to the next.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EXT_ONEAPI_DEVICE_GLOBAL_HPP
#define SYCL_EXT_ONEAPI_DEVICE_GLOBAL_HPP

#include <sycl/ext/oneapi/properties.hpp>

namespace sycl::ext::oneapi::experimental {

enum class host_access_enum { read, write, read_write, none };
enum class init_mode_enum { reprogram, reset };

struct device_image_scope_key;
struct host_access_key;
struct init_mode_key;
struct implement_in_csr_key;
inline constexpr property_value<device_image_scope_key> device_image_scope;
template <host_access_enum Access>
inline constexpr property_value<host_access_key, Access> host_access;
inline constexpr auto host_access_read = host_access<host_access_enum::read>;
inline constexpr auto host_access_write = host_access<host_access_enum::write>;
inline constexpr auto host_access_read_write =
    host_access<host_access_enum::read_write>;
inline constexpr auto host_access_none = host_access<host_access_enum::none>;
template <init_mode_enum Mode>
inline constexpr property_value<init_mode_key, Mode> init_mode;
inline constexpr auto init_mode_reprogram =
    init_mode<init_mode_enum::reprogram>;
inline constexpr auto init_mode_reset = init_mode<init_mode_enum::reset>;
template <bool Enable>
inline constexpr property_value<implement_in_csr_key, Enable> implement_in_csr;
inline constexpr auto implement_in_csr_on = implement_in_csr<true>;
inline constexpr auto implement_in_csr_off = implement_in_csr<false>;

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {
#ifndef __SYCL_DEVICE_ONLY__
/// Returns the instance of a device_global that belongs to the built-in device
/// running the caller. The program's own variable is the emulator's instance.
SYCL_API __attribute__((const)) void *
instance_of_global(const void *variable, size_t size, size_t alignment);
#endif
} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class T, class Properties = empty_properties_t>
class device_global : public Properties {
  static_assert(std::is_trivially_destructible_v<T>,
                "a device_global must be trivially destructible");

public:
  using element_type = std::remove_extent_t<T>;

  constexpr device_global() = default;
  device_global(const device_global &) = delete;
  device_global &operator=(const device_global &) = delete;

  T &get() noexcept {
#ifdef __SYCL_DEVICE_ONLY__
    return value_;
#else
    return *static_cast<T *>(
        sycl::detail::instance_of_global(&value_, sizeof(T), alignof(T)));
#endif
  }
  const T &get() const noexcept {
    return const_cast<device_global *>(this)->get();
  }
  operator T &() noexcept { return get(); }
  operator const T &() const noexcept { return get(); }
  device_global &operator=(const T &value) noexcept {
    get() = value;
    return *this;
  }
  template <class Index> auto &operator[](Index index) { return get()[index]; }
  template <class Index> auto &operator[](Index index) const {
    return get()[index];
  }
  T &operator->() noexcept { return get(); }

private:
  T value_{};
};

} // namespace sycl::ext::oneapi::experimental

#endif // SYCL_EXT_ONEAPI_DEVICE_GLOBAL_HPP
