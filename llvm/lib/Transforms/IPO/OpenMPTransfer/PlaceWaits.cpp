//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Puts a wait before each access that a pending transfer can reach. A loop
/// that issues nothing gets its waits in its preheader, and so stays as fast,
/// and as easy to vectorise, as it was.
///
//===----------------------------------------------------------------------===//

#include "HostFunction.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace llvm::omp;

/// With more waits than this in a row, it is cheaper to wait for everything.
static constexpr unsigned MaxWaitsInARow = 64;

/// Whether a transfer may be pending after \p I.
static bool isPendingAfter(HostFunction &Host, Instruction &I, bool Before) {
  return Host.issues(I) || (Before && !hasBarrier(Host.accessesOf(I)));
}

/// The blocks that may be entered with a transfer pending.
static SmallPtrSet<BasicBlock *, 32> findPendingBlocks(HostFunction &Host) {
  SmallPtrSet<BasicBlock *, 32> Pending;
  if (Host.IsOpen)
    Pending.insert(&Host.F.getEntryBlock());
  SmallVector<BasicBlock *> Worklist(make_pointer_range(Host.F));
  while (!Worklist.empty()) {
    BasicBlock *BB = Worklist.pop_back_val();
    bool IsPending = Pending.contains(BB);
    for (Instruction &I : *BB)
      IsPending = isPendingAfter(Host, I, IsPending);
    if (!IsPending)
      continue;
    BasicBlock *Fallback = Host.fallbackOf(*BB);
    for (BasicBlock *Next : successors(BB))
      if (Next != Fallback && Pending.insert(Next).second)
        Worklist.push_back(Next);
  }
  return Pending;
}

namespace {
class WaitPlacer {
public:
  explicit WaitPlacer(HostFunction &Host);
  SmallVector<Wait> run();

private:
  Loop *outermostQuietLoop(BasicBlock *BB) const;
  Wait waitFor(const HostAccess &Access, Instruction &I);
  void add(Wait New, SmallVectorImpl<size_t> &Row);

  HostFunction &Host;
  SmallPtrSet<Loop *, 8> IssuingLoops;
  SmallVector<Wait> Waits;
};
} // namespace

WaitPlacer::WaitPlacer(HostFunction &Host) : Host(Host) {
  for (const Instruction *I : Host.Issuing)
    for (Loop *L = Host.Loops.getLoopFor(I->getParent()); L;
         L = L->getParentLoop())
      IssuingLoops.insert(L);
}

Loop *WaitPlacer::outermostQuietLoop(BasicBlock *BB) const {
  Loop *Outermost = nullptr;
  for (Loop *L = Host.Loops.getLoopFor(BB); L && !IssuingLoops.contains(L);
       L = L->getParentLoop())
    if (L->getLoopPreheader())
      Outermost = L;
  return Outermost;
}

Wait WaitPlacer::waitFor(const HostAccess &Access, Instruction &I) {
  // A barrier may be on a path that is never taken. A discard cannot be early.
  bool StaysPut = Access.isBarrier() || Access.Kind == HostAccessKind::Discard;
  Loop *L = StaysPut ? nullptr : outermostQuietLoop(I.getParent());
  std::optional<Bounds> Range =
      L ? Host.Ranges.over(Access, *L) : Host.Ranges.of(Access, I);
  Wait Result{L ? L->getLoopPreheader()->getTerminator() : &I,
              Range.value_or(Host.Ranges.everywhere()), Access.Kind, &I,
              Access.Pointer};
  if (!Range && Access.Kind == HostAccessKind::Discard)
    Result.Kind = HostAccessKind::Write;
  return Result;
}

/// Adds \p New, or widens one of \p Row, the waits that come before it with
/// nothing issued since.
void WaitPlacer::add(Wait New, SmallVectorImpl<size_t> &Row) {
  Bounds Everywhere = Host.Ranges.everywhere();
  if (Row.size() >= MaxWaitsInARow) {
    New.Range = Everywhere;
    New.Kind = HostAccessKind::Write;
  }
  for (size_t Index : Row) {
    Wait &Old = Waits[Index];
    if (Old.Range.End == Everywhere.End &&
        (Old.Kind == HostAccessKind::Write || Old.Kind == New.Kind))
      return;
    if (Old.Kind != New.Kind || New.Kind == HostAccessKind::Discard)
      continue;
    if (auto Merged = Host.Ranges.merge(Old.Range, New.Range)) {
      Old.Range = *Merged;
      return;
    }
  }
  Row.push_back(Waits.size());
  Waits.push_back(New);
}

SmallVector<Wait> WaitPlacer::run() {
  SmallPtrSet<BasicBlock *, 32> PendingBlocks = findPendingBlocks(Host);
  DenseMap<Instruction *, SmallVector<size_t>> PreheaderRows;
  for (BasicBlock &BB : Host.F) {
    bool IsPending = PendingBlocks.contains(&BB);
    SmallVector<size_t> Row;
    // Finding bounds may add instructions, which access nothing.
    for (Instruction *I : to_vector(make_pointer_range(BB))) {
      if (Host.issues(*I))
        Row.clear();
      for (const HostAccess &Access :
           IsPending ? Host.accessesOf(*I) : ArrayRef<HostAccess>()) {
        Wait New = waitFor(Access, *I);
        add(New, New.Before == I ? Row : PreheaderRows[New.Before]);
      }
      IsPending = isPendingAfter(Host, *I, IsPending);
    }
  }
  return std::move(Waits);
}

SmallVector<Wait> llvm::omp::placeWaits(HostFunction &Host) {
  return WaitPlacer(Host).run();
}
