//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Where deferred transfers meet the rest of libomptarget.
///
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_DEFERRED_HOOKS_H
#define OMPTARGET_DEFERRED_HOOKS_H

#include "device.h"
#include "omptarget.h"

/// From interface.cpp and omptarget.cpp.
bool checkDevice(int64_t &DeviceID, ident_t *Loc);
void handleTargetOutcome(bool Success, ident_t *Loc);
struct TableMap;
TableMap *getTableMap(void *HostPtr);

namespace deferred {

/// The arguments of a data begin, end or update, or those of a launch.
struct MapList {
  int32_t Count;
  void **Bases;
  void **Pointers;
  int64_t *Sizes;
  int64_t *Types;
  map_var_info_t *Names;
  void **Mappers;
};

/// Held over every operation on a mapping table. OpenMP makes the mappings of
/// two threads atomic with respect to each other, so this first writes back
/// whatever another thread has left on a device.
class MappingScope {
public:
  MappingScope();
  MappingScope(const MappingScope &) = delete;
  MappingScope &operator=(const MappingScope &) = delete;
  ~MappingScope();
};

/// Allocates device memory, giving up idle device copies if that is needed.
void *allocate(DeviceTy &Device, int64_t Size, void *HostPtr, int32_t Kind);

/// The queue of the data operation that this thread is issuing. It outlives
/// the operation's call.
class IssueQueue {
public:
  explicit IssueQueue(DeviceTy &Device);
  operator AsyncInfoTy &() { return Queue; }

private:
  AsyncInfoTy &Queue;
};

/// Runs \p Operation on an IssueQueue. Defined in interface.cpp.
void startTargetData(ident_t *Loc, int64_t DeviceId, const MapList &Maps,
                     TargetDataFuncPtrTy Operation);

/// Ends the program as any failed target construct does, unless \p Result is
/// OFFLOAD_SUCCESS.
void checkOutcome(int Result);

/// The device that a construct with \p DeviceId runs on, if it is offloaded.
/// Errors are left for the construct itself to report.
DeviceTy *findDevice(int64_t DeviceId);

} // namespace deferred

#endif // OMPTARGET_DEFERRED_HOOKS_H
