//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Sorts the maps of a construct by their actual addresses. Only plain maps of
/// absent data are cached. All others, and any that overlap them, keep
/// libomptarget's usual treatment, and with it their meaning.
///
//===----------------------------------------------------------------------===//

#include "MapPlan.h"

#include "PluginManager.h"

using namespace deferred;
using Effect = KernelSummary::Effect;

/// Whether an entry of this type puts its data in the mapping table.
static bool mapsData(int64_t Type) {
  return !(Type & (OMP_TGT_MAPTYPE_LITERAL | OMP_TGT_MAPTYPE_PRIVATE |
                   OMP_TGT_MAPTYPE_ATTACH));
}

static bool attachesPointer(int64_t Type) {
  return Type & (OMP_TGT_MAPTYPE_ATTACH | OMP_TGT_MAPTYPE_PTR_AND_OBJ);
}

static bool isPlain(int64_t Type) {
  return !(Type & ~(OMP_TGT_MAPTYPE_TO | OMP_TGT_MAPTYPE_FROM |
                    OMP_TGT_MAPTYPE_TARGET_PARAM | OMP_TGT_MAPTYPE_IMPLICIT |
                    OMP_TGT_MAPTYPE_CLOSE));
}

bool deferred::isMapped(DeviceTy &Device, Range R) {
  MappingInfoTy &Info = Device.getMappingInfo();
  auto Table = Info.HostDataToTargetMap.getExclusiveAccessor();
  LookupResult Found = Info.lookupMapping(Table, toPointer(R.start()),
                                          static_cast<int64_t>(R.size()));
  return Found.Flags.IsContained || Found.Flags.ExtendsBefore ||
         Found.Flags.ExtendsAfter;
}

bool deferred::hasHiddenRanges(const MapList &Maps) {
  for (int32_t I = 0; I < Maps.Count; ++I)
    if ((Maps.Mappers && Maps.Mappers[I]) ||
        (Maps.Types[I] & OMP_TGT_MAPTYPE_NON_CONTIG))
      return true;
  return false;
}

llvm::SmallVector<Range, 2> deferred::footprint(const MapList &Maps,
                                                int32_t I) {
  int64_t Type = Maps.Types[I];
  if (Type & OMP_TGT_MAPTYPE_LITERAL)
    return {};
  if (Type & OMP_TGT_MAPTYPE_ATTACH)
    return {rangeOf(Maps.Bases[I], Maps.Sizes[I])};
  llvm::SmallVector<Range, 2> Ranges;
  if (Maps.Sizes[I])
    Ranges.push_back(rangeOf(Maps.Pointers[I], Maps.Sizes[I]));
  if (Type & OMP_TGT_MAPTYPE_PTR_AND_OBJ)
    Ranges.push_back(rangeOf(Maps.Bases[I], sizeof(void *)));
  return Ranges;
}

bool deferred::usesSharedMemory() {
  return PM->getRequirements() &
         (OMP_REQ_UNIFIED_SHARED_MEMORY | OMPX_REQ_AUTO_ZERO_COPY);
}

Effect Section::effectOf(llvm::ArrayRef<Use> Uses) const {
  Effect Sum{false, false, {}};
  for (const auto &[Data, E] : Uses) {
    if (Data.empty() ? !translates(Data.start()) : !Host.intersects(Data))
      continue;
    Sum.Reads |= E.Reads;
    Sum.Writes |= E.Writes;
    if (Host.contains(Data.start()) && E.Overwritten.contains(Host))
      Sum.Overwritten = Host;
  }
  return Sum;
}

MapPlan::MapPlan(DeviceTy &Device, const MapList &Maps,
                 llvm::ArrayRef<Range> HostRanges)
    : Types(Maps.Types, Maps.Types + Maps.Count), Device(Device), Maps(Maps) {
  // The entry for a partly mapped struct looks plain but for its members.
  llvm::SmallVector<bool, 16> HasMembers(Maps.Count);
  for (int64_t Type : Types)
    if (uint64_t Parent = static_cast<uint64_t>(Type) >> 48;
        Parent && Parent <= HasMembers.size())
      HasMembers[Parent - 1] = true;

  llvm::SmallVector<Section, 8> Candidates;
  for (int32_t I = 0; I < Maps.Count; ++I) {
    if (!isPlain(Types[I]) || HasMembers[I] || Maps.Sizes[I] <= 0) {
      Uncached.append(footprint(Maps, I));
      continue;
    }
    Range Host = rangeOf(Maps.Pointers[I], Maps.Sizes[I]);
    auto *Outer = llvm::find_if(
        Candidates, [&](const Section &S) { return S.Host.contains(Host); });
    if (Outer != Candidates.end())
      Outer->Entries.push_back(I);
    else
      Candidates.push_back({Host,
                            reinterpret_cast<uintptr_t>(Maps.Bases[I]),
                            Types[I],
                            Maps.Names ? Maps.Names[I] : nullptr,
                            {I}});
  }

  for (const Section &S : Candidates) {
    auto Overlaps = [&](Range R) { return R.intersects(S.Host); };
    bool Conflicts = llvm::any_of(Uncached, Overlaps) ||
                     llvm::any_of(HostRanges, Overlaps) ||
                     llvm::any_of(Candidates, [&](const Section &Other) {
                       return &Other != &S && Other.Host.intersects(S.Host);
                     });
    if (Conflicts || isMapped(Device, S.Host))
      Uncached.push_back(S.Host);
    else
      Sections.push_back(S);
  }
}

/// Whether \p Pointer is mapped while the kernel runs.
bool MapPlan::isOnDevice(const void *Pointer) const {
  Range Byte = rangeOf(Pointer, 1);
  for (int32_t I = 0; I < Maps.Count; ++I)
    if (mapsData(Maps.Types[I]) &&
        llvm::any_of(footprint(Maps, I),
                     [&](Range R) { return R.contains(Byte); }))
      return true;
  return isMapped(Device, Byte);
}

/// What the kernel does through the pointer that entry \p Attach attaches. That
/// is known if it can find the pointer only in a struct that is its argument.
Effect MapPlan::effectThrough(int32_t Attach,
                              const KernelSummary &Summary) const {
  Range Pointer = rangeOf(Maps.Bases[Attach], 1);
  if (Maps.Types[Attach] != OMP_TGT_MAPTYPE_ATTACH || isMapped(Device, Pointer))
    return {};

  Effect Sum{false, false, {}};
  unsigned Param = 0;
  for (int32_t I = 0; I < Maps.Count; ++I) {
    int64_t Type = Maps.Types[I];
    Range Struct = rangeOf(Maps.Pointers[I], Maps.Sizes[I]);
    bool HoldsPointer = mapsData(Type) && Struct.contains(Pointer);
    auto Base = reinterpret_cast<uintptr_t>(Maps.Bases[I]);
    if (HoldsPointer) {
      Range Reach(std::min<uint64_t>(Base, Struct.start()), Struct.end());
      for (int32_t J = 0; J < Maps.Count; ++J)
        if (attachesPointer(Maps.Types[J]) &&
            Reach.contains(reinterpret_cast<uintptr_t>(Maps.Pointers[J])))
          return {};
    }
    if (!(Type & OMP_TGT_MAPTYPE_TARGET_PARAM))
      continue;
    // Any parameter but a section's may be translated by the struct's mapping.
    bool InSection = llvm::any_of(Sections, [&](const Section &S) {
      return llvm::is_contained(S.Entries, I);
    });
    Effect E = Summary.effectThroughField(Param++, Pointer.start() - Base);
    if (mapsData(Type) && !InSection) {
      Sum.Reads |= E.Reads;
      Sum.Writes |= E.Writes;
    }
  }
  return Sum;
}

/// Returns whether the kernel gets a pointer that is mapped nowhere. Some
/// devices can follow that, to host memory of unknown extent.
bool MapPlan::addParameterUses(const KernelSummary &Summary) {
  llvm::SmallVector<int32_t, 16> Params;
  llvm::SmallVector<void *, 16> Arguments;
  for (int32_t I = 0; I < Maps.Count; ++I) {
    if (Types[I] & OMP_TGT_MAPTYPE_TARGET_PARAM) {
      Params.push_back(I);
      Arguments.push_back(Maps.Bases[I]);
    }
  }

  bool ReachesHost = false;
  for (auto [I, E] : llvm::zip_equal(Params, Summary.effects(Arguments))) {
    if (!mapsData(Types[I]) || (!E.Reads && !E.Writes))
      continue;
    void *Pointer = Maps.Pointers[I];
    Uses.push_back({rangeOf(Pointer, Maps.Sizes[I]), E});
    ReachesHost |= !Maps.Sizes[I] && Pointer && !translates(Pointer) &&
                   !isOnDevice(Pointer);
  }
  return ReachesHost;
}

/// Data is also reached through the pointers that are put in device memory.
/// Returns whether there are any.
bool MapPlan::addAttachedUses(const KernelSummary *Summary) {
  bool Found = false;
  for (int32_t I = 0; I < Maps.Count; ++I) {
    int64_t &Type = Types[I];
    bool IsAttach = Type & OMP_TGT_MAPTYPE_ATTACH;
    if (!attachesPointer(Type) ||
        (IsAttach && !(Type & OMP_TGT_MAPTYPE_PRIVATE) &&
         !isOnDevice(Maps.Bases[I])))
      continue;
    Found = true;
    Effect E = Summary ? effectThrough(I, *Summary) : Effect();
    // Even if it is unused, it has to be there to be attached to.
    E.Reads |= !E.Writes;
    Uses.push_back(
        {rangeOf(Maps.Pointers[I], IsAttach ? 0 : Maps.Sizes[I]), E});
    // Data that is new to the device gets its pointers attached. A section
    // will not look new.
    if (IsAttach && translates(Maps.Pointers[I]))
      Type |= OMP_TGT_MAPTYPE_ALWAYS;
  }
  return Found;
}

bool MapPlan::translates(const void *Pointer) const {
  return llvm::any_of(Sections, [&](const Section &S) {
    return S.translates(reinterpret_cast<uintptr_t>(Pointer));
  });
}

void MapPlan::dropUnusedSections() {
  llvm::erase_if(Sections, [&](const Section &S) {
    if (Effect E = S.effectOf(Uses); E.Reads || E.Writes)
      return false;
    // The kernel gets the host's address, which it can only compare.
    for (int32_t I : S.Entries)
      Types[I] =
          (Types[I] & OMP_TGT_MAPTYPE_TARGET_PARAM) | OMP_TGT_MAPTYPE_LITERAL;
    return true;
  });
}

MapPlan MapPlan::forLaunch(DeviceTy &Device, const MapList &Maps,
                           const KernelSummary &Summary) {
  MapPlan Plan(Device, Maps, /*HostRanges=*/{});
  bool ReachesHost = Plan.addParameterUses(Summary);
  bool AttachesPointers = Plan.addAttachedUses(&Summary);
  if (ReachesHost || (Summary.followsPointers() && !AttachesPointers))
    Plan.Uncached.push_back(allMemory());
  Plan.dropUnusedSections();
  return Plan;
}

MapPlan MapPlan::forRegion(DeviceTy &Device, const MapList &Maps,
                           llvm::ArrayRef<Range> HostRanges) {
  MapPlan Plan(Device, Maps, HostRanges);
  Plan.addAttachedUses(/*Summary=*/nullptr);
  return Plan;
}
