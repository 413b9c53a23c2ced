//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The command group handler.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_HANDLER_HPP
#define SYCL_HANDLER_HPP

#include <sycl/accessor.hpp>
#include <sycl/detail/kernel_properties.hpp>
#include <sycl/detail/launch.hpp>
#include <sycl/event.hpp>

#include <tuple>

namespace sycl {
namespace detail {

struct command;

/// Defined with the reductions.
template <class Name> struct reducing_launch;

template <class T> inline constexpr bool is_accessor = false;
template <class T, int Dims, access_mode Mode, access::placeholder Placeholder>
inline constexpr bool
    is_accessor<accessor<T, Dims, Mode, target::device, Placeholder>> = true;

} // namespace detail

class SYCL_API handler {
public:
  handler(const handler &) = delete;
  handler &operator=(const handler &) = delete;

  void depends_on(const event &earlier);
  void depends_on(const std::vector<event> &earlier);

  template <class T, int Dims, access_mode Mode, target Target,
            access::placeholder Placeholder>
  void require(const accessor<T, Dims, Mode, Target, Placeholder> &access) {
    if (!access.data_)
      detail::fail(errc::invalid, "cannot require an empty accessor");
    if (access.is_placeholder())
      require_placeholder(*access.data_, Mode, Target);
  }

  template <class Name = detail::auto_name, class Kernel>
  void single_task(const Kernel &kernel) {
    single_task<Name>(detail::empty_properties_t(), kernel);
  }
  template <class Name = detail::auto_name, class List, class Kernel>
  void single_task(ext::oneapi::experimental::properties<List> given,
                   const Kernel &kernel) {
    using all = detail::properties_of<decltype(given), Kernel>;
    begin_command();
    launch<Name>(detail::with_properties<all>(kernel));
  }

  // The arguments after the range are any reductions, then the kernel.
  template <class Name = detail::auto_name, class... Rest>
  void parallel_for(range<1> extent, const Rest &...rest) {
    dispatch<Name>(extent, rest...);
  }
  template <class Name = detail::auto_name, class... Rest>
  void parallel_for(range<2> extent, const Rest &...rest) {
    dispatch<Name>(extent, rest...);
  }
  template <class Name = detail::auto_name, class... Rest>
  void parallel_for(range<3> extent, const Rest &...rest) {
    dispatch<Name>(extent, rest...);
  }
  template <class Name = detail::auto_name, int Dims, class... Rest>
  void parallel_for(nd_range<Dims> extent, const Rest &...rest) {
    check_nd_range(detail::triple::from(extent.get_global_range()),
                   detail::triple::from(extent.get_local_range()));
    dispatch<Name>(extent, rest...);
  }

  template <class Task> void host_task(Task &&task) {
    using stored = std::decay_t<Task>;
    set_host_task(
        detail::handle(std::make_shared<stored>(std::forward<Task>(task))),
        [](void *object) { (*static_cast<stored *>(object))(); });
  }

  void memcpy(void *to, const void *from, size_t bytes);
  void memset(void *to, int value, size_t bytes);
  void prefetch(const void *, size_t) { begin_command(); }
  void mem_advise(const void *, size_t, int) { begin_command(); }
  template <class T> void copy(const T *from, T *to, size_t count) {
    memcpy(to, from, count * sizeof(T));
  }
  template <class T> void fill(void *to, const T &pattern, size_t count) {
    fill_region(dense(to, sizeof(T), count), &pattern);
  }

  /// Copies from or to an accessor. The other end is an accessor, a pointer or
  /// a shared_ptr.
  template <
      class From, class To,
      detail::when<detail::is_accessor<From> || detail::is_accessor<To>> = 0>
  void copy(From from, To to) {
    if constexpr (detail::is_accessor<To>)
      static_assert(!std::is_const_v<typename To::value_type>,
                    "cannot copy to a read-only accessor");
    copy_region(region_of(to, from), region_of(from, to));
  }
  template <class Accessor, detail::when<detail::is_accessor<Accessor>> = 0>
  void fill(Accessor to, const typename Accessor::value_type &value) {
    static_assert(!std::is_const_v<typename Accessor::value_type>,
                  "cannot fill a read-only accessor");
    fill_region(region_of(to, to), &value);
  }
  template <class Accessor, detail::when<detail::is_accessor<Accessor>> = 0>
  void update_host(Accessor access) {
    require(access);
    begin_command();
    detail::require(*this, *access.data_, access_mode::read, target::host_task);
  }

  detail::command &impl() const { return command_; }

private:
  friend class queue;
  template <class> friend struct detail::reducing_launch;

  explicit handler(detail::command &command) : command_(command) {}

  template <class Name, class Extent, class... Rest>
  void dispatch(const Extent &extent, const Rest &...rest) {
    dispatch<Name>(extent, detail::empty_properties_t(), rest...);
  }
  template <class Name, class Extent, class List, class... Rest>
  void dispatch(
      const Extent &extent,
      [[maybe_unused]] const ext::oneapi::experimental::properties<List> &given,
      const Rest &...rest) {
    if constexpr (std::is_same_v<Extent, nd_range<Extent::dimensions>>) {
      using kernel = __type_pack_element<sizeof...(Rest) - 1, Rest...>;
      using all = detail::properties_of<std::decay_t<decltype(given)>, kernel>;
      detail::check_work_group_size<all>(extent.get_local_range());
    }
    begin_command();
    if constexpr (sizeof...(Rest) == 1)
      launch<Name>(extent, rest...);
    else
      kernel_first<Name>(extent, std::tie(rest...),
                         std::make_index_sequence<sizeof...(Rest) - 1>());
  }
  template <class Name, class Extent, class Tuple, size_t... Index>
  void kernel_first(const Extent &extent, const Tuple &arguments,
                    std::index_sequence<Index...>) {
    detail::reducing_launch<Name>::run(*this, extent,
                                       std::get<sizeof...(Index)>(arguments),
                                       std::get<Index>(arguments)...);
  }

  template <class Name, class Kernel> void launch(const Kernel &kernel) {
    constexpr auto kind = detail::launch_kind::single_task;
    add_kernel(detail::compile<Name, kind, 1>(kernel), std::addressof(kernel),
               {kind, 1, {{1, 1, 1}}, {{1, 1, 1}}, 0}, 0);
  }
  template <class Name, int Dims, class Kernel>
  void launch(const range<Dims> &extent, const Kernel &kernel) {
    constexpr auto kind = detail::launch_kind::range;
    add_kernel(detail::compile<Name, kind, Dims>(kernel),
               std::addressof(kernel),
               {kind, Dims, detail::triple::from(extent), {{1, 1, 1}}, 0}, 0);
  }
  template <class Name, int Dims, class Kernel>
  void launch(const nd_range<Dims> &extent, const Kernel &kernel,
              size_t slot_size = detail::scratch_slot_size) {
    constexpr auto kind = detail::launch_kind::nd_range;
    add_kernel(detail::compile<Name, kind, Dims>(kernel),
               std::addressof(kernel),
               {kind, Dims, detail::triple::from(extent.get_group_range()),
                detail::triple::from(extent.get_local_range()), 0},
               slot_size);
  }

  static detail::region dense(const void *first, size_t element_size,
                              size_t count) {
    return {static_cast<char *>(const_cast<void *>(first)),
            element_size,
            {{1, 1, count}},
            {{1, 1, count}}};
  }
  /// Describes one end of a copy. A pointer takes its size from the other end.
  template <class End, class Other>
  detail::region region_of(const End &end, const Other &other) {
    if constexpr (detail::is_accessor<End>) {
      require(end);
      return end.get_region();
    } else if constexpr (std::is_pointer_v<End>) {
      return dense(end, 1, other.byte_size());
    } else {
      keep(detail::handle(std::make_shared<End>(end)));
      return region_of(end.get(), other);
    }
  }

  /// Throws if the group already has its one command.
  void begin_command();
  void check_nd_range(const detail::triple &global,
                      const detail::triple &local) const;
  void add_kernel(const detail::kernel_code &code, const void *object,
                  const detail::launch_shape &shape, size_t slot_size);
  void set_host_task(const detail::handle &task, void (*call)(void *));
  void copy_region(const detail::region &to, const detail::region &from);
  void fill_region(const detail::region &to, const void *pattern);
  void require_placeholder(detail::storage &data, access_mode mode,
                           target where);
  void keep(const detail::handle &owner);
  /// Returns device memory that lasts until the command is complete.
  void *allocate_temporary(size_t bytes, size_t alignment);

  detail::command &command_;
};

} // namespace sycl

#endif // SYCL_HANDLER_HPP
