//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Orders the data operations in flight by the host memory that they touch.
///
//===----------------------------------------------------------------------===//

#include "DataOperations.h"
#include "CopyCache.h"
#include "MapPlan.h"

using namespace deferred;

static bool intersects(llvm::ArrayRef<Range> Ranges, Range R) {
  return llvm::any_of(Ranges, [&](Range Own) { return Own.intersects(R); });
}

/// After a copy back, libomptarget restores the attached pointers of the whole
/// mapping, which may be more than \p R.
static bool hasAttachedPointers(DeviceTy &Device, Range R) {
  TargetPointerResultTy Found = Device.getMappingInfo().getTgtPtrBegin(
      toPointer(R.start()), static_cast<int64_t>(R.size()),
      /*UpdateRefCount=*/false, /*UseHoldRefCount=*/false);
  return Found.isPresent() &&
         Found.getEntry()->foreachShadowPointerInfo(
             [](ShadowPtrInfoTy &) { return OFFLOAD_FAIL; }) == OFFLOAD_FAIL;
}

DataOperations &DataOperations::ofThisThread() {
  // It owns no memory while it is empty, as it is when its thread ends. With no
  // destructor, it still works in those of globals.
  union Storage {
    DataOperations Operations;
    Storage() : Operations() {}
    ~Storage() {}
  };
  static thread_local Storage Local;
  return Local.Operations;
}

IssueQueue::IssueQueue(DeviceTy &Device)
    : Queue(DataOperations::ofThisThread().InFlight.back().Queue.emplace(
          Device, AsyncInfoTy::SyncTy::NON_BLOCKING)) {}

void DataOperations::issue(ident_t *Loc, int64_t DeviceId, const MapList &Maps,
                           TargetDataFuncPtrTy Function) {
  DeviceTy *Device = findDevice(DeviceId);
  bool IsEnd = Function == targetDataEnd;
  bool MustFinish = hasHiddenRanges(Maps);
  llvm::SmallVector<Range> Touched, Written;
  if (MustFinish)
    Touched.push_back(allMemory());
  for (int32_t I = 0; I < Maps.Count; ++I) {
    llvm::SmallVector<Range, 2> Ranges = footprint(Maps, I);
    Touched.append(Ranges);
    if (Function != targetDataBegin && (Maps.Types[I] & OMP_TGT_MAPTYPE_FROM))
      Written.append(Ranges);
    // Attaching reads the mapping of the data pointed to.
    if (Maps.Types[I] & OMP_TGT_MAPTYPE_ATTACH)
      Touched.push_back(rangeOf(Maps.Pointers[I], 1));
  }

  // An end frees whole mappings, of which the other operation may use any part.
  waitIf([&](const Operation &Earlier) {
    return IsEnd || Earlier.IsEnd || llvm::any_of(Touched, [&](Range R) {
             return intersects(Earlier.Touched, R);
           });
  });
  {
    CopyCache &Cache = CopyCache::get();
    auto Lock = Cache.lock();
    for (Range R : Touched)
      Cache.evict(R);
  }
  MustFinish = MustFinish || !Device || llvm::any_of(Written, [&](Range R) {
                 return hasAttachedPointers(*Device, R);
               });

  Operation &New = InFlight.emplace_back();
  New.IsEnd = IsEnd;
  New.Touched = std::move(Touched);
  New.Written = std::move(Written);
  startTargetData(Loc, DeviceId, Maps, Function);
  waitIf([&](const Operation &Op) {
    return &Op == &New && (MustFinish || !Op.Queue || Op.Queue->isDone());
  });
}

void DataOperations::waitIf(
    llvm::function_ref<bool(const Operation &)> Predicate) {
  InFlight.remove_if([&](Operation &Op) {
    if (!Predicate(Op))
      return false;
    if (Op.Queue) {
      MappingScope Scope;
      Op.Queue->SyncType = AsyncInfoTy::SyncTy::BLOCKING;
      checkOutcome(Op.Queue->synchronize());
    }
    return true;
  });
}

void DataOperations::prepareForHost(Range R, bool Write) {
  waitIf([&](const Operation &Op) {
    return intersects(Write ? Op.Touched : Op.Written, R);
  });
}

void DataOperations::waitForAll() {
  waitIf([](const Operation &) { return true; });
}

uint64_t DataOperations::bytes() const {
  uint64_t Bytes = 0;
  for (const Operation &Op : InFlight)
    for (Range R : Op.Touched)
      Bytes += R.size();
  return Bytes;
}
