//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The CPU device, which shares each kernel out among the cores.
///
//===----------------------------------------------------------------------===//

#include "native_kernel.h"
#include "thread_pool.h"

#include <algorithm>

namespace sycl::detail {
namespace {

/// A kernel cut into boxes along one dimension, for threads to claim.
class shared_kernel {
public:
  shared_kernel(const kernel_launch &launch, size_t threads) : launch_(launch) {
    // Several boxes a thread even out the load. The outermost dimension that
    // gives enough of them keeps rows whole.
    const size_t wanted = threads == 1 ? 1 : 4 * threads;
    const size_t *count = launch.shape.count.at;
    const size_t *cut =
        std::find_if(count, count + 3, [&](size_t n) { return n >= wanted; });
    if (cut == count + 3)
      cut = std::max_element(count, count + 3);
    dimension_ = cut - count;
    boxes_ = std::min(wanted, *cut);
  }

  size_t boxes() const { return boxes_; }

  /// Runs boxes until none is left. A late helper touches only this object,
  /// as the launch may be gone by then.
  void help() {
    std::unique_lock lock(mutex_);
    while (next_ < boxes_) {
      const size_t box = next_++;
      lock.unlock();
      std::exception_ptr error = run(box);
      lock.lock();
      if (error)
        error_ = std::move(error);
      if (++finished_ == boxes_)
        all_finished_.notify_one();
    }
  }

  void wait() {
    const auto done = [this] { return finished_ == boxes_; };
    spin_until(done);
    std::unique_lock lock(mutex_);
    all_finished_.wait(lock, done);
    if (error_)
      std::rethrow_exception(std::exchange(error_, nullptr));
  }

private:
  std::exception_ptr run(size_t box) const {
    triple begin{}, end = launch_.shape.count;
    const size_t count = end.at[dimension_];
    const auto start_of = [&](size_t n) {
      const size_t even = count / boxes_ * n + std::min(n, count % boxes_);
      const bool cuts_long_rows =
          dimension_ == 2 && count / boxes_ >= 4 * row_length;
      return cuts_long_rows && n < boxes_ ? even - even % row_length : even;
    };
    begin.at[dimension_] = start_of(box);
    end.at[dimension_] = start_of(box + 1);
    try {
      run_box(launch_, begin, end);
    } catch (...) {
      return std::current_exception();
    }
    return nullptr;
  }

  const kernel_launch &launch_;
  size_t dimension_, boxes_;
  std::mutex mutex_;
  std::condition_variable all_finished_;
  size_t next_ = 0;
  std::atomic<size_t> finished_ = 0;
  std::exception_ptr error_;
};

void run_on_all_cores(const kernel_launch &launch) {
  if (launch.shape.count.product() == 0)
    return;
  thread_pool &pool = thread_pool::for_kernels();
  const auto kernel = std::make_shared<shared_kernel>(launch, pool.limit());
  for (size_t i = 1; i < std::min<size_t>(pool.limit(), kernel->boxes()); ++i)
    pool.post([kernel] { kernel->help(); });
  kernel->help();
  kernel->wait();
}

class cpu final : public device_impl {
public:
  cpu() {
    facts.max_work_group_size = 1024;
    facts.max_compute_units = thread_pool::for_kernels().limit();
    describe_native("Conure host CPU", info::device_type::cpu);
  }

  void start(std::shared_ptr<command> work) override {
    thread_pool::for_kernels().post([work] {
      execute_and_complete(work, [&work] {
        for (const kernel_launch &launch : work->work->kernels)
          run_on_all_cores(launch);
      });
    });
  }
};

} // namespace

device_impl &cpu_device() {
  static auto &instance = *new cpu;
  return instance;
}

} // namespace sycl::detail
