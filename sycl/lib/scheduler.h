//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The graph of commands, and waiting for it.
///
/// One lock guards the graph, the queues and the emulator. No user code runs
/// under it.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_LIB_SCHEDULER_H
#define SYCL_LIB_SCHEDULER_H

#include "device_impl.h"

#include <sycl/event.hpp>

#include <list>
#include <mutex>

namespace sycl::detail {

inline std::mutex scheduler_mutex;
using scheduler_lock = std::unique_lock<std::mutex>;

struct queue_state {
  device_impl *device;
  bool in_order, profiling;
  async_handler on_error;

  /// The commands that are not complete, oldest first.
  std::list<std::shared_ptr<command>> pending;
  std::uint64_t submitted = 0;
  std::vector<std::exception_ptr> errors;
  /// Whether the user's queue is gone, and with it any handler for errors.
  bool abandoned = false;
};

struct kernel_launch {
  kernel_code code;
  launch_shape shape;
  size_t local_bytes, local_alignment;
  std::shared_ptr<void> object;
  /// What device_impl::prepare found or built.
  void *device_code = nullptr;
};

struct requirement {
  std::shared_ptr<storage> data;
  /// The device whose copy is used, or null for the host's.
  device_impl *location;
  bool writes;
};

/// What a command does and needs. It is dropped when the command is complete.
struct payload {
  std::vector<requirement> requirements;
  std::vector<kernel_launch> kernels;
  /// A copy, fill or host task.
  std::function<void()> action;
  /// What follows the kernels: the printing of streams.
  std::vector<std::function<void()>> epilogues;
  std::vector<handle> kept;
  std::vector<std::shared_ptr<command>> dependences;
  size_t local_bytes = 0, local_alignment = 64;
  bool has_command = false;
};

struct command {
  enum class role { device_work, host_task, host_access };

  role kind = role::device_work;
  /// Null for a host access.
  std::shared_ptr<queue_state> queue;
  std::unique_ptr<payload> work = std::make_unique<payload>();

  info::event_command_status status = info::event_command_status::submitted;
  /// When each status was reached, if the queue is profiling.
  std::uint64_t times[3] = {};
  std::uint64_t sequence = 0;
  std::list<std::shared_ptr<command>>::iterator position;
  size_t unmet = 0;
  std::vector<std::shared_ptr<command>> successors;
  /// Whether it was caught in a deadlock, or depends on a command that was.
  bool cancelled = false;

  bool is_complete() const {
    return status == info::event_command_status::complete;
  }
};

/// Payloads that are done with. They may own user objects, so the holder lets
/// go of the scheduler's lock before it destroys them.
using spent_payloads = std::vector<std::unique_ptr<payload>>;

void enqueue(const std::shared_ptr<command> &work);

/// Brings the command's buffers to where it needs them and calls \p run.
/// Returns what either threw. Called without the lock.
std::exception_ptr execute(command &work, const std::function<void()> &run);

/// Marks the command complete and starts those that waited for it alone.
void complete(const std::shared_ptr<command> &work, std::exception_ptr error,
              spent_payloads &spent);

/// Does both of the above, taking the lock for the second.
void execute_and_complete(const std::shared_ptr<command> &work,
                          const std::function<void()> &run);

/// Lets the commands behind a host accessor go ahead.
void end_host_access(const std::shared_ptr<command> &access);

/// Describes the host accessors that hold commands back, if there are any.
std::string describe_host_accesses();

/// Blocks the calling host thread until \p done holds. Throws if it never can.
void block_until(scheduler_lock &lock, const std::function<bool()> &done);
/// To be called after any change that may satisfy a blocked host thread.
void notify_blocked();

/// Passes the queue's errors so far to its handler.
void report_errors(queue_state &queue);
void print_error(const std::exception_ptr &error);

} // namespace sycl::detail

#endif // SYCL_LIB_SCHEDULER_H
