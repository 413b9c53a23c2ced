//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The entry points that the openmp-defer-transfers pass calls.
///
/// After any of them has started something, the calling thread may have
/// transfers pending. Until __tgt_host_wait returns zero, it must call that
/// function before it touches memory that may be mapped. It must call it for a
/// write of all memory before it does anything else that could observe a
/// transfer: synchronise, or call other code, libomptarget's included.
///
//===----------------------------------------------------------------------===//

#include "Constructs.h"
#include "CopyCache.h"
#include "DataOperations.h"

#include "OpenMP/OMPT/Interface.h"
#include "PluginManager.h"

using namespace deferred;
using llvm::omp::HostAccessKind;
#ifdef OMPT_SUPPORT
using llvm::omp::target::ompt::ReturnAddressSetterRAII;
#endif

/// A wait that finds nothing to do costs about as much as moving this many
/// bytes, and any transfer as much as this many such waits.
static constexpr uint64_t BytesPerWait = 128;
static constexpr uint64_t WaitsPerTransfer = 1024;

/// Since this thread last launched or issued.
static thread_local uint64_t NumWaits;

void deferred::checkOutcome(int Result) {
  if (Result != OFFLOAD_SUCCESS)
    handleTargetOutcome(/*Success=*/false, /*Loc=*/nullptr);
}

DeviceTy *deferred::findDevice(int64_t DeviceId) {
  if (omp_get_num_devices() == 0 || checkDevice(DeviceId, /*Loc=*/nullptr))
    return nullptr;
  llvm::Expected<DeviceTy &> Device = PM->getDevice(DeviceId);
  if (Device)
    return &*Device;
  llvm::consumeError(Device.takeError());
  return nullptr;
}

/// Bounds that were computed for a whole loop may have wrapped around.
static Range between(uint64_t Begin, uint64_t End) {
  return Begin <= End ? Range(Begin, End) : allMemory();
}

/// Returns the size of the data that is still pending.
static uint64_t prepareForHost(Range R, HostAccessKind Kind) {
  DataOperations &Operations = DataOperations::ofThisThread();
  Operations.prepareForHost(R, Kind != HostAccessKind::Read);
  CopyCache &Cache = CopyCache::get();
  if (!Cache.isMine())
    return Operations.bytes();
  auto Lock = Cache.lock();
  Cache.prepareForHost(R, Kind);
  return Operations.bytes() + Cache.bytes();
}

/// Waits until the host can make an access of \p Kind, a HostAccessKind, to
/// [\p Begin, \p End). Returns zero if nothing at all is pending any more.
EXTERN int32_t __tgt_host_wait(uint64_t Begin, uint64_t End, int32_t Kind) {
  uint64_t Pending =
      prepareForHost(between(Begin, End), static_cast<HostAccessKind>(Kind));
  // When the waits have cost as much as the transfers would, stop waiting.
  if (++NumWaits > WaitsPerTransfer + Pending / BytesPerWait)
    Pending = prepareForHost(allMemory(), HostAccessKind::Write);
  return Pending != 0;
}

/// Starts the copies back that a wait for [\p Begin, \p End) would need.
EXTERN void __tgt_host_issue(uint64_t Begin, uint64_t End) {
  CopyCache &Cache = CopyCache::get();
  if (!Cache.isMine())
    return;
  auto Lock = Cache.lock();
  Cache.startWriteBack(between(Begin, End));
}

/// Begins each entry point that leaves something pending.
#define ENTER_CONSTRUCT()                                                      \
  OMPT_IF_BUILT(ReturnAddressSetterRAII RA(__builtin_return_address(0)));      \
  NumWaits = 0

/// As __tgt_target_kernel. If it fails, nothing is pending.
EXTERN int __tgt_target_kernel_deferred(ident_t *Loc, int64_t DeviceId,
                                        int32_t NumTeams, int32_t ThreadLimit,
                                        void *RegionId, KernelArgsTy *Args) {
  ENTER_CONSTRUCT();
  return launch(Loc, DeviceId, NumTeams, ThreadLimit, RegionId, *Args);
}

EXTERN void __tgt_target_kernel_prefetch(int64_t DeviceId, void *RegionId,
                                         int32_t Param, void *Begin,
                                         int64_t Size, map_var_info_t Name) {
  ENTER_CONSTRUCT();
  prefetch(DeviceId, RegionId, Param,
           rangeOf(Begin, std::max<int64_t>(Size, 0)), Name);
}

/// The parameters of __tgt_target_data_begin_mapper and its siblings.
#define DATA_PARAMETERS                                                        \
  ident_t *Loc, int64_t DeviceId, int32_t Count, void **Bases,                 \
      void **Pointers, int64_t *Sizes, int64_t *Types, map_var_info_t *Names,  \
      void **Mappers
#define DATA_ARGUMENTS                                                         \
  Loc, DeviceId, MapList {                                                     \
    Count, Bases, Pointers, Sizes, Types, Names, Mappers                       \
  }

EXTERN void __tgt_target_data_begin_issue(DATA_PARAMETERS) {
  ENTER_CONSTRUCT();
  DataOperations::ofThisThread().issue(DATA_ARGUMENTS, targetDataBegin);
}

/// \p Bounds holds the begin and the end of each of \p NumRanges host ranges.
EXTERN void __tgt_target_data_begin_sealed(DATA_PARAMETERS, int32_t NumRanges,
                                           const uint64_t *Bounds,
                                           int32_t IsEager) {
  ENTER_CONSTRUCT();
  llvm::SmallVector<Range> HostRanges;
  for (int32_t I = 0; I < NumRanges; ++I, Bounds += 2)
    HostRanges.push_back(between(Bounds[0], Bounds[1]));
  beginSealedRegion(DATA_ARGUMENTS, HostRanges, IsEager);
}

EXTERN void __tgt_target_data_end_issue(DATA_PARAMETERS) {
  ENTER_CONSTRUCT();
  endRegion(DATA_ARGUMENTS);
}

EXTERN void __tgt_target_data_update_issue(DATA_PARAMETERS) {
  ENTER_CONSTRUCT();
  DataOperations::ofThisThread().issue(DATA_ARGUMENTS, targetDataUpdate);
}

/// The pair that OpenMPOpt calls under -openmp-hide-memory-transfer-latency.
/// Its handle is too small for a queue, and is not used.
EXTERN void __tgt_target_data_begin_mapper_issue(DATA_PARAMETERS,
                                                 void * /*Handle*/) {
  ENTER_CONSTRUCT();
  DataOperations::ofThisThread().issue(DATA_ARGUMENTS, targetDataBegin);
}

EXTERN void __tgt_target_data_begin_mapper_wait(int64_t /*DeviceId*/,
                                                void * /*Handle*/) {
  DataOperations::ofThisThread().waitForAll();
}
