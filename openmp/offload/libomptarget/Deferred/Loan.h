//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Cached copies that are lent to the mapping table for one construct.
///
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_DEFERRED_LOAN_H
#define OMPTARGET_DEFERRED_LOAN_H

#include "CopyCache.h"
#include "MapPlan.h"

namespace deferred {

/// The usual code for the construct finds the lent data present, and so moves
/// none of it. All members but finish need the lock of the CopyCache.
class Loan {
public:
  /// Lends a copy for each section of \p Plan. If the device has no room,
  /// empties the cache and returns null. With \p ExactFit, takes no copy that
  /// is larger than its section, as it could not be evicted for a while.
  static std::unique_ptr<Loan> start(DeviceTy &Device, const MapPlan &Plan,
                                     bool ExactFit);

  /// Starts the copies in without knowing if a kernel will need them.
  void startUploads();

  /// Gets the copies ready for a kernel that makes \p Uses.
  void prepare(llvm::ArrayRef<Use> Uses);

  /// Gets the copies ready for anyone to find in the mapping table.
  void share();

  /// Gives the copies back to the cache.
  void finish(ident_t *Loc);

private:
  struct Item {
    Section S;
    std::unique_ptr<DeviceCopy> Copy;
    HostDataToTargetTy *Entry = nullptr;
    bool IsUsed = false, IsWritten = false;
  };

  explicit Loan(DeviceTy &Device) : Device(Device) {}
  bool findCopies(const MapPlan &Plan, bool ExactFit);
  void withdraw(Item &Lent);
  void unmap(Item &Lent, ident_t *Loc);

  DeviceTy &Device;
  llvm::SmallVector<Item, 8> Items;
  bool IsShared = false;
};

} // namespace deferred

#endif // OMPTARGET_DEFERRED_LOAN_H
