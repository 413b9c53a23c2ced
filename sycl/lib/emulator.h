//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The FPGA emulator's tasks, as pipes and the deadlock check see them.
///
/// The caller of each function holds the scheduler's lock.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_LIB_EMULATOR_H
#define SYCL_LIB_EMULATOR_H

#include "fiber.h"
#include "scheduler.h"

namespace sycl::detail {

struct carrier;

/// A running kernel or task sequence.
struct emulator_task {
  const char *name;
  std::function<std::exception_ptr()> body;
  /// Null for a task sequence.
  std::shared_ptr<command> work;

  /// The fibre that the task started on, and the one that it stopped on, which
  /// may be a work-item's.
  fiber *stack = nullptr, *stopped_on = nullptr;
  carrier *runs_on = nullptr;
  emulator_task *next_ready = nullptr;
  std::exception_ptr error;
};

/// Stops the current task until someone wakes it.
void suspend(emulator_task &self);
void wake(emulator_task &task);
/// Lets the other tasks that can run do so first.
void yield(emulator_task &self);
/// Ends a suspended task, and cancels the commands that depend on it.
void cancel(emulator_task &task, spent_payloads &spent);

/// One line for each kernel or host thread that waits for a pipe.
std::string describe_blocked_pipes();
/// Cancels the kernels that wait for a pipe, and empties the pipes.
void cancel_blocked_kernels(spent_payloads &spent);

} // namespace sycl::detail

#endif // SYCL_LIB_EMULATOR_H
