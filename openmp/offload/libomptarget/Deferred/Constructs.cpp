//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each construct runs through libomptarget's usual code, under a Loan.
///
//===----------------------------------------------------------------------===//

#include "Constructs.h"
#include "DataOperations.h"
#include "Loan.h"

using namespace deferred;

/// Up to this many bytes, what libomptarget allocates for a launch is too
/// little to matter to the peak of device memory.
static constexpr uint64_t NegligibleBytes = 64 << 10;

/// Owns the loan of the sealed region that this thread is in. They do not nest.
static thread_local Loan *RegionLoan;

/// Needs the lock of the cache.
static bool claimCacheFor(DeviceTy *Device, const MapList &Maps) {
  return Device && !usesSharedMemory() && !hasHiddenRanges(Maps) &&
         CopyCache::get().claim();
}

int deferred::launch(ident_t *Loc, int64_t DeviceId, int32_t NumTeams,
                     int32_t ThreadLimit, void *RegionId, KernelArgsTy &Args) {
  auto Run = [&](KernelArgsTy &With) {
    return __tgt_target_kernel(Loc, DeviceId, NumTeams, ThreadLimit, RegionId,
                               &With);
  };
  MapList Maps{static_cast<int32_t>(Args.NumArgs),
               Args.ArgBasePtrs,
               Args.ArgPtrs,
               Args.ArgSizes,
               Args.ArgTypes,
               Args.ArgNames,
               Args.ArgMappers};
  DataOperations::ofThisThread().waitForAll();
  DeviceTy *Device = findDevice(DeviceId);
  auto Lock = CopyCache::get().lock();
  if (!claimCacheFor(Device, Maps)) {
    CopyCache::get().evict(allMemory());
    if (RegionLoan)
      RegionLoan->share();
    Lock.unlock();
    return Run(Args);
  }

  MappingScope Scope;
  MapPlan Plan =
      MapPlan::forLaunch(*Device, Maps, KernelSummary::get(*Device, RegionId));
  bool AllocatesMore = llvm::any_of(
      Plan.Uncached, [](Range R) { return R.size() > NegligibleBytes; });
  std::unique_ptr<Loan> Lent = Loan::start(*Device, Plan, AllocatesMore);
  KernelArgsTy PlannedArgs = Args;
  if (Lent) {
    Lent->prepare(Plan.Uses);
    PlannedArgs.ArgTypes = Plan.Types.data();
  }
  if (RegionLoan)
    RegionLoan->prepare(Plan.Uses);

  Lock.unlock();
  int Result = Run(PlannedArgs);
  if (Lent)
    Lent->finish(Loc);
  return Result;
}

void deferred::prefetch(int64_t DeviceId, void *RegionId, unsigned Param,
                        Range Host, map_var_info_t Name) {
  DataOperations::ofThisThread().prepareForHost(Host, /*Write=*/false);
  DeviceTy *Device = findDevice(DeviceId);
  CopyCache &Cache = CopyCache::get();
  auto Lock = Cache.lock();
  if (Host.empty() || !claimCacheFor(Device, {}) ||
      !KernelSummary::get(*Device, RegionId).reads(Param) ||
      isMapped(*Device, Host))
    return;

  std::unique_ptr<DeviceCopy> Copy =
      Cache.take(*Device, Host, [](const DeviceCopy &) { return true; });
  if (!Copy && !Cache.overlaps(Host) &&
      Host.size() + Cache.bytes() <= CopyCache::limit(*Device))
    Copy = DeviceCopy::create(*Device, Host, Name);
  if (!Copy)
    return;
  Copy->startUpload(Host);
  Cache.put(std::move(Copy));
}

void deferred::beginSealedRegion(ident_t *Loc, int64_t DeviceId,
                                 const MapList &Maps,
                                 llvm::ArrayRef<Range> HostRanges,
                                 bool IsEager) {
  DataOperations &Operations = DataOperations::ofThisThread();
  Operations.waitForAll();
  DeviceTy *Device = findDevice(DeviceId);
  auto Lock = CopyCache::get().lock();
  MapList PlannedMaps = Maps;
  std::optional<MapPlan> Plan;
  if (claimCacheFor(Device, Maps)) {
    Plan.emplace(MapPlan::forRegion(*Device, Maps, HostRanges));
    uint64_t Bytes = 0;
    for (const Section &S : Plan->Sections)
      Bytes += S.Host.size();
    // What could not be kept is better off with an asynchronous end.
    if (Bytes && Bytes <= CopyCache::limit(*Device))
      RegionLoan = Loan::start(*Device, *Plan, /*ExactFit=*/true).release();
  }
  if (RegionLoan) {
    PlannedMaps.Types = Plan->Types.data();
    if (IsEager)
      RegionLoan->startUploads();
    RegionLoan->prepare(Plan->Uses);
  }
  Lock.unlock();
  Operations.issue(Loc, DeviceId, PlannedMaps, targetDataBegin);
}

void deferred::endRegion(ident_t *Loc, int64_t DeviceId, const MapList &Maps) {
  DataOperations &Operations = DataOperations::ofThisThread();
  Operations.issue(Loc, DeviceId, Maps, targetDataEnd);
  if (std::unique_ptr<Loan> Lent{std::exchange(RegionLoan, nullptr)}) {
    Operations.waitForAll();
    Lent->finish(Loc);
  }
}
