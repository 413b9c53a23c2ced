//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Orders commands by their events, queues and buffers, and starts them.
///
//===----------------------------------------------------------------------===//

#include "scheduler.h"
#include "storage.h"
#include "thread_pool.h"

#include <chrono>
#include <cstdio>
#include <set>

namespace sycl::detail {
namespace {

using status = info::event_command_status;

/// The host accessors that have their data.
std::set<const command *> &open_accesses() {
  static auto &all = *new std::set<const command *>;
  return all;
}

void reach(command &work, status reached) {
  work.status = reached;
  if (work.queue && work.queue->profiling)
    work.times[static_cast<int>(reached)] =
        std::chrono::nanoseconds(
            std::chrono::steady_clock::now().time_since_epoch())
            .count();
}

void start(const std::shared_ptr<command> &work) {
  if (work->kind == command::role::host_access) {
    reach(*work, status::running);
    open_accesses().insert(work.get());
    notify_blocked();
  } else if (!work->work->kernels.empty()) {
    work->queue->device->start(work);
  } else {
    // A host task may block, so it must not take a thread from the kernels.
    thread_pool &pool = work->kind == command::role::host_task
                            ? thread_pool::for_host_tasks()
                            : thread_pool::for_kernels();
    pool.post([work] { execute_and_complete(work, work->work->action); });
  }
}

} // namespace

void enqueue(const std::shared_ptr<command> &work) {
  const scheduler_lock lock(scheduler_mutex);
  reach(*work, status::submitted);
  std::vector<std::shared_ptr<command>> &earlier = work->work->dependences;
  for (const requirement &need : work->work->requirements)
    need.data->order(work, need.writes, earlier);
  if (queue_state *queue = work->queue.get()) {
    if (queue->in_order && !queue->pending.empty())
      earlier.push_back(queue->pending.back());
    work->sequence = queue->submitted++;
    work->position = queue->pending.insert(queue->pending.end(), work);
  }
  for (const std::shared_ptr<command> &before : earlier) {
    if (before != work && !before->is_complete()) {
      before->successors.push_back(work);
      ++work->unmet;
    }
  }
  if (work->unmet == 0)
    start(work);
}

std::exception_ptr execute(command &work, const std::function<void()> &run) {
  {
    const scheduler_lock lock(scheduler_mutex);
    reach(work, status::running);
  }
  try {
    for (const requirement &need : work.work->requirements)
      need.data->make_current(need.location, need.writes);
    if (run)
      run();
    for (const std::function<void()> &epilogue : work.work->epilogues)
      epilogue();
  } catch (...) {
    return std::current_exception();
  }
  return nullptr;
}

void complete(const std::shared_ptr<command> &work, std::exception_ptr error,
              spent_payloads &spent) {
  if (error && work->queue->abandoned)
    print_error(error);
  else if (error)
    work->queue->errors.push_back(std::move(error));

  // A work list, as a cancelled chain can be longer than the stack is deep.
  std::vector<std::shared_ptr<command>> finished{work};
  while (!finished.empty()) {
    const std::shared_ptr<command> done = std::move(finished.back());
    finished.pop_back();
    reach(*done, status::complete);
    spent.push_back(std::move(done->work));
    if (done->queue)
      done->queue->pending.erase(done->position);
    for (std::shared_ptr<command> &next : std::exchange(done->successors, {})) {
      next->cancelled |= done->cancelled;
      if (--next->unmet != 0)
        continue;
      if (next->cancelled && next->kind != command::role::host_access)
        finished.push_back(std::move(next));
      else
        start(next);
    }
  }
  notify_blocked();
}

void execute_and_complete(const std::shared_ptr<command> &work,
                          const std::function<void()> &run) {
  std::exception_ptr error = execute(*work, run);
  spent_payloads spent;
  const scheduler_lock lock(scheduler_mutex);
  complete(work, std::move(error), spent);
}

void end_host_access(const std::shared_ptr<command> &access) {
  spent_payloads spent;
  const scheduler_lock lock(scheduler_mutex);
  if (open_accesses().erase(access.get()) != 0) {
    access->cancelled = false;
    complete(access, nullptr, spent);
  } else {
    // The wait for it failed. It stays in the graph and does nothing.
    access->kind = command::role::device_work;
  }
}

std::string describe_host_accesses() {
  for (const command *access : open_accesses())
    if (!access->successors.empty())
      return "\n  a host_accessor that is still alive holds back later uses of "
             "its buffer";
  return {};
}

void print_error(const std::exception_ptr &error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception &caught) {
    std::fprintf(stderr, "SYCL: unhandled asynchronous error: %s\n",
                 caught.what());
  } catch (...) {
    std::fputs("SYCL: unhandled asynchronous error of unknown type\n", stderr);
  }
}

void report_errors(queue_state &queue) {
  const auto errors = std::make_shared<std::vector<std::exception_ptr>>();
  {
    const scheduler_lock lock(scheduler_mutex);
    errors->swap(queue.errors);
  }
  if (errors->empty())
    return;
  if (queue.on_error) {
    queue.on_error({handle(errors), errors->data(), errors->size()});
    return;
  }
  for (const std::exception_ptr &error : *errors)
    print_error(error);
  std::terminate();
}

} // namespace sycl::detail
