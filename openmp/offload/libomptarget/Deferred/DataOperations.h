//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Data begins, ends and updates that are issued now and waited for later.
///
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_DEFERRED_DATAOPERATIONS_H
#define OMPTARGET_DEFERRED_DATAOPERATIONS_H

#include "Hooks.h"
#include "RangeSet.h"

#include <list>
#include <optional>

namespace deferred {

/// The operations that one thread has in flight.
class DataOperations {
public:
  static DataOperations &ofThisThread();

  /// Starts \p Function, which is one of targetData{Begin,End,Update}.
  void issue(ident_t *Loc, int64_t DeviceId, const MapList &Maps,
             TargetDataFuncPtrTy Function);

  /// Returns once the host can read, or write, \p R.
  void prepareForHost(Range R, bool Write);
  void waitForAll();

  /// The size of the data in flight.
  uint64_t bytes() const;

private:
  friend class IssueQueue;

  struct Operation {
    bool IsEnd = false;
    llvm::SmallVector<Range> Touched, Written;
    std::optional<AsyncInfoTy> Queue;
  };

  void waitIf(llvm::function_ref<bool(const Operation &)> Predicate);

  std::list<Operation> InFlight;
};

} // namespace deferred

#endif // OMPTARGET_DEFERRED_DATAOPERATIONS_H
