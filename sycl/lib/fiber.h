//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Fibres, on Boost.Context, that the sanitizers can follow.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_LIB_FIBER_H
#define SYCL_LIB_FIBER_H

#include <atomic>
#include <cstddef>
#include <mutex>
#include <vector>

namespace sycl::detail {

struct emulator_task;
struct kernel_run;

/// A stack and a place to go on from. Each thread starts out as one. A fibre
/// may stop on one thread and go on on another, so whatever a kernel needs to
/// know is kept here, and not in thread-local variables.
class fiber {
public:
  fiber() = default;
  /// Makes a fibre that will run \p body, which must not return.
  fiber(std::size_t stack_size, void (*body)());

  static fiber &current();
  /// Suspends the current fibre and goes on with this one.
  void resume();

  const unsigned number = count_++;
  emulator_task *task = nullptr;
  kernel_run *run = nullptr;

private:
  static void arrive(fiber &from, void *position, void *fake_stack);

  static inline std::atomic<unsigned> count_ = 0;

  void (*body_)() = nullptr;
  void *position_ = nullptr;
  const void *stack_bottom_ = nullptr;
  std::size_t stack_size_ = 0;
  void *tsan_fiber_ = nullptr;
};

/// Fibres whose body loops over one job after another.
class fiber_pool {
public:
  fiber_pool(std::size_t stack_size, void (*body)())
      : stack_size_(stack_size), body_(body) {}

  fiber *take();
  void give_back(fiber *idle);

private:
  const std::size_t stack_size_;
  void (*const body_)();
  std::mutex mutex_;
  std::vector<fiber *> idle_;
};

} // namespace sycl::detail

#endif // SYCL_LIB_FIBER_H
