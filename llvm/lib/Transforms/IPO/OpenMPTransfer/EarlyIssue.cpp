//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Starts a transfer above the host work that comes before it in the source,
/// so that the two overlap. A transfer only moves to a point from which it is
/// certain to be reached, so it never moves data that the program would not.
///
//===----------------------------------------------------------------------===//

#include "HostFunction.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/OpenMPTransferOpt.h"

using namespace llvm;
using namespace llvm::omp;
using Flags = OpenMPOffloadMappingFlags;

/// The most instructions that one transfer is moved past.
static constexpr unsigned MaxDistance = 4096;

/// A transfer that is known to be smaller than this is not worth hiding.
static constexpr uint64_t MinBytes = 4096;

static bool isSmall(const SCEV *Size) {
  auto *Known = dyn_cast<SCEVConstant>(Size);
  return Known && Known->getAPInt().ult(MinBytes);
}

namespace {
/// Looks for the earliest point to which something can be moved.
class Hoister {
public:
  /// \p Operands have to be computed at that point.
  Hoister(HostFunction &Host, ArrayRef<const SCEV *> Operands,
          function_ref<bool(Instruction &)> CanPass)
      : Host(Host), Operands(Operands), CanPass(CanPass) {}

  /// Null unless it passes a loop or a call.
  Instruction *findPoint(Instruction &From);

private:
  bool pass(Instruction &I, const Loop *Home);
  bool passBetween(BasicBlock *Above, BasicBlock *Below);

  HostFunction &Host;
  SmallVector<const SCEV *> Operands;
  function_ref<bool(Instruction &)> CanPass;
  unsigned Distance = 0;
  bool PassedWork = false;
};
} // namespace

bool Hoister::pass(Instruction &I, const Loop *Home) {
  if (++Distance > MaxDistance || I.isEHPad() || Host.issues(I) ||
      hasBarrier(Host.accessesOf(I)) || !CanPass(I))
    return false;
  PassedWork |= Host.Loops.getLoopFor(I.getParent()) != Home || isLongCall(I);
  return true;
}

/// Passes all blocks on the way from \p Above to \p Below.
bool Hoister::passBetween(BasicBlock *Above, BasicBlock *Below) {
  const Loop *Home = Host.Loops.getLoopFor(Below);
  SmallSetVector<BasicBlock *, 16> Between(from_range, predecessors(Below));
  for (size_t Next = 0; Next < Between.size(); ++Next) {
    BasicBlock *BB = Between[Next];
    if (BB == Above)
      continue;
    if (BB == Below ||
        !all_of(*BB, [&](Instruction &I) { return pass(I, Home); }))
      return false;
    Between.insert_range(predecessors(BB));
  }
  return true;
}

Instruction *Hoister::findPoint(Instruction &From) {
  const Loop *Home = Host.Loops.getLoopFor(From.getParent());
  auto IsAvailableAt = [&](Instruction &At) {
    return all_of(Operands, [&](const SCEV *S) {
      return Host.Ranges.isAvailableAt(S, At);
    });
  };

  Instruction *Best = nullptr;
  for (Instruction *At = &From;;) {
    Instruction *Previous = At->getPrevNode();
    if (!Previous || isa<PHINode>(Previous)) {
      BasicBlock *BB = At->getParent();
      DomTreeNode *Above = Host.DT.getNode(BB)->getIDom();
      while (Above && Host.Loops.getLoopFor(Above->getBlock()) != Home)
        Above = Above->getIDom();
      if (!Above || !Host.PDT.dominates(BB, Above->getBlock()) ||
          !passBetween(Above->getBlock(), BB))
        return Best;
      // Only a region's fallback is left to pass, which is no work to overlap.
      if (Host.fallbackOf(*Above->getBlock()))
        return Best;
      Previous = Above->getBlock()->getTerminator();
    }
    if (isa<AllocaInst>(Previous) || !pass(*Previous, Home) ||
        !IsAvailableAt(*Previous))
      return Best;
    At = Previous;
    if (std::exchange(PassedWork, false))
      Best = At;
  }
}

/// Whether a transfer of \p Entry can be moved up past \p I.
static bool isIndependent(HostFunction &Host, const MapEntry &Entry,
                          bool WritesHost, Instruction &I) {
  if (I.isLifetimeStartOrEnd())
    return Host.isOffloadArray(I.getOperand(0)) ||
           !Host.mayAlias(I.getOperand(0), Entry.Pointer);
  return none_of(Host.accessesOf(I), [&](const HostAccess &Access) {
    return (WritesHost || Access.Kind != HostAccessKind::Read) &&
           (!Access.Pointer || Host.mayAlias(Access.Pointer, Entry.Pointer));
  });
}

static void remarkOnIssue(HostFunction &Host, const Instruction &At,
                          const std::string &What) {
  if (Host.Remarks)
    Host.Remarks->emit([&] {
      return OptimizationRemark(OpenMPTransferRemarks, "IssuedEarly", &At)
             << "the transfer of " << ore::NV("Data", What)
             << " can start early, and overlap the host work before this";
    });
}

/// Has the runtime upload what \p Launch will need, and cache it.
static void prefetch(HostFunction &Host, CallBase &Launch,
                     ArrayRef<MapEntry> Entries) {
  ScalarEvolution &SE = Host.SE;
  Value *RegionId = Launch.getArgOperand(OffloadCall::RegionIdArg);
  SmallVector<CallInst *> Prefetches;
  unsigned NumParams = 0;
  for (const MapEntry &Entry : Entries) {
    if (!Entry.Type)
      break;
    if (!Entry.hasAny(Flags::OMP_MAP_TARGET_PARAM))
      continue;
    unsigned Param = NumParams++;
    if (!isPlainMap(Entry) || !Entry.hasAny(Flags::OMP_MAP_TO) ||
        !isa<Constant>(RegionId) || isSmall(SE.getSCEV(Entry.Size)))
      continue;

    const SCEV *Operands[] = {
        SE.getSCEV(Launch.getArgOperand(OffloadCall::DeviceArg)),
        SE.getSCEV(Entry.Pointer), SE.getSCEV(Entry.Size)};
    auto CanPass = [&](Instruction &I) {
      return isIndependent(Host, Entry, /*WritesHost=*/false, I);
    };
    Instruction *At = Hoister(Host, Operands, CanPass).findPoint(Launch);
    if (!At)
      continue;

    IRBuilder<> Builder(At);
    Builder.SetCurrentDebugLocation(Launch.getDebugLoc());
    Value *Args[] = {Host.Ranges.expand(Operands[0], *At),
                     RegionId,
                     Builder.getInt32(Param),
                     Host.Ranges.expand(Operands[1], *At),
                     Host.Ranges.expand(Operands[2], *At),
                     isa_and_nonnull<Constant>(Entry.Name)
                         ? Entry.Name
                         : ConstantPointerNull::get(Builder.getPtrTy())};
    Prefetches.push_back(callRuntime(Builder, "__tgt_target_kernel_prefetch",
                                     Builder.getVoidTy(), Args));
    remarkOnIssue(Host, Launch, describe(Entry));
  }
  // Only now, so that they did not stand in each other's way.
  Host.Issuing.insert_range(Prefetches);
}

/// Moves a data begin, end or update up, with offload arrays of its own.
static void hoistDataOperation(HostFunction &Host, CallBase &Call,
                               const OffloadCall &Offload,
                               ArrayRef<MapEntry> Entries) {
  ScalarEvolution &SE = Host.SE;
  auto IsMovable = [](const MapEntry &Entry) {
    return Entry.isFullyKnown() && Entry.Base->getType()->isPointerTy() &&
           Entry.Pointer->getType()->isPointerTy() &&
           !Entry.hasAny(Flags::OMP_MAP_PRESENT | Flags::OMP_MAP_RETURN_PARAM |
                         Flags::OMP_MAP_PTR_AND_OBJ) &&
           // An attachment reads the host's pointer.
           (!Entry.hasAny(Flags::OMP_MAP_ATTACH) ||
            isConstantGlobal(Entry.Base));
  };
  Flags Directions = Offload.Kind == OffloadCall::Begin ? Flags::OMP_MAP_TO
                     : Offload.Kind == OffloadCall::End
                         ? Flags::OMP_MAP_FROM
                         : Flags::OMP_MAP_TO | Flags::OMP_MAP_FROM;
  const auto *Large = find_if(Entries, [&](const MapEntry &Entry) {
    return Entry.hasAny(Directions) && Entry.Size &&
           !isSmall(SE.getSCEV(Entry.Size));
  });
  auto IsConstantArg = [&](unsigned Arg) {
    return isa<Constant>(Call.getArgOperand(Arg));
  };
  if (!isa<CallInst>(Call) || Large == Entries.end() ||
      !all_of(Entries, IsMovable) || !IsConstantArg(0) ||
      !all_of(seq_inclusive<unsigned>(OffloadCall::TypesArg,
                                      OffloadCall::MappersArg),
              IsConstantArg))
    return;

  // The device, then each of the three arrays in turn.
  SmallVector<const SCEV *> Operands = {
      SE.getSCEV(Call.getArgOperand(OffloadCall::DeviceArg))};
  for (auto Field : {&MapEntry::Base, &MapEntry::Pointer, &MapEntry::Size})
    for (const MapEntry &Entry : Entries)
      Operands.push_back(SE.getSCEV(Entry.*Field));
  auto CanPass = [&](Instruction &I) {
    return all_of(Entries, [&](const MapEntry &Entry) {
      return isIndependent(Host, Entry,
                           Entry.hasAny(Directions & Flags::OMP_MAP_FROM), I);
    });
  };
  Instruction *At = Hoister(Host, Operands, CanPass).findPoint(Call);
  if (!At)
    return;

  auto Values = map_to_vector(
      Operands, [&](const SCEV *S) { return Host.Ranges.expand(S, *At); });
  IRBuilder<> Builder(At);
  Call.setArgOperand(OffloadCall::DeviceArg, Values.front());
  for (unsigned Array = 0; Array < 3; ++Array)
    Call.setArgOperand(
        OffloadCall::BasesArg + Array,
        createArray(Builder, ArrayRef(Values).slice(1 + Array * Entries.size(),
                                                    Entries.size())));
  // What held between scopes at the old place may not hold here.
  Call.dropUnknownNonDebugMetadata();
  Call.moveBefore(At->getIterator());
  remarkOnIssue(Host, Call, describe(*Large));
}

void llvm::omp::issueUploadsEarly(HostFunction &Host) {
  for (auto &[Call, Offload] : Host.Offloads) {
    if (!Offload.Entries)
      continue;
    if (Offload.Kind == OffloadCall::Launch)
      prefetch(Host, *Call, *Offload.Entries);
    else
      hoistDataOperation(Host, *Call, Offload, *Offload.Entries);
  }
}

/// If the block of \p W is skipped only when its loop has no iterations, the
/// branch that skips it. Otherwise where it is.
static Instruction *stepOverLoopGuard(HostFunction &Host, const Wait &W) {
  BasicBlock *Guard = W.Before->getParent()->getSinglePredecessor();
  auto *Branch =
      dyn_cast_or_null<BranchInst>(Guard ? Guard->getTerminator() : nullptr);
  if (W.Before == W.Cause || !Branch || !Branch->isConditional() ||
      any_of(*W.Before->getParent(), [&](Instruction &I) {
        return Host.issues(I) || !Host.accessesOf(I).empty();
      }))
    return W.Before;
  auto *Test = dyn_cast<ICmpInst>(Branch->getCondition());
  if (!Test || !isa<Constant>(Test->getOperand(1)))
    return W.Before;
  const SCEV *Count = Host.SE.getSCEV(Test->getOperand(0));
  return SCEVExprContains(W.Range.End,
                          [&](const SCEV *S) { return S == Count; })
             ? Branch
             : W.Before;
}

SmallVector<Wait> llvm::omp::issueDownloadsEarly(HostFunction &Host,
                                                 ArrayRef<Wait> Waits) {
  SmallVector<Wait> Issues;
  for (const Wait &W : Waits) {
    if (W.Kind == HostAccessKind::Discard ||
        isSmall(Host.SE.getMinusSCEV(W.Range.End, W.Range.Begin)))
      continue;
    // What is about to be freed should not be copied first.
    auto CanPass = [&](Instruction &I) {
      return none_of(Host.accessesOf(I), [&](const HostAccess &Access) {
        return Access.Kind == HostAccessKind::Discard &&
               (!W.Pointer || Host.mayAlias(W.Pointer, Access.Pointer));
      });
    };
    Instruction *At = Hoister(Host, {W.Range.Begin, W.Range.End}, CanPass)
                          .findPoint(*stepOverLoopGuard(Host, W));
    if (At)
      Issues.push_back({At, W.Range, HostAccessKind::Read, W.Cause, W.Pointer});
  }
  return Issues;
}
