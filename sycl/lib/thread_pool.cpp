//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Threads that are started as work arrives.
///
//===----------------------------------------------------------------------===//

#include "thread_pool.h"

#include <thread>

#include <sched.h>

namespace sycl::detail {

static unsigned usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) == 0)
    return CPU_COUNT(&cores);
  return std::thread::hardware_concurrency();
}

thread_pool &thread_pool::for_kernels() {
  static auto &pool = *new thread_pool(usable_cores());
  return pool;
}

thread_pool &thread_pool::for_host_tasks() {
  static auto &pool = *new thread_pool(256);
  return pool;
}

void thread_pool::post(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  jobs_.push_back(std::move(job));
  has_jobs_.store(true, std::memory_order_relaxed);
  if (jobs_.size() > idle_ && threads_ < limit_) {
    std::thread(&thread_pool::serve, this).detach();
    ++threads_;
  }
  wake_.notify_one();
}

void thread_pool::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    if (jobs_.empty()) {
      ++idle_;
      lock.unlock();
      spin_until([this] { return has_jobs_.load(std::memory_order_relaxed); });
      lock.lock();
      wake_.wait(lock, [this] { return !jobs_.empty(); });
      --idle_;
    }
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    has_jobs_.store(!jobs_.empty(), std::memory_order_relaxed);
    lock.unlock();
    job();
    job = nullptr;
    lock.lock();
  }
}

bool spin_until(const std::function<bool()> &done) {
  using clock = std::chrono::steady_clock;
  const clock::time_point end = clock::now() + std::chrono::microseconds(100);
  while (!done()) {
    if (clock::now() > end)
      return false;
    std::this_thread::yield();
  }
  return true;
}

} // namespace sycl::detail
