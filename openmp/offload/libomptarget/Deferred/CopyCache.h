//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device copies that are kept between target regions.
///
/// They are in no mapping table, so the program cannot tell that they exist.
/// They all belong to one thread, whose compiler-inserted calls of
/// __tgt_host_wait keep them coherent. That thread empties the cache before it
/// synchronises with another or calls code that the compiler has not seen.
///
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_DEFERRED_COPYCACHE_H
#define OMPTARGET_DEFERRED_COPYCACHE_H

#include "DeviceCopy.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Frontend/OpenMP/OMPTransferABI.h"

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace deferred {

class Loan;

class CopyCache {
public:
  static CopyCache &get();

  /// Needed for every member below but isMine. It is recursive because an
  /// allocation made under it may have to evict.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() {
    return std::unique_lock(Mutex);
  }

  bool isMine() const { return Owner == std::this_thread::get_id(); }

  /// Makes the cache this thread's, unless some thread is mapping data now.
  bool claim();

  /// Removes a copy that can serve \p R and for which \p Accept holds.
  std::unique_ptr<DeviceCopy>
  take(const DeviceTy &Device, Range R,
       llvm::function_ref<bool(const DeviceCopy &)> Accept);

  /// Adds \p Copy, and evicts the least recently used beyond the limits.
  void put(std::unique_ptr<DeviceCopy> Copy);

  /// The most bytes that are kept on \p Device.
  static uint64_t limit(DeviceTy &Device);

  bool overlaps(Range R) const;
  uint64_t bytes() const;

  /// Writes back and frees every copy that overlaps \p R.
  void evict(Range R);
  void startWriteBack(Range R);
  void prepareForHost(Range R, llvm::omp::HostAccessKind Kind);

private:
  friend class Loan;
  friend class MappingScope;
  void evictOtherThread();

  std::recursive_mutex Mutex;
  std::atomic<std::thread::id> Owner{std::thread::id()};
  std::atomic<unsigned> NumMappingScopes{0};
  /// Disjoint, and the most recently used is last.
  std::vector<std::unique_ptr<DeviceCopy>> Copies;
  llvm::SmallPtrSet<Loan *, 2> Loans;
};

} // namespace deferred

#endif // OMPTARGET_DEFERRED_COPYCACHE_H
