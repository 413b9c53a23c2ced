//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Decides which maps of a launch or a data region the cache can serve.
///
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_DEFERRED_MAPPLAN_H
#define OMPTARGET_DEFERRED_MAPPLAN_H

#include "Hooks.h"
#include "KernelSummary.h"

namespace deferred {

/// Whether any of \p R is in the mapping table of \p Device.
bool isMapped(DeviceTy &Device, Range R);

/// Whether \p Maps reaches host memory that its arrays do not spell out.
bool hasHiddenRanges(const MapList &Maps);

/// The host memory that libomptarget may touch for entry \p I.
llvm::SmallVector<Range, 2> footprint(const MapList &Maps, int32_t I);

/// Whether the program shares its memory with the devices, and so copies none.
bool usesSharedMemory();

/// One way in which a kernel gets at mapped data.
struct Use {
  /// If this is empty, it is a pointer that the runtime looks up.
  Range Data;
  KernelSummary::Effect Effect;
};

/// Data that is not mapped yet, and that the construct would allocate, copy in,
/// copy back and free by itself.
struct Section {
  Range Host;
  /// Where the base pointer points, which may be before the data.
  uintptr_t Base;
  /// The map type of the first entry. As it creates the mapping and removes it,
  /// it alone decides what is copied.
  int64_t Type;
  map_var_info_t Name;
  /// The entries whose data lies in Host.
  llvm::SmallVector<int32_t, 2> Entries;

  bool isCopiedIn() const { return Type & OMP_TGT_MAPTYPE_TO; }
  bool isCopiedBack() const { return Type & OMP_TGT_MAPTYPE_FROM; }

  /// Whether a pointer to \p Address may be translated by this mapping.
  bool translates(uintptr_t Address) const {
    return Address >= std::min(Base, Host.start()) && Address < Host.end();
  }

  /// What \p Uses do to it together. It is overwritten wholly or not at all.
  KernelSummary::Effect effectOf(llvm::ArrayRef<Use> Uses) const;
};

class MapPlan {
public:
  static MapPlan forLaunch(DeviceTy &Device, const MapList &Maps,
                           const KernelSummary &Summary);

  /// The host may touch \p HostRanges during the region, and nothing else that
  /// the region maps.
  static MapPlan forRegion(DeviceTy &Device, const MapList &Maps,
                           llvm::ArrayRef<Range> HostRanges);

  llvm::SmallVector<Section, 8> Sections;
  llvm::SmallVector<Use, 16> Uses;
  /// Host memory that is left to libomptarget, or that the kernel may reach.
  llvm::SmallVector<Range, 8> Uncached;
  /// The map types to use once Sections are in the mapping table.
  llvm::SmallVector<int64_t, 16> Types;

private:
  MapPlan(DeviceTy &Device, const MapList &Maps,
          llvm::ArrayRef<Range> HostRanges);

  bool addParameterUses(const KernelSummary &Summary);
  bool addAttachedUses(const KernelSummary *Summary);
  void dropUnusedSections();
  bool translates(const void *Pointer) const;
  bool isOnDevice(const void *Pointer) const;
  KernelSummary::Effect effectThrough(int32_t Attach,
                                      const KernelSummary &Summary) const;

  DeviceTy &Device;
  MapList Maps;
};

} // namespace deferred

#endif // OMPTARGET_DEFERRED_MAPPLAN_H
