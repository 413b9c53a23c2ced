//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Blocks host threads, and ends the wait with an error in a deadlock.
///
/// Blocked kernels alone prove nothing: any thread of the program may yet write
/// to a pipe or submit the missing kernel. It is a deadlock once every thread
/// in the process either waits here or sleeps on a futex with no time-out, as
/// in joining a thread or waiting on a condition variable. Linux tells that in
/// /proc. Two equal looks, with no context switch between them, show that all
/// the threads were asleep at one time.
///
//===----------------------------------------------------------------------===//

#include "emulator.h"
#include "sanitizers.h"

#include <algorithm>
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <optional>

#include <sys/syscall.h>
#include <unistd.h>

namespace sycl::detail {
namespace {

struct blocked_thread {
  const std::function<bool()> &done;
  pid_t id;
  std::condition_variable wake;
  std::string deadlock;
};

struct blocked_threads {
  std::vector<blocked_thread *> all;
  /// Counts the waits that began or ended.
  std::uint64_t changes = 0;
};

blocked_threads &blocked() {
  static auto &threads = *new blocked_threads;
  return threads;
}

/// Returns the context switch counts of the threads other than \p waiting, or
/// nothing if one of them can wake by itself.
std::optional<std::string> look_at_threads(const std::vector<pid_t> &waiting) {
  // ThreadSanitizer has one thread of its own, which naps in a loop.
  int napping_allowed = __tsan_create_fiber ? 1 : 0;
  std::string counts;
  std::error_code error;
  for (const auto &entry :
       std::filesystem::directory_iterator("/proc/self/task", error)) {
    if (std::count(waiting.begin(), waiting.end(),
                   std::stoi(entry.path().filename())) != 0)
      continue;
    long call = -1;
    std::string address, operation, value, time_out;
    std::ifstream(entry.path() / "syscall") >> call >> address >> operation >>
        value >> time_out;
    if ((call == SYS_nanosleep || call == SYS_clock_nanosleep) &&
        napping_allowed-- > 0)
      continue;
    if (call != SYS_futex || time_out != "0x0")
      return std::nullopt;
    std::ifstream status(entry.path() / "status");
    for (std::string line; std::getline(status, line);)
      if (line.find("ctxt_switches") != std::string::npos)
        counts += line;
  }
  return error ? std::nullopt : std::optional(counts);
}

std::string describe_obstacles() {
  return describe_blocked_pipes() + describe_host_accesses();
}

/// Takes one look, and ends the deadlock if it is the same as \p last_look.
void check_for_deadlock(scheduler_lock &lock,
                        std::optional<std::string> &last_look) {
  const std::optional<std::string> before = std::exchange(last_look, {});
  if (describe_obstacles().empty())
    return;
  std::vector<pid_t> waiting;
  for (const blocked_thread *thread : blocked().all)
    waiting.push_back(thread->id);
  const std::uint64_t changes = blocked().changes;

  lock.unlock();
  std::optional<std::string> look = look_at_threads(waiting);
  lock.lock();
  if (!look || changes != blocked().changes ||
      std::any_of(blocked().all.begin(), blocked().all.end(),
                  [](const blocked_thread *thread) { return thread->done(); }))
    return;
  last_look = *look + std::to_string(changes);
  if (last_look != before)
    return;

  const std::string message = "deadlock:" + describe_obstacles();
  for (blocked_thread *thread : blocked().all) {
    thread->deadlock = message;
    thread->wake.notify_one();
  }
  spent_payloads spent;
  cancel_blocked_kernels(spent);
  lock.unlock();
  spent.clear();
  lock.lock();
}

} // namespace

void block_until(scheduler_lock &lock, const std::function<bool()> &done) {
  if (done())
    return;
  blocked_thread self{done, gettid(), {}, {}};
  std::vector<blocked_thread *> &all = blocked().all;
  all.push_back(&self);
  ++blocked().changes;

  std::optional<std::string> last_look;
  while (!self.wake.wait_for(lock, std::chrono::milliseconds(100),
                             [&] { return done() || !self.deadlock.empty(); }))
    if (all.front() == &self)
      check_for_deadlock(lock, last_look);

  all.erase(std::find(all.begin(), all.end(), &self));
  ++blocked().changes;
  if (!self.deadlock.empty())
    throw exception(errc::runtime, self.deadlock);
}

void notify_blocked() {
  for (blocked_thread *thread : blocked().all)
    if (thread->done())
      thread->wake.notify_one();
}

} // namespace sycl::detail
