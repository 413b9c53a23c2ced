//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The host plug-in's stand-in for a DMA engine.
///
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_PLUGINS_HOST_COPYENGINE_H
#define OMPTARGET_PLUGINS_HOST_COPYENGINE_H

#include "Shared/APITypes.h"

#include "llvm/ADT/AddressRanges.h"
#include "llvm/ADT/STLExtras.h"

#include <condition_variable>
#include <cstring>
#include <list>
#include <mutex>
#include <pthread.h>

namespace llvm::omp::target::plugin {

/// Runs each large copy of one device on a thread of its own. Copies that
/// touch the same memory keep their order, whichever queue they are in, so the
/// device needs no events.
class CopyEngine {
public:
  /// Copies now, or else sets Info.Queue.
  void copy(void *To, const void *From, size_t Size, __tgt_async_info &Info) {
    std::unique_lock Lock(Mutex);
    Job New{this, &Info, To, From, Size, NextTicket++};
    if (Size < MinAsyncBytes) {
      JobDone.wait(Lock, [&] { return !isBlocked(New); });
      Lock.unlock();
      std::memcpy(To, From, Size);
      return;
    }

    Job &Queued = Jobs.emplace_back(New);
    Lock.unlock();
    if (pthread_t Thread; pthread_create(&Thread, nullptr, run, &Queued)) {
      run(&Queued);
    } else {
      pthread_detach(Thread);
      Info.Queue = this;
    }
  }

  /// Waits for the copies of \p Info.
  void wait(const __tgt_async_info &Info) {
    std::unique_lock Lock(Mutex);
    JobDone.wait(Lock, [&] { return !hasJobs(Info); });
  }

  /// Waits for the copies that were started so far, in any queue.
  void drain() {
    std::unique_lock Lock(Mutex);
    uint64_t Now = NextTicket;
    JobDone.wait(Lock,
                 [&] { return Jobs.empty() || Jobs.front().Ticket >= Now; });
  }

  bool isDone(const __tgt_async_info &Info) {
    std::scoped_lock Lock(Mutex);
    return !hasJobs(Info);
  }

private:
  /// Starting a thread takes about a tenth of the time that this copy does.
  static constexpr size_t MinAsyncBytes = size_t(2) << 20;

  struct Job {
    CopyEngine *Engine;
    const __tgt_async_info *Info;
    void *To;
    const void *From;
    size_t Size;
    uint64_t Ticket;

    AddressRange at(const void *Pointer) const {
      auto Start = reinterpret_cast<uintptr_t>(Pointer);
      return {Start, Start + Size};
    }
    bool writesDataOf(const Job &Other) const {
      return at(To).intersects(Other.at(Other.To)) ||
             at(To).intersects(Other.at(Other.From));
    }
  };

  bool hasJobs(const __tgt_async_info &Info) const {
    return any_of(Jobs, [&](const Job &J) { return J.Info == &Info; });
  }

  bool isBlocked(const Job &J) const {
    return any_of(Jobs, [&](const Job &Other) {
      return Other.Ticket < J.Ticket &&
             (J.writesDataOf(Other) || Other.writesDataOf(J));
    });
  }

  static void *run(void *Argument) {
    const Job &J = *static_cast<Job *>(Argument);
    CopyEngine &Engine = *J.Engine;
    std::unique_lock Lock(Engine.Mutex);
    Engine.JobDone.wait(Lock, [&] { return !Engine.isBlocked(J); });
    Lock.unlock();
    std::memcpy(J.To, J.From, J.Size);
    Lock.lock();
    Engine.Jobs.remove_if([&](const Job &Other) { return &Other == &J; });
    Engine.JobDone.notify_all();
    return nullptr;
  }

  std::mutex Mutex;
  std::condition_variable JobDone;
  /// In the order of their tickets.
  std::list<Job> Jobs;
  uint64_t NextTicket = 0;
};

} // namespace llvm::omp::target::plugin

#endif // OMPTARGET_PLUGINS_HOST_COPYENGINE_H
