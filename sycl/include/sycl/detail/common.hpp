//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Enumerations, forward declarations and the handle to runtime objects.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_DETAIL_COMMON_HPP
#define SYCL_DETAIL_COMMON_HPP

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#define SYCL_IMPLEMENTATION_CONURE 1
#ifdef __SYCL_DEVICE_ONLY__
#define SYCL_EXTERNAL [[clang::sycl_external]]
#else
#define SYCL_EXTERNAL
#endif

/// Marks what libsycl exports.
#define SYCL_API __attribute__((visibility("default")))

namespace sycl {

using std::size_t;
using half = _Float16;

class context;
class device;
class event;
class handler;
class platform;
class queue;

enum class backend { ext_conure_native, opencl };
enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };
enum class memory_scope { work_item, sub_group, work_group, device, system };

inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;
inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

enum class access_mode {
  read,
  write,
  read_write,
  discard_write,
  discard_read_write
};
enum class target { device, host_task, global_buffer = device };

namespace access {
using mode = access_mode;
using sycl::target;
enum class placeholder { false_t, true_t };
enum class decorated { no, yes, legacy };
enum class fence_space { local_space, global_space, global_and_local };
enum class address_space {
  global_space,
  local_space,
  private_space,
  generic_space,
  ext_intel_global_device_space,
  ext_intel_global_host_space
};
} // namespace access

namespace usm {
enum class alloc { host, device, shared, unknown };
} // namespace usm

template <class T>
struct is_device_copyable
    : std::bool_constant<std::is_trivially_copy_constructible_v<T> &&
                         std::is_trivially_destructible_v<T>> {};
template <class T>
inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

template <class To, class From> constexpr To bit_cast(const From &from) {
  return __builtin_bit_cast(To, from);
}

namespace detail {

class storage;

template <bool Condition> using when = std::enable_if_t<Condition, int>;

/// Stops a parameter from taking part in deduction.
template <class T> using same = typename std::enable_if<true, T>::type;

/// Names T in the same way in the host and device compilations.
template <class T> constexpr const char *stable_name() {
#ifdef SYCL_LANGUAGE_VERSION
  return __builtin_sycl_unique_stable_name(T);
#else
  return __PRETTY_FUNCTION__;
#endif
}

/// A shared reference to a runtime object. Copying and destruction are out of
/// line, so that programs do not compile them over and over.
class SYCL_API handle {
public:
  handle() noexcept;
  explicit handle(std::shared_ptr<void> object) noexcept;
  handle(const handle &) noexcept;
  handle &operator=(const handle &) noexcept;
  ~handle();

  template <class T> T &as() const { return *static_cast<T *>(address()); }
  template <class T> std::shared_ptr<T> share() const {
    return std::static_pointer_cast<T>(object_);
  }
  void *address() const { return object_.get(); }

private:
  std::shared_ptr<void> object_;
};

/// Gives Derived the specification's common reference semantics.
template <class Derived> class shared_object {
public:
  const handle &impl() const { return impl_; }

  friend bool operator==(const Derived &a, const Derived &b) {
    return a.impl_.address() == b.impl_.address();
  }
  friend bool operator!=(const Derived &a, const Derived &b) {
    return !(a == b);
  }

protected:
  handle impl_;
};

struct hash_by_identity {
  template <class T> size_t operator()(const T &object) const {
    return reinterpret_cast<size_t>(object.impl().address());
  }
};

} // namespace detail
} // namespace sycl

#endif // SYCL_DETAIL_COMMON_HPP
