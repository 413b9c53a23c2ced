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

#include "fiber.h"
#include "sanitizers.h"

#include <sycl/exception.hpp>

#include <boost/context/detail/fcontext.hpp>

#include <sys/mman.h>

namespace sycl::detail {

namespace fcontext = boost::context::detail;

static thread_local fiber *running_fiber;

fiber::fiber(size_t stack_size, void (*body)())
    : body_(body), stack_size_(stack_size) {
  // Pages are paid for only when touched. The guard is wide because a frame
  // with a large array can step over a narrow one.
  const size_t guard = stack_size;
  void *mapping =
      mmap(nullptr, guard + stack_size, PROT_NONE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED ||
      mprotect(static_cast<char *>(mapping) + guard, stack_size,
               PROT_READ | PROT_WRITE) != 0)
    fail(errc::memory_allocation, "cannot map a stack for the kernel");
  char *bottom = static_cast<char *>(mapping) + guard;
  stack_bottom_ = bottom;
  position_ = fcontext::make_fcontext(
      bottom + stack_size, stack_size, [](fcontext::transfer_t from) {
        arrive(*static_cast<fiber *>(from.data), from.fctx, nullptr);
        current().body_();
      });
  if (__tsan_create_fiber)
    tsan_fiber_ = __tsan_create_fiber(0);
}

// Inlined, it would let a caller keep a thread's address across a switch.
__attribute__((noinline)) fiber &fiber::current() {
  if (!running_fiber) {
    static thread_local fiber thread;
    if (__tsan_get_current_fiber)
      thread.tsan_fiber_ = __tsan_get_current_fiber();
    running_fiber = &thread;
  }
  return *running_fiber;
}

__attribute__((noinline)) void fiber::resume() {
  fiber &self = current();
  running_fiber = this;
  void *const target = position_;
  void *fake_stack = nullptr;
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(&fake_stack, stack_bottom_, stack_size_);
  if (__tsan_switch_to_fiber)
    __tsan_switch_to_fiber(tsan_fiber_, 0);
  const fcontext::transfer_t from = fcontext::jump_fcontext(target, &self);
  arrive(*static_cast<fiber *>(from.data), from.fctx, fake_stack);
}

void fiber::arrive(fiber &from, void *position, void *fake_stack) {
  from.position_ = position;
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(fake_stack, &from.stack_bottom_,
                                    &from.stack_size_);
}

fiber *fiber_pool::take() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty())
    return new fiber(stack_size_, body_);
  fiber *last = idle_.back();
  idle_.pop_back();
  return last;
}

void fiber_pool::give_back(fiber *idle) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(idle);
}

} // namespace sycl::detail
