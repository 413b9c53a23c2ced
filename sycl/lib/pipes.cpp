//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Pipes on the emulator: bounded FIFOs, whose users wait in line.
///
/// Whoever makes room or brings a word also finishes the transfer of the first
/// one waiting, who therefore never has to try again.
///
//===----------------------------------------------------------------------===//

#include "emulator.h"

#include <sycl/detail/fifo.hpp>
#include <sycl/queue.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <thread>

namespace sycl::detail {
namespace {

/// A read or write that has to wait. It lies on its caller's stack.
struct transfer {
  /// Null for the host.
  emulator_task *task;
  void *word;
  bool is_write;
  /// For a write, how many words the pipe may hold with this one.
  size_t limit;
  bool done = false;
  transfer *next = nullptr;
};

} // namespace

struct fifo_state {
  std::string name;
  size_t word_size;
  bool host_reads = false;
  std::list<fifo_state *>::iterator position;

  /// A ring that grows as needed. Its number of slots is a power of two.
  std::vector<char> ring;
  size_t slots = 0, first = 0, count = 0;
  /// Readers if the pipe is empty, else writers.
  transfer *waiting = nullptr;

  char *slot(size_t index) {
    return ring.data() + ((first + index) & (slots - 1)) * word_size;
  }

  void push(const void *word) {
    if (count == slots) {
      std::rotate(ring.data(), ring.data() + first * word_size,
                  ring.data() + ring.size());
      first = 0;
      ring.resize(std::max(2 * ring.size(), word_size));
      slots = ring.size() / word_size;
    }
    std::memcpy(slot(count++), word, word_size);
  }

  void pop(void *word) {
    std::memcpy(word, slot(0), word_size);
    first = (first + 1) & (slots - 1);
    --count;
  }

  void release_first_waiting() {
    transfer &served = *std::exchange(waiting, waiting->next);
    served.done = true;
    if (served.task)
      wake(*served.task);
    else
      notify_blocked();
  }
};

namespace {

/// How much the host buffers at its end of a pipe, for blocking writes.
constexpr size_t host_buffer_bytes = 16 << 20;

std::list<fifo_state *> &all_pipes() {
  static auto &all = *new std::list<fifo_state *>;
  return all;
}

void open(fifo &pipe) {
  static auto &by_key =
      *new std::map<std::pair<std::string, size_t>, fifo_state *>;
  fifo_state *&state =
      pipe.key ? by_key[{pipe.key, pipe.word_size}] : pipe.state;
  if (!state) {
    state = new fifo_state{pipe.name, pipe.word_size};
    state->position = all_pipes().insert(all_pipes().end(), state);
  }
  pipe.state = state;
}

fifo_state &state_of(fifo &pipe) {
  if (!pipe.state)
    open(pipe);
  return *pipe.state;
}

emulator_task *calling_task(const queue *host) {
  emulator_task *task = fiber::current().task;
  if (host ? &impl_of(host->get_device()) != &emulator_device() : !task)
    fail(errc::feature_not_supported, "pipes work only on the FPGA emulator");
  return task;
}

/// Handles a transfer that cannot be done now, and returns whether it was done.
bool stall(scheduler_lock &lock, fifo_state &pipe, transfer self,
           bool blocking) {
  if (!blocking) {
    // The caller may be polling, for a kernel or for a host thread.
    static unsigned failures = 0;
    if (self.task)
      yield(*self.task);
    if (++failures % 64 == 0) {
      lock.unlock();
      std::this_thread::yield();
    }
    return false;
  }
  transfer **last = &pipe.waiting;
  while (*last)
    last = &(*last)->next;
  *last = &self;
  if (self.task)
    suspend(*self.task);
  else
    block_until(lock, [&self] { return self.done; });
  return true;
}

} // namespace

bool fifo_read(fifo &pipe, void *word, bool blocking, const queue *host) {
  emulator_task *task = calling_task(host);
  scheduler_lock lock(scheduler_mutex);
  fifo_state &state = state_of(pipe);
  if (state.count == 0)
    return stall(lock, state, {task, word, false, 0}, blocking);
  state.pop(word);
  while (state.waiting && state.count < state.waiting->limit) {
    state.push(state.waiting->word);
    state.release_first_waiting();
  }
  return true;
}

bool fifo_write(fifo &pipe, const void *word, bool blocking,
                const queue *host) {
  emulator_task *task = calling_task(host);
  scheduler_lock lock(scheduler_mutex);
  fifo_state &state = state_of(pipe);
  size_t limit = std::max<size_t>(pipe.capacity, 1);
  if (blocking && (host || state.host_reads))
    limit = std::max(limit, host_buffer_bytes / pipe.word_size);

  if (state.waiting && !state.waiting->is_write) {
    std::memcpy(state.waiting->word, word, state.word_size);
    state.release_first_waiting();
    return true;
  }
  if (state.count >= limit)
    return stall(lock, state, {task, const_cast<void *>(word), true, limit},
                 blocking);
  state.push(word);
  return true;
}

bool fifo_connect_to_host(fifo &pipe) {
  const scheduler_lock lock(scheduler_mutex);
  return state_of(pipe).host_reads = true;
}

void fifo_destroy(fifo &pipe) {
  const scheduler_lock lock(scheduler_mutex);
  all_pipes().erase(state_of(pipe).position);
  delete std::exchange(pipe.state, nullptr);
}

std::string describe_blocked_pipes() {
  std::string lines;
  for (const fifo_state *pipe : all_pipes()) {
    for (const transfer *stuck = pipe->waiting; stuck; stuck = stuck->next) {
      lines += stuck->task ? "\n  kernel " + readable_name(stuck->task->name)
                           : "\n  the host";
      lines += stuck->is_write ? " waits to write to full pipe "
                               : " waits to read from empty pipe ";
      lines += readable_name(pipe->name.c_str());
    }
  }
  return lines;
}

void cancel_blocked_kernels(spent_payloads &spent) {
  for (fifo_state *pipe : all_pipes()) {
    if (pipe->waiting)
      pipe->count = 0;
    for (transfer *stuck = std::exchange(pipe->waiting, nullptr); stuck;
         stuck = stuck->next)
      if (stuck->task)
        cancel(*stuck->task, spent);
  }
}

} // namespace sycl::detail
