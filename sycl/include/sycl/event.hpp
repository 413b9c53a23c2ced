//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The state and timing of a submitted command.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EVENT_HPP
#define SYCL_EVENT_HPP

#include <sycl/exception.hpp>

namespace sycl {
namespace info {
enum class event_command_status { submitted, running, complete };

namespace event {
struct command_execution_status {
  using return_type = event_command_status;
};
} // namespace event

namespace event_profiling {
template <event_command_status Reached> struct time_of {
  using return_type = std::uint64_t;
  static constexpr event_command_status reached = Reached;
};
using command_submit = time_of<event_command_status::submitted>;
using command_start = time_of<event_command_status::running>;
using command_end = time_of<event_command_status::complete>;
} // namespace event_profiling
} // namespace info

class SYCL_API event : public detail::shared_object<event> {
public:
  event() = default;
  explicit event(const detail::handle &impl) { impl_ = impl; }

  void wait() const;
  void wait_and_throw() const;
  static void wait(const std::vector<event> &events);
  static void wait_and_throw(const std::vector<event> &events);
  std::vector<event> get_wait_list() const;

  template <class Param> typename Param::return_type get_info() const {
    return status();
  }
  template <class Param> std::uint64_t get_profiling_info() const {
    return time_of(Param::reached);
  }

private:
  info::event_command_status status() const;
  std::uint64_t time_of(info::event_command_status reached) const;
};

} // namespace sycl

template <> struct std::hash<sycl::event> : sycl::detail::hash_by_identity {};

#endif // SYCL_EVENT_HPP
