//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a natively compiled kernel calls: work-groups, barriers, local memory.
///
/// This is the way of a work-group that the optimiser did not turn into loops.
/// Each work-item is a fibre, and runs up to its next barrier in turn.
///
//===----------------------------------------------------------------------===//

#include "native_kernel.h"
#include "fiber.h"

#include <sycl/ext/oneapi/device_global.hpp>

#include <cstring>
#include <map>

namespace sycl::detail {

/// The state of one call to run_box.
struct kernel_run {
  char *local_memory = nullptr;
  std::vector<fiber *> fibers;

  // The work-group in progress.
  item_function item = nullptr;
  const void *group = nullptr;
  fiber *leader = nullptr;
  id<3> next_item;
  bool at_barrier = false;
  std::exception_ptr error;
};

namespace {

[[noreturn]] void serve_work_items() {
  while (true) {
    kernel_run &run = *fiber::current().run;
    try {
      run.item(run.group, run.next_item[0], run.next_item[1], run.next_item[2]);
    } catch (...) {
      run.error = std::current_exception();
    }
    run.at_barrier = false;
    run.leader->resume();
  }
}

fiber_pool &work_item_fibers() {
  static auto &pool = *new fiber_pool(1 << 20, serve_work_items);
  return pool;
}

/// Runs a work-item up to its next barrier or its end, and says which it was.
bool reaches_barrier(kernel_run &run, size_t index) {
  if (index == run.fibers.size())
    run.fibers.push_back(work_item_fibers().take());
  fiber &item = *run.fibers[index];
  item.task = run.leader->task;
  item.run = &run;
  item.resume();
  if (run.error)
    std::rethrow_exception(run.error);
  return run.at_barrier;
}

void run_work_group(kernel_run &run, const range<3> &size) {
  const size_t count = size.size();
  run.leader = &fiber::current();
  run.next_item = {};
  run.error = nullptr;
  if (!reaches_barrier(run, 0)) {
    // No work-item should meet a barrier, so they need no stack of their own.
    run.leader = nullptr;
    for (size_t z = 0; z < size[0]; ++z)
      for (size_t y = 0; y < size[1]; ++y)
        for (size_t x = z + y == 0 ? 1 : 0; x < size[2]; ++x)
          run.item(run.group, z, y, x);
    if (run.error)
      std::rethrow_exception(run.error);
    return;
  }

  // A work-item that has ended counts as being at every later barrier, as it
  // does on most GPUs.
  std::vector<size_t> waiting{0};
  for (size_t i = 1; i < count; ++i) {
    run.next_item = delinearize(i, size);
    if (reaches_barrier(run, i))
      waiting.push_back(i);
  }
  while (!waiting.empty()) {
    size_t kept = 0;
    for (const size_t i : waiting)
      if (reaches_barrier(run, i))
        waiting[kept++] = i;
    waiting.resize(kept);
  }
}

} // namespace

void run_box(const kernel_launch &launch, const triple &begin,
             const triple &end) {

  std::shared_ptr<void> local_memory;
  if (launch.local_bytes != 0)
    local_memory = allocate_owned(cpu_device(), launch.local_bytes,
                                  launch.local_alignment);
  kernel_run run;
  run.local_memory = static_cast<char *>(local_memory.get());
  fiber::current().run = &run;
  launch.code.run(launch.object.get(), launch.shape, begin, end);
  fiber::current().run = nullptr;
  // After an exception the fibres are left out: some are still in the kernel.
  for (fiber *idle : run.fibers)
    work_item_fibers().give_back(idle);
}

char *global_on(const device_impl &where, const void *variable, size_t size,
                size_t alignment) {
  if (&where == &emulator_device())
    return static_cast<char *>(const_cast<void *>(variable));
  static std::mutex mutex;
  static auto &instances = *new std::map<const void *, void *>;
  const std::lock_guard lock(mutex);
  void *&instance = instances[variable];
  if (!instance)
    instance =
        std::memset(allocate_or_throw(cpu_device(), size, alignment), 0, size);
  return static_cast<char *>(instance);
}

void *instance_of_global(const void *variable, size_t size, size_t alignment) {
  return global_on(fiber::current().task ? emulator_device() : cpu_device(),
                   variable, size, alignment);
}

} // namespace sycl::detail

using namespace sycl::detail;

bool __sycl_prefers_work_groups(item_function, int) noexcept { return false; }

void __sycl_run_work_group(item_function item, const void *group, size_t z,
                           size_t y, size_t x) {
  kernel_run &run = *fiber::current().run;
  run.item = item;
  run.group = group;
  run_work_group(run, {z, y, x});
}

void __sycl_barrier() noexcept {
  kernel_run &run = *fiber::current().run;
  if (!run.leader) {
    run.error = std::make_exception_ptr(sycl::exception(
        sycl::errc::kernel, "only some work-items of a group reach a barrier"));
    return;
  }
  run.at_barrier = true;
  run.leader->resume();
}

char *__sycl_local_memory() noexcept {
  const kernel_run *run = fiber::current().run;
  return run ? run->local_memory : nullptr;
}
