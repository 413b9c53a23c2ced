//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the data regions that the runtime can treat as one long launch.
///
/// Inside a data region, the host's variable and the device's are two, and the
/// program may look at both. A region is "sealed" if the host only launches
/// kernels in it, and touches memory whose bounds are known at its begin. For
/// the data outside those bounds, the runtime can then take a cached copy, skip
/// what no kernel needs, and leave the copy back pending.
///
//===----------------------------------------------------------------------===//

#include "HostFunction.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/OpenMPTransferOpt.h"

using namespace llvm;
using namespace llvm::omp;
using Flags = OpenMPOffloadMappingFlags;

static constexpr size_t MaxHostRanges = 32;

namespace {
class Region {
public:
  Region(HostFunction &Host, CallInst &Begin, ArrayRef<MapEntry> Entries)
      : Host(Host), Begin(Begin), Entries(Entries) {}

  bool isSealed();
  /// Replaces the begin.
  void seal();

private:
  bool addEnd(CallBase &End, ArrayRef<MapEntry> Unmapped);
  bool addLaunch(CallBase &Launch, ArrayRef<MapEntry> Mapped);
  bool addHostAccess(const HostAccess &Access, Instruction &I);
  bool addInstruction(Instruction &I);
  bool hasWorkBeforeLaunch() const;

  HostFunction &Host;
  CallInst &Begin;
  ArrayRef<MapEntry> Entries;
  /// Those of the begin, with FROM as the end has it.
  SmallVector<uint64_t> Types;
  SmallSetVector<std::pair<const SCEV *, const SCEV *>, 4> HostRanges;
  bool HasLaunch = false;
};
} // namespace

static bool isAttach(const MapEntry &Entry) {
  return Entry.hasAny(Flags::OMP_MAP_ATTACH);
}

/// Whether the entry may copy, or give a device address to the host, even if
/// its data is present already.
static bool defiesPresence(const MapEntry &Entry) {
  return !Entry.isFullyKnown() ||
         Entry.hasAny(Flags::OMP_MAP_ALWAYS | Flags::OMP_MAP_RETURN_PARAM);
}

bool Region::addEnd(CallBase &End, ArrayRef<MapEntry> Unmapped) {
  if (!Host.DT.dominates(&Begin, &End) || any_of(Unmapped, defiesPresence))
    return false;
  SmallVector<const MapEntry *> Left;
  for (const MapEntry &Entry : Unmapped)
    if (!isAttach(Entry))
      Left.push_back(&Entry);

  SmallVector<uint64_t> Merged;
  SmallVector<const MapEntry *> Matched;
  for (const MapEntry &Entry : Entries) {
    uint64_t &Type = Merged.emplace_back(to_underlying(*Entry.Type));
    if (isAttach(Entry))
      continue;
    const auto *Match = find_if(Left, [&](const MapEntry *Other) {
      return Other->Pointer == Entry.Pointer && Other->Size == Entry.Size;
    });
    if (Match == Left.end() || (*Match)->hasAny(Flags::OMP_MAP_OMPX_HOLD) !=
                                   Entry.hasAny(Flags::OMP_MAP_OMPX_HOLD))
      return false;
    Type &= ~to_underlying(Flags::OMP_MAP_FROM);
    Type |= to_underlying(*(*Match)->Type & Flags::OMP_MAP_FROM);

    // Of entries that overlap, the runtime lets the begin's first decide on the
    // copy back. At the end, it would be the first, or the last to delete.
    for (const MapEntry *Earlier : Matched)
      if ((Earlier > *Match || (*Match)->hasAny(Flags::OMP_MAP_DELETE)) &&
          (Earlier->hasAny(Flags::OMP_MAP_FROM) ||
           (*Match)->hasAny(Flags::OMP_MAP_FROM)) &&
          Host.mayAlias(Earlier->Pointer, Entry.Pointer))
        return false;
    Matched.push_back(*Match);
    Left.erase(Match);
  }
  if (Types.empty())
    Types = Merged;
  return Left.empty() && Types == Merged;
}

bool Region::addLaunch(CallBase &Launch, ArrayRef<MapEntry> Mapped) {
  HasLaunch = true;
  Type *Int64 = Type::getInt64Ty(Launch.getContext());
  return all_of(Mapped, [&](const MapEntry &Entry) {
    if (defiesPresence(Entry))
      return false;
    // The runtime reads these on the host.
    HostAccess Access{Entry.Pointer, Entry.Size, HostAccessKind::Read};
    if (isAttach(Entry))
      Access.Pointer = Entry.Base;
    else if (Entry.hasAny(Flags::OMP_MAP_PTR_AND_OBJ))
      Access = {Entry.Base, ConstantInt::get(Int64, sizeof(uint64_t)),
                HostAccessKind::Read};
    else if (!Entry.hasAny(Flags::OMP_MAP_PRIVATE))
      return true;
    return Access.Pointer->getType()->isPointerTy() &&
           (isConstantGlobal(Access.Pointer) || addHostAccess(Access, Launch));
  });
}

bool Region::addHostAccess(const HostAccess &Access, Instruction &I) {
  if (!Access.Pointer)
    return false;
  if (none_of(Entries, [&](const MapEntry &Entry) {
        return isPlainMap(Entry) &&
               Host.mayAlias(Access.Pointer, Entry.Pointer);
      }))
    return true;

  Loop *Outermost = nullptr;
  for (Loop *L = Host.Loops.getLoopFor(I.getParent());
       L && !L->contains(&Begin); L = L->getParentLoop())
    Outermost = L;
  if (Outermost && !Outermost->getLoopPreheader())
    return false;
  std::optional<Bounds> Range = Outermost ? Host.Ranges.over(Access, *Outermost)
                                          : Host.Ranges.of(Access, I);
  if (!Range || !Host.Ranges.isAvailableAt(*Range, Begin))
    return false;
  HostRanges.insert({Range->Begin, Range->End});
  return HostRanges.size() <= MaxHostRanges;
}

bool Region::addInstruction(Instruction &I) {
  // A prefetch is harmless; a callee may do anything.
  if (Host.issues(I))
    return cast<CallBase>(I).getCalledFunction()->isDeclaration();
  return !isa<ReturnInst>(I) &&
         all_of(Host.accessesOf(I), [&](const HostAccess &Access) {
           return addHostAccess(Access, I);
         });
}

bool Region::isSealed() {
  if (any_of(Entries, defiesPresence) || none_of(Entries, isPlainMap))
    return false;

  // Launches fall back to the host only if the region has no device either.
  Value *Device = Begin.getArgOperand(OffloadCall::DeviceArg);
  bool Sealed = true;
  Host.walkFrom(Begin, [&](Instruction &I) {
    auto It = Host.Offloads.find(dyn_cast<CallBase>(&I));
    if (It == Host.Offloads.end())
      return Sealed = Sealed && addInstruction(I);
    auto &[Call, Offload] = *It;
    Sealed = Sealed && Offload.Entries &&
             Call->getArgOperand(OffloadCall::DeviceArg) == Device &&
             (Offload.Kind == OffloadCall::End
                  ? addEnd(*Call, *Offload.Entries)
                  : Offload.Kind == OffloadCall::Launch &&
                        addLaunch(*Call, *Offload.Entries));
    return Sealed && Offload.Kind == OffloadCall::Launch;
  });
  return Sealed && HasLaunch && !Types.empty();
}

bool Region::hasWorkBeforeLaunch() const {
  bool Found = false;
  Host.walkFrom(Begin, [&](Instruction &I) {
    if (Host.issues(I))
      return !Host.Offloads.contains(cast<CallBase>(&I));
    // A loop that launches is not work to hide behind.
    Loop *L = Host.Loops.getLoopFor(I.getParent());
    Found |= isLongCall(I) ||
             (L && !L->contains(&Begin) &&
              none_of(Host.Issuing, [&](auto *J) { return L->contains(J); }));
    return !Found;
  });
  return Found;
}

void Region::seal() {
  IRBuilder<> Builder(&Begin);
  SmallVector<Value *> Bounds;
  for (auto [First, End] : HostRanges)
    Bounds.append(
        {Host.Ranges.expand(First, Begin), Host.Ranges.expand(End, Begin)});

  Constant *TypeArray = ConstantDataArray::get(Begin.getContext(), Types);
  SmallVector<Value *> Args(Begin.args());
  Args[OffloadCall::TypesArg] = new GlobalVariable(
      *Begin.getModule(), TypeArray->getType(), /*isConstant=*/true,
      GlobalValue::PrivateLinkage, TypeArray, "omp.sealed_types");
  Args.append({Builder.getInt32(HostRanges.size()),
               createArray(Builder, Bounds),
               Builder.getInt32(hasWorkBeforeLaunch())});
  Host.Issuing.insert(callRuntime(Builder, "__tgt_target_data_begin_sealed",
                                  Builder.getVoidTy(), Args));

  for (const MapEntry &Entry : Entries)
    if (Host.Remarks && isPlainMap(Entry))
      Host.Remarks->emit([&] {
        return OptimizationRemark(OpenMPTransferRemarks, "SealedRegion", &Begin)
               << ore::NV("Data", describe(Entry))
               << " stays on the device after this data region, until the host "
                  "needs it";
      });
}

void llvm::omp::sealRegions(HostFunction &Host) {
  SmallVector<Region, 0> Regions;
  SmallPtrSet<CallBase *, 4> Begins;
  for (auto &[Call, Offload] : Host.Offloads) {
    if (Offload.Kind != OffloadCall::Begin || !Offload.Entries ||
        !isa<CallInst>(Call))
      continue;
    Region Candidate(Host, *cast<CallInst>(Call), *Offload.Entries);
    if (Candidate.isSealed()) {
      Regions.push_back(std::move(Candidate));
      Begins.insert(Call);
    }
  }

  for (Region &Sealed : Regions)
    Sealed.seal();
  Host.Offloads.remove_if(
      [&](auto &Pair) { return Begins.contains(Pair.first); });
  for (CallBase *Begin : Begins) {
    Host.Issuing.erase(Begin);
    Begin->eraseFromParent();
  }
}
