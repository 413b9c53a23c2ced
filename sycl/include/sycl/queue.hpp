//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Queues and their shortcuts.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_QUEUE_HPP
#define SYCL_QUEUE_HPP

#include <sycl/device.hpp>
#include <sycl/ext/oneapi/device_global.hpp>
#include <sycl/handler.hpp>

namespace sycl {
namespace detail {

/// The events that a shortcut waits for: none, one or a list.
class dependences {
public:
  dependences() = default;
  dependences(const event &one) : first_(&one), count_(1) {}
  dependences(const std::vector<event> &list)
      : first_(list.data()), count_(list.size()) {}
  dependences(std::initializer_list<event> list)
      : dependences(list.begin(), list.size()) {}

  const event *begin() const { return first_; }
  const event *end() const { return first_ + count_; }

private:
  dependences(const event *first, size_t count)
      : first_(first), count_(count) {}

  const event *first_ = nullptr;
  size_t count_ = 0;
};

template <class T>
using if_not_event = when<!std::is_convertible_v<const T &, dependences>>;

} // namespace detail

class SYCL_API queue : public detail::shared_object<queue>,
                       public detail::property_owner {
public:
  queue() : queue(device()) {}
  explicit queue(const property_list &properties)
      : queue(device(), properties) {}
  explicit queue(const async_handler &on_error,
                 const property_list &properties = {})
      : queue(device(), on_error, properties) {}
  explicit queue(const device &dev, const property_list &properties = {});
  explicit queue(const device &dev, const async_handler &on_error,
                 const property_list &properties = {});
  explicit queue(const context &ctx, const device &dev,
                 const property_list &properties = {});
  explicit queue(const context &ctx, const device &dev,
                 const async_handler &on_error,
                 const property_list &properties = {});

  template <class Selector, detail::if_selector<Selector> = 0>
  explicit queue(const Selector &selector, const property_list &properties = {})
      : queue(device(selector), properties) {}
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit queue(const Selector &selector, const async_handler &on_error,
                 const property_list &properties = {})
      : queue(device(selector), on_error, properties) {}
  template <class Selector, class... Rest, detail::if_selector<Selector> = 0>
  explicit queue(const context &ctx, const Selector &selector,
                 const Rest &...rest)
      : queue(ctx, only_device(ctx, selector), rest...) {}

  context get_context() const;
  device get_device() const;
  backend get_backend() const noexcept;
  bool is_in_order() const { return has_property<property::queue::in_order>(); }

  template <class Group> event submit(Group group) {
    return submit_after({}, group);
  }
  void wait();
  void wait_and_throw();
  void throw_asynchronous();

  template <class Name = detail::auto_name, class First, class... Rest,
            detail::if_not_event<First> = 0>
  event single_task(const First &first, const Rest &...rest) {
    return single_task<Name>(detail::dependences(), first, rest...);
  }
  template <class Name = detail::auto_name, class... Rest>
  event single_task(detail::dependences after, const Rest &...rest) {
    return submit_after(after,
                        [&](handler &h) { h.single_task<Name>(rest...); });
  }

#define SYCL_PARALLEL_FOR(Extent, ...)                                         \
  template <class Name = detail::auto_name, __VA_ARGS__ class First,           \
            class... Rest, detail::if_not_event<First> = 0>                    \
  event parallel_for(Extent extent, const First &first, const Rest &...rest) { \
    return parallel_for<Name>(extent, detail::dependences(), first, rest...);  \
  }                                                                            \
  template <class Name = detail::auto_name, __VA_ARGS__ class... Rest>         \
  event parallel_for(Extent extent, detail::dependences after,                 \
                     const Rest &...rest) {                                    \
    return submit_after(                                                       \
        after, [&](handler &h) { h.parallel_for<Name>(extent, rest...); });    \
  }
  SYCL_PARALLEL_FOR(range<1>, )
  SYCL_PARALLEL_FOR(range<2>, )
  SYCL_PARALLEL_FOR(range<3>, )
  SYCL_PARALLEL_FOR(nd_range<Dims>, int Dims, )
#undef SYCL_PARALLEL_FOR

  event memcpy(void *to, const void *from, size_t bytes,
               detail::dependences after = {});
  event memset(void *to, int value, size_t bytes,
               detail::dependences after = {});
  event prefetch(const void *, size_t, detail::dependences after = {});
  event mem_advise(const void *address, size_t bytes, int,
                   detail::dependences after = {}) {
    return prefetch(address, bytes, after);
  }
  template <class T>
  event copy(const T *from, T *to, size_t count,
             detail::dependences after = {}) {
    return memcpy(to, from, count * sizeof(T), after);
  }
  template <class T>
  event fill(void *to, const T &pattern, size_t count,
             detail::dependences after = {}) {
    return submit_after(after, [&](handler &h) { h.fill(to, pattern, count); });
  }

  template <
      class From, class To,
      detail::when<detail::is_accessor<From> || detail::is_accessor<To>> = 0>
  event copy(From from, To to) {
    return submit([&](handler &h) { h.copy(from, to); });
  }
  template <class Accessor, detail::when<detail::is_accessor<Accessor>> = 0>
  event fill(Accessor to, const typename Accessor::value_type &value) {
    return submit([&](handler &h) { h.fill(to, value); });
  }
  template <class Accessor> event update_host(Accessor access) {
    return submit([&](handler &h) { h.update_host(access); });
  }

  template <class T, class List>
  event memcpy(ext::oneapi::experimental::device_global<T, List> &to,
               const void *from, size_t bytes = sizeof(T), size_t offset = 0,
               detail::dependences after = {}) {
    return memcpy(part_of_global(&to, sizeof(T), alignof(T), offset, bytes),
                  from, bytes, after);
  }
  template <class T, class List>
  event memcpy(void *to,
               const ext::oneapi::experimental::device_global<T, List> &from,
               size_t bytes = sizeof(T), size_t offset = 0,
               detail::dependences after = {}) {
    return memcpy(to,
                  part_of_global(&from, sizeof(T), alignof(T), offset, bytes),
                  bytes, after);
  }
  template <class T, class List, class E = std::remove_all_extents_t<T>>
  event copy(const detail::same<E> *from,
             ext::oneapi::experimental::device_global<T, List> &to,
             size_t count = sizeof(T) / sizeof(E), size_t start = 0,
             detail::dependences after = {}) {
    return memcpy(to, from, count * sizeof(E), start * sizeof(E), after);
  }
  template <class T, class List, class E = std::remove_all_extents_t<T>>
  event copy(const ext::oneapi::experimental::device_global<T, List> &from,
             detail::same<E> *to, size_t count = sizeof(T) / sizeof(E),
             size_t start = 0, detail::dependences after = {}) {
    return memcpy(to, from, count * sizeof(E), start * sizeof(E), after);
  }

private:
  template <class Group>
  event submit_after(detail::dependences after, Group group) {
    return submit_erased(after, &group, [](void *object, handler &h) {
      (*static_cast<Group *>(object))(h);
    });
  }
  event submit_erased(detail::dependences after, void *group,
                      void (*call)(void *, handler &));
  void *part_of_global(const void *variable, size_t size, size_t alignment,
                       size_t offset, size_t bytes) const;

  template <class Selector>
  static device only_device(const context &ctx, const Selector &selector) {
    const device dev = ctx.get_devices().front();
    if (selector(dev) < 0)
      detail::fail(errc::runtime, "the selector rejects the context's device");
    return dev;
  }
};

} // namespace sycl

template <> struct std::hash<sycl::queue> : sycl::detail::hash_by_identity {};

#endif // SYCL_QUEUE_HPP
