//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs launches and data regions on cached device copies.
///
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_DEFERRED_CONSTRUCTS_H
#define OMPTARGET_DEFERRED_CONSTRUCTS_H

#include "Hooks.h"
#include "RangeSet.h"

namespace deferred {

/// As __tgt_target_kernel, but takes mapped data from the CopyCache where it
/// can, and leaves it there instead of copying it back.
int launch(ident_t *Loc, int64_t DeviceId, int32_t NumTeams,
           int32_t ThreadLimit, void *RegionId, KernelArgsTy &Args);

/// Starts the upload of \p Host, which a launch of \p RegionId is going to map
/// to the device for its parameter \p Param.
void prefetch(int64_t DeviceId, void *RegionId, unsigned Param, Range Host,
              map_var_info_t Name);

/// Begins a data region on cached copies. Until its end, this thread may only
/// launch on the same device, and touch \p HostRanges of what \p Maps names.
/// The types say FROM where those of the end will. Data is copied in when a
/// kernel needs it, or at once if \p IsEager.
void beginSealedRegion(ident_t *Loc, int64_t DeviceId, const MapList &Maps,
                       llvm::ArrayRef<Range> HostRanges, bool IsEager);

/// Issues a data end, which may be that of a sealed region.
void endRegion(ident_t *Loc, int64_t DeviceId, const MapList &Maps);

} // namespace deferred

#endif // OMPTARGET_DEFERRED_CONSTRUCTS_H
