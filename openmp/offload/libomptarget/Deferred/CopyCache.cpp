//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Ownership of the cache of device copies, its limits, and eviction.
///
//===----------------------------------------------------------------------===//

#include "CopyCache.h"
#include "Hooks.h"
#include "Loan.h"

#include "PluginInterface.h"
#include "Shared/EnvironmentVar.h"

using namespace deferred;
using llvm::omp::HostAccessKind;

/// Bounds the time that __tgt_host_wait takes.
static constexpr size_t MaxCopies = 128;

/// For a device that does not report the size of its memory.
static constexpr uint64_t DefaultLimit = uint64_t(1) << 30;

CopyCache &CopyCache::get() {
  // Never destroyed: destructors of globals may still offload.
  static auto *Cache = new CopyCache;
  return *Cache;
}

uint64_t CopyCache::limit(DeviceTy &Device) {
  static const UInt64Envar Limit("LIBOMPTARGET_RESIDENT_LIMIT");
  if (Limit.isPresent())
    return Limit.get();
  uint64_t Memory = 0;
  if (llvm::errorToBool(Device.RTL->getDevice(Device.RTLDeviceID)
                            .getDeviceMemorySize(Memory)))
    return DefaultLimit;
  return Memory / 2;
}

void CopyCache::evictOtherThread() {
  if (isMine())
    return;
  evict(allMemory());
  for (Loan *Lent : Loans)
    Lent->share();
  // Only now may the owner skip the lock.
  Owner = std::thread::id();
}

bool CopyCache::claim() {
  if (NumMappingScopes)
    return false;
  evictOtherThread();
  Owner = std::this_thread::get_id();
  return true;
}

std::unique_ptr<DeviceCopy>
CopyCache::take(const DeviceTy &Device, Range R,
                llvm::function_ref<bool(const DeviceCopy &)> Accept) {
  auto It = llvm::find_if(Copies, [&](const auto &Copy) {
    return Copy->canServe(Device, R) && Accept(*Copy);
  });
  if (It == Copies.end())
    return nullptr;
  std::unique_ptr<DeviceCopy> Copy = std::move(*It);
  Copies.erase(It);
  return Copy;
}

void CopyCache::put(std::unique_ptr<DeviceCopy> Copy) {
  uint64_t Limit = limit(Copy->device());
  Range Host = Copy->host();
  Copies.push_back(std::move(Copy));
  if (Host.size() > Limit)
    evict(Host);
  while (Copies.size() > MaxCopies || bytes() > Limit)
    evict(Copies.front()->host());
}

bool CopyCache::overlaps(Range R) const {
  return llvm::any_of(
      Copies, [&](const auto &Copy) { return Copy->host().intersects(R); });
}

uint64_t CopyCache::bytes() const {
  uint64_t Bytes = 0;
  for (const auto &Copy : Copies)
    Bytes += Copy->host().size();
  return Bytes;
}

void CopyCache::evict(Range R) {
  auto Overlaps = [&](const auto &Copy) { return Copy->host().intersects(R); };
  for (auto &Copy : llvm::make_filter_range(Copies, Overlaps))
    Copy->startDownload(Copy->host());
  llvm::erase_if(Copies, Overlaps);
}

void CopyCache::startWriteBack(Range R) {
  for (auto &Copy : Copies)
    if (Copy->host().intersects(R))
      Copy->startDownload(R);
}

void CopyCache::prepareForHost(Range R, HostAccessKind Kind) {
  if (!overlaps(R))
    return;
  auto IsInside = [&](const auto &Copy) { return R.contains(Copy->host()); };
  if (Kind == HostAccessKind::Discard) {
    llvm::erase_if(Copies, IsInside);
    evict(R);
    return;
  }

  // Start the whole copies first, so that they proceed side by side.
  for (auto &Copy : llvm::make_filter_range(Copies, IsInside))
    Copy->startDownload(R);
  bool Write = Kind == HostAccessKind::Write;
  if (Write)
    llvm::erase_if(Copies, IsInside);
  for (auto &Copy : Copies)
    if (Copy->host().intersects(R))
      Copy->prepareForHost(R, Write);
}

MappingScope::MappingScope() {
  CopyCache &Cache = CopyCache::get();
  auto Lock = Cache.lock();
  Cache.evictOtherThread();
  ++Cache.NumMappingScopes;
}

MappingScope::~MappingScope() { --CopyCache::get().NumMappingScopes; }

void *deferred::allocate(DeviceTy &Device, int64_t Size, void *HostPtr,
                         int32_t Kind) {
  CopyCache &Cache = CopyCache::get();
  if (Cache.isMine()) {
    // Unlike data_alloc, this reports no failure to the user.
    if (std::optional<void *> Memory = llvm::expectedToOptional(
            Device.RTL->getDevice(Device.RTLDeviceID)
                .dataAlloc(Size, HostPtr, static_cast<TargetAllocTy>(Kind))))
      return *Memory;
    auto Lock = Cache.lock();
    Cache.evict(allMemory());
  }
  return Device.RTL->data_alloc(Device.RTLDeviceID, Size, HostPtr, Kind);
}
