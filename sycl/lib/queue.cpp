//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Queues and events.
///
//===----------------------------------------------------------------------===//

#include "native_kernel.h"

#include <sycl/queue.hpp>

namespace sycl {

using namespace detail;

namespace {

/// Lives as long as the user's copies of a queue do. Commands hold the state.
struct queue_impl {
  context ctx;
  std::shared_ptr<queue_state> state = std::make_shared<queue_state>();

  explicit queue_impl(const context &owner) : ctx(owner) {}
  ~queue_impl() {
    {
      const scheduler_lock lock(scheduler_mutex);
      state->abandoned = true;
    }
    report_errors(*state);
  }
};

queue_state &state_of(const queue &q) {
  return *q.impl().as<queue_impl>().state;
}

} // namespace

queue::queue(const device &dev, const property_list &properties)
    : queue(dev, async_handler(), properties) {}

queue::queue(const device &dev, const async_handler &on_error,
             const property_list &properties)
    : queue(default_context(dev), dev, on_error, properties) {}

queue::queue(const context &ctx, const device &dev,
             const property_list &properties)
    : queue(ctx, dev, async_handler(), properties) {}

queue::queue(const context &ctx, const device &dev,
             const async_handler &on_error, const property_list &properties) {
  const auto &owner = ctx.impl().as<context_impl>();
  if (owner.device != &impl_of(dev))
    fail(errc::invalid, "the queue's device is not in its context");
  impl_ = handle(std::make_shared<queue_impl>(ctx));
  properties_ = properties;
  queue_state &state = state_of(*this);
  state.device = owner.device;
  state.in_order = is_in_order();
  state.profiling = has_property<property::queue::enable_profiling>();
  state.on_error = on_error ? on_error : owner.on_error;
}

context queue::get_context() const { return impl_.as<queue_impl>().ctx; }
device queue::get_device() const { return state_of(*this).device->to_device(); }
backend queue::get_backend() const noexcept {
  return state_of(*this).device->api;
}

event queue::submit_erased(dependences after, void *group,
                           void (*call)(void *, handler &)) {
  const auto work = std::make_shared<command>();
  work->queue = impl_.as<queue_impl>().state;
  handler builder(*work);
  for (const event &earlier : after)
    builder.depends_on(earlier);
  call(group, builder);
  enqueue(work);
  return event(handle(work));
}

void queue::wait() {
  const queue_state &state = state_of(*this);
  scheduler_lock lock(scheduler_mutex);
  block_until(lock, [&state, end = state.submitted] {
    return state.pending.empty() || state.pending.front()->sequence >= end;
  });
}

void queue::wait_and_throw() {
  wait();
  throw_asynchronous();
}

void queue::throw_asynchronous() { report_errors(state_of(*this)); }

event queue::memcpy(void *to, const void *from, size_t bytes,
                    dependences after) {
  return submit_after(after, [&](handler &h) { h.memcpy(to, from, bytes); });
}

event queue::memset(void *to, int value, size_t bytes, dependences after) {
  return submit_after(after, [&](handler &h) { h.memset(to, value, bytes); });
}

event queue::prefetch(const void *, size_t, dependences after) {
  return submit_after(after, [](handler &) {});
}

void *queue::part_of_global(const void *variable, size_t size, size_t alignment,
                            size_t offset, size_t bytes) const {
  const device_impl &where = *state_of(*this).device;
  if (!where.is_native())
    fail(errc::feature_not_supported,
         "the host can reach a device_global only on the built-in devices");
  if (bytes > size || offset > size - bytes)
    fail(errc::invalid, "the copy exceeds the device_global");
  return global_on(where, variable, size, alignment) + offset;
}

void event::wait() const {
  if (!impl_.address())
    return;
  scheduler_lock lock(scheduler_mutex);
  block_until(lock, [this] { return impl_.as<command>().is_complete(); });
}

void event::wait_and_throw() const {
  wait();
  if (impl_.address())
    report_errors(*impl_.as<command>().queue);
}

void event::wait(const std::vector<event> &events) {
  for (const event &one : events)
    one.wait();
}

void event::wait_and_throw(const std::vector<event> &events) {
  wait(events);
  for (const event &one : events)
    one.wait_and_throw();
}

std::vector<event> event::get_wait_list() const {
  std::vector<event> list;
  const scheduler_lock lock(scheduler_mutex);
  if (impl_.address() && !impl_.as<command>().is_complete())
    for (const auto &earlier : impl_.as<command>().work->dependences)
      if (earlier->queue)
        list.emplace_back(handle(earlier));
  return list;
}

info::event_command_status event::status() const {
  const scheduler_lock lock(scheduler_mutex);
  return impl_.address() ? impl_.as<command>().status
                         : info::event_command_status::complete;
}

std::uint64_t event::time_of(info::event_command_status reached) const {
  if (!impl_.address() || !impl_.as<command>().queue->profiling)
    fail(errc::invalid,
         "profiling needs a queue with property::queue::enable_profiling");
  const auto &work = impl_.as<command>();
  scheduler_lock lock(scheduler_mutex);
  block_until(lock, [&] { return work.status >= reached; });
  return work.times[static_cast<int>(reached)];
}

} // namespace sycl
