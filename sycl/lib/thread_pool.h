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

#ifndef SYCL_LIB_THREAD_POOL_H
#define SYCL_LIB_THREAD_POOL_H

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace sycl::detail {

/// Runs jobs in the order of their arrival. It is never destroyed.
class thread_pool {
public:
  explicit thread_pool(unsigned limit) : limit_(limit) {}

  /// One thread for each core that the process may use.
  static thread_pool &for_kernels();
  static thread_pool &for_host_tasks();

  unsigned limit() const { return limit_; }
  void post(std::function<void()> job);

private:
  void serve();

  const unsigned limit_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_;
  std::atomic<bool> has_jobs_ = false;
  unsigned threads_ = 0, idle_ = 0;
};

/// Polls \p done for a moment, as waking a thread costs more than a short wait.
bool spin_until(const std::function<bool()> &done);

} // namespace sycl::detail

#endif // SYCL_LIB_THREAD_POOL_H
