//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The FPGA emulator, which runs all kernels at once.
///
/// Each kernel is a fibre. One thread, the carrier, runs them in turn and
/// switches when one must wait for a pipe, so a word crosses a pipe without a
/// system call or a move between cores. A kernel that does not stop, because it
/// computes or polls memory, keeps that thread for itself: a watchdog sees the
/// others waiting and starts a new carrier for them.
///
//===----------------------------------------------------------------------===//

#include "emulator.h"
#include "native_kernel.h"
#include "sanitizers.h"

#include <sycl/detail/fifo.hpp>

#include <condition_variable>
#include <deque>
#include <map>
#include <thread>

namespace sycl::detail {

struct carrier {
  fiber *home;
  emulator_task *finished = nullptr;
};

namespace {

// ThreadSanitizer takes each fibre for a thread, so it must be told that the
// lock changes hands in a switch.
void hand_over_lock() {
  if (!__tsan_mutex_pre_unlock)
    return;
  __tsan_mutex_pre_unlock(&scheduler_mutex, 0);
  __tsan_mutex_post_unlock(&scheduler_mutex, 0);
}

void take_over_lock() {
  if (!__tsan_mutex_pre_lock)
    return;
  __tsan_mutex_pre_lock(&scheduler_mutex, 0);
  __tsan_mutex_post_lock(&scheduler_mutex, 0, 0);
}

void switch_holding_lock(fiber &to) {
  hand_over_lock();
  to.resume();
  take_over_lock();
}

[[noreturn]] void serve_tasks() {
  take_over_lock();
  while (true) {
    emulator_task &self = *fiber::current().task;
    scheduler_mutex.unlock();
    self.error = self.body();
    scheduler_mutex.lock();
    self.runs_on->finished = &self;
    switch_holding_lock(*self.runs_on->home);
  }
}

class emulator final : public device_impl {
public:
  emulator() {
    facts.max_work_group_size = 32768;
    describe_native("Conure FPGA emulator", info::device_type::accelerator);
    facts.aspects.push_back(aspect::emulated);
  }

  /// A kernel is one piece of hardware, so its invocations run in turn.
  void start(std::shared_ptr<command> work) override {
    auto &waiting = invocations_[identity(*work)];
    waiting.push_back(std::move(work));
    if (waiting.size() == 1)
      invoke(waiting.front());
  }

  void make_ready(emulator_task &task) {
    task.next_ready = nullptr;
    (first_ready_ ? last_ready_->next_ready : first_ready_) = &task;
    last_ready_ = &task;
    if (!idle_)
      return;
    idle_ = false;
    if (!std::exchange(started_, true)) {
      add_carrier();
      std::thread(&emulator::watch, this).detach();
    }
    work_arrived_.notify_all();
  }

  bool has_ready() const { return first_ready_ != nullptr; }

  void suspend(emulator_task &self) {
    self.stopped_on = &fiber::current();
    carrier &thread = *self.runs_on;
    // Going straight to the next task saves a switch through the carrier.
    const bool direct =
        &thread == carrier_ && first_ready_ && first_ready_->stopped_on;
    switch_holding_lock(direct ? *take_ready(thread).stopped_on : *thread.home);
  }

  void retire(emulator_task &task, bool cancelled, spent_payloads &spent) {
    const std::unique_ptr<emulator_task> owned(&task);
    if (!task.work) {
      if (task.error) {
        print_error(task.error);
        std::terminate();
      }
      return;
    }
    const auto entry = invocations_.find(identity(*task.work));
    std::deque<std::shared_ptr<command>> stopped;
    if (cancelled) {
      stopped.swap(entry->second);
    } else {
      stopped.push_back(task.work);
      entry->second.pop_front();
    }
    if (entry->second.empty())
      invocations_.erase(entry);
    else
      invoke(entry->second.front());
    for (const std::shared_ptr<command> &work : stopped) {
      work->cancelled = cancelled;
      complete(work, std::exchange(task.error, nullptr), spent);
    }
  }

  /// A cancelled task's fibre is still inside the kernel, and never runs again.
  void bury(fiber *stack) { buried_.push_back(stack); }

private:
  using kernel_identity = std::pair<native_kernel, std::string_view>;

  static kernel_identity identity(const command &work) {
    const kernel_code &code = work.work->kernels.front().code;
    return {code.run, code.name};
  }

  void invoke(const std::shared_ptr<command> &work) {
    const auto body = [&invocation = *work] {
      return execute(invocation, [&] {
        for (const kernel_launch &launch : invocation.work->kernels)
          run_box(launch, {}, launch.shape.count);
      });
    };
    make_ready(*new emulator_task{identity(*work).second.data(), body, work});
  }

  emulator_task &take_ready(carrier &thread) {
    emulator_task &task =
        *std::exchange(first_ready_, first_ready_->next_ready);
    task.runs_on = &thread;
    ++switches_;
    return task;
  }

  void add_carrier() {
    carrier_ = new carrier{nullptr};
    std::thread(&emulator::carry, this, carrier_).detach();
  }

  /// Gives a new task its stack. If there is none to be had, the task fails.
  bool give_stack(emulator_task &task) {
    try {
      task.stopped_on = task.stack = stacks_.take();
    } catch (const exception &) {
      task.error = std::current_exception();
      return false;
    }
    task.stack->task = &task;
    return true;
  }

  void carry(carrier *thread) {
    const std::unique_ptr<carrier> owned(thread);
    scheduler_lock lock(scheduler_mutex);
    thread->home = &fiber::current();
    while (thread == carrier_) {
      if (!first_ready_) {
        idle_ = true;
        work_arrived_.wait(lock);
        continue;
      }
      emulator_task &task = take_ready(*thread);
      if (task.stopped_on || give_stack(task))
        switch_holding_lock(*task.stopped_on);
      else
        thread->finished = &task;

      if (emulator_task *done = std::exchange(thread->finished, nullptr)) {
        if (done->stack)
          stacks_.give_back(done->stack);
        spent_payloads spent;
        retire(*done, false, spent);
        lock.unlock();
        spent.clear();
        lock.lock();
      }
    }
  }

  [[noreturn]] void watch() {
    scheduler_lock lock(scheduler_mutex);
    while (true) {
      work_arrived_.wait(lock, [this] { return !idle_; });
      const std::uint64_t before = switches_;
      const bool were_waiting = has_ready();
      lock.unlock();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      lock.lock();
      if (were_waiting && switches_ == before && carrier_->home)
        add_carrier();
    }
  }

  // A design's on-chip memories are local arrays, so the stacks are large.
  fiber_pool stacks_{256 << 20, serve_tasks};
  std::vector<fiber *> buried_;
  std::map<kernel_identity, std::deque<std::shared_ptr<command>>> invocations_;
  emulator_task *first_ready_ = nullptr, *last_ready_ = nullptr;
  /// The thread that takes ready tasks. An older one ends when its task stops.
  carrier *carrier_ = nullptr;
  std::condition_variable work_arrived_;
  std::uint64_t switches_ = 0;
  bool started_ = false, idle_ = true;
};

emulator &the_emulator() {
  static auto &instance = *new emulator;
  return instance;
}

} // namespace

device_impl &emulator_device() { return the_emulator(); }

void suspend(emulator_task &self) { the_emulator().suspend(self); }

void wake(emulator_task &task) { the_emulator().make_ready(task); }

void yield(emulator_task &self) {
  if (!the_emulator().has_ready())
    return;
  wake(self);
  suspend(self);
}

void cancel(emulator_task &task, spent_payloads &spent) {
  the_emulator().bury(task.stack);
  the_emulator().retire(task, true, spent);
}

void spawn_task(const char *name, void (*body)(void *), void *argument) {
  if (!fiber::current().task)
    fail(errc::feature_not_supported,
         "task_sequence works only in kernels on the FPGA emulator");
  const auto run = [body, argument] {
    body(argument);
    return std::exception_ptr();
  };
  const scheduler_lock lock(scheduler_mutex);
  wake(*new emulator_task{name, run, nullptr});
}

} // namespace sycl::detail
