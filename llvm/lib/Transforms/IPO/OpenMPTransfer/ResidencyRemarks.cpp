//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Tells the user which data stays on the device from one target region to the
/// next, and which host access between them brings it back.
///
//===----------------------------------------------------------------------===//

#include "HostFunction.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/IPO/OpenMPTransferOpt.h"

using namespace llvm;
using namespace llvm::omp;

std::string llvm::omp::describe(const MapEntry &Entry) {
  StringRef Name = Entry.sourceName();
  return Name.empty() ? "mapped data" : ("'" + Name + "'").str();
}

/// Whether \p I runs a kernel, by itself or in a callee.
static bool launches(HostFunction &Host, Instruction &I) {
  if (!Host.issues(I))
    return false;
  auto *Call = cast<CallBase>(&I);
  auto It = Host.Offloads.find(Call);
  return It != Host.Offloads.end()
             ? It->second.Kind == OffloadCall::Launch
             : !Call->getCalledFunction()->isDeclaration();
}

/// Whether a launch can come after \p From, with no barrier between them unless
/// \p PastBarriers. A function's callers are taken to launch.
static bool reachesLaunch(HostFunction &Host, Instruction &From,
                          bool PastBarriers) {
  bool Found = false;
  Host.walkFrom(From, [&](Instruction &I) {
    Found |= launches(Host, I) || (Host.IsOpen && isa<ReturnInst>(I));
    return !Found && (PastBarriers || !hasBarrier(Host.accessesOf(I)));
  });
  return Found;
}

static void remarkOnLaunch(HostFunction &Host, CallBase &Call) {
  if (!reachesLaunch(Host, Call, /*PastBarriers=*/false))
    return;
  auto It = Host.Offloads.find(&Call);
  if (It == Host.Offloads.end()) {
    Host.Remarks->emit(
        OptimizationRemark(OpenMPTransferRemarks, "KeptAcrossCall", &Call)
        << "data that this call maps stays on the device until the host needs "
           "it");
    return;
  }

  const auto &Entries = It->second.Entries;
  if (!Entries)
    return;
  if (any_of(*Entries, [](const MapEntry &Entry) {
        return isa_and_nonnull<Function>(Entry.Mapper);
      })) {
    Host.Remarks->emit(
        OptimizationRemarkMissed(OpenMPTransferRemarks, "Mapper", &Call)
        << "nothing stays on the device: this region uses a mapper");
    return;
  }
  for (const MapEntry &Entry : *Entries) {
    using Flags = OpenMPOffloadMappingFlags;
    // The entry for a partly mapped struct has no direction.
    if (!Entry.hasAny(Flags::OMP_MAP_TO | Flags::OMP_MAP_FROM))
      continue;
    if (isPlainMap(Entry))
      Host.Remarks->emit(
          OptimizationRemark(OpenMPTransferRemarks, "Kept", &Call)
          << ore::NV("Data", describe(Entry))
          << " stays on the device until the host needs it");
    else if (Entry.hasAny(Flags::OMP_MAP_ALWAYS))
      Host.Remarks->emit(
          OptimizationRemarkMissed(OpenMPTransferRemarks, "Always", &Call)
          << ore::NV("Data", describe(Entry))
          << " is copied each time: it is mapped 'always'");
  }
}

/// The entry of a launch that maps the object which \p Pointer points into.
static const MapEntry *findEntryFor(HostFunction &Host, const Value *Pointer) {
  for (const OffloadCall &Offload : make_second_range(Host.Offloads))
    if (Offload.Kind == OffloadCall::Launch && Offload.Entries)
      for (const MapEntry &Entry : *Offload.Entries)
        if (isPlainMap(Entry) &&
            getUnderlyingObject(Entry.Pointer) == getUnderlyingObject(Pointer))
          return &Entry;
  return nullptr;
}

static void remarkOnWait(HostFunction &Host, const Wait &W) {
  bool IsRead = W.Kind == HostAccessKind::Read;
  StringRef Noun = IsRead ? "read" : "write";
  auto Missed = [&](StringRef Name) {
    return OptimizationRemarkMissed(OpenMPTransferRemarks, Name, W.Cause);
  };

  auto *Call = dyn_cast<CallBase>(W.Cause);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!W.Pointer && Callee)
    Host.Remarks->emit(Missed("Call") << "all data is copied back here: "
                                      << ore::NV("Callee", Callee) << " may "
                                      << Noun << " it");
  else if (!W.Pointer)
    Host.Remarks->emit(Missed("Barrier")
                       << "all data is copied back here: other code or another "
                          "thread may access it");
  else if (W.Range.End == Host.Ranges.everywhere().End)
    Host.Remarks->emit(Missed("Unbounded")
                       << "all data is copied back for this host " << Noun
                       << ", whose addresses are not known in advance");
  else if (const MapEntry *Entry = findEntryFor(Host, W.Pointer))
    Host.Remarks->emit(Missed("HostAccess")
                       << "this host " << Noun << " brings back the part of "
                       << ore::NV("Data", describe(*Entry))
                       << " that it touches");
  else
    Host.Remarks->emit(
        OptimizationRemarkAnalysis(OpenMPTransferRemarks, "MayOverlap", W.Cause)
        << "this host " << Noun
        << " is tested at run time for overlap with mapped data");
}

void llvm::omp::emitResidencyRemarks(HostFunction &Host, ArrayRef<Wait> Waits) {
  if (!Host.Remarks || !Host.Remarks->allowExtraAnalysis(OpenMPTransferRemarks))
    return;
  SmallVector<Instruction *> Launches;
  for (Instruction &I : instructions(Host.F)) {
    if (launches(Host, I)) {
      Launches.push_back(&I);
      remarkOnLaunch(Host, cast<CallBase>(I));
    }
  }
  for (const Wait &W : Waits) {
    auto IsBefore = [&](Instruction *Launch) {
      return isPotentiallyReachable(Launch, W.Cause, nullptr, &Host.DT);
    };
    if (W.Kind != HostAccessKind::Discard &&
        (Host.IsOpen || any_of(Launches, IsBefore)) &&
        reachesLaunch(Host, *W.Cause, /*PastBarriers=*/true))
      remarkOnWait(Host, W);
  }
}
