//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Moves device copies between the cache and the mapping table.
///
//===----------------------------------------------------------------------===//

#include "Loan.h"

using namespace deferred;

bool Loan::findCopies(const MapPlan &Plan, bool ExactFit) {
  CopyCache &Cache = CopyCache::get();
  for (Range R : Plan.Uncached)
    Cache.evict(R);
  for (const Section &S : Plan.Sections) {
    auto IsUsable = [&](const DeviceCopy &Copy) {
      return (!ExactFit || Copy.host() == S.Host) &&
             llvm::count_if(Plan.Sections, [&](const Section &Other) {
               return Other.Host.intersects(Copy.host());
             }) == 1;
    };
    Items.push_back({S, Cache.take(Device, S.Host, IsUsable)});
    Cache.evict(S.Host);
  }

  return llvm::all_of(Items, [&](Item &Lent) {
    if (!Lent.Copy)
      Lent.Copy = DeviceCopy::create(Device, Lent.S.Host, Lent.S.Name);
    return Lent.Copy != nullptr;
  });
}

std::unique_ptr<Loan> Loan::start(DeviceTy &Device, const MapPlan &Plan,
                                  bool ExactFit) {
  std::unique_ptr<Loan> New(new Loan(Device));
  if (!New->findCopies(Plan, ExactFit)) {
    for (Item &Lent : New->Items)
      if (Lent.Copy)
        Lent.Copy->startDownload(Lent.Copy->host());
    CopyCache::get().evict(allMemory());
    return nullptr;
  }

  CopyCache::get().Loans.insert(New.get());
  auto Table =
      Device.getMappingInfo().HostDataToTargetMap.getExclusiveAccessor();
  for (auto &[S, Copy, Entry, IsUsed, IsWritten] : New->Items) {
    // A `delete` cannot take a hold away.
    Entry = new HostDataToTargetTy(S.Base, S.Host.start(), S.Host.end(),
                                   Copy->deviceAddress(Copy->host().start()),
                                   Copy->deviceAddress(S.Host.start()),
                                   /*UseHoldRefCount=*/true, S.Name);
    Table->emplace(Entry);
  }
  return New;
}

void Loan::startUploads() {
  for (Item &Lent : Items)
    if (Lent.S.isCopiedIn() && !Lent.IsUsed)
      Lent.Copy->startUpload(Lent.S.Host);
}

void Loan::prepare(llvm::ArrayRef<Use> Uses) {
  llvm::SmallVector<DeviceCopy *, 8> Needed;
  for (auto &[S, Copy, Entry, IsUsed, IsWritten] : Items) {
    auto [Reads, Writes, Overwritten] = S.effectOf(Uses);
    if (!Reads && !Writes)
      continue;
    // The host must not see what a kernel writes to its map(to:) copy, so it
    // needs now what an earlier kernel left there for it.
    if (Writes && !S.isCopiedBack())
      Copy->startDownload(S.Host);
    if (!IsUsed && S.isCopiedIn() && (Reads || Overwritten.empty()))
      Copy->startUpload(S.Host);
    IsUsed = true;
    IsWritten |= Writes;
    Needed.push_back(Copy.get());
  }
  for (DeviceCopy *Copy : Needed)
    Copy->wait();
}

void Loan::share() {
  IsShared = true;
  prepare(Use{allMemory(), {}});
}

void Loan::withdraw(Item &Lent) {
  Device.getMappingInfo().HostDataToTargetMap.getExclusiveAccessor()->erase(
      Lent.Entry);
  if (void *Event = Lent.Entry->getEvent())
    checkOutcome(Device.destroyEvent(Event));
  delete Lent.Entry;
  if (Lent.IsWritten)
    Lent.Copy->noteKernelWrite(Lent.S.Host, Lent.S.isCopiedBack());
  CopyCache::get().put(std::move(Lent.Copy));
}

/// Another thread may have a reference to the entry, so it ends as any other
/// does: the last to leave copies it back and frees it.
void Loan::unmap(Item &Lent, ident_t *Loc) {
  Lent.Copy->startDownload(Lent.Copy->host());
  Lent.Copy->release();
  Lent.Copy.reset();

  const Section &S = Lent.S;
  void *Base = toPointer(S.Base), *Begin = toPointer(S.Host.start());
  auto Size = static_cast<int64_t>(S.Host.size());
  int64_t Type = S.Type | OMP_TGT_MAPTYPE_OMPX_HOLD;
  AsyncInfoTy Queue(Device);
  checkOutcome(targetDataEnd(Loc, Device, 1, &Base, &Begin, &Size, &Type,
                             /*ArgNames=*/nullptr, /*ArgMappers=*/nullptr,
                             Queue));
  checkOutcome(Queue.synchronize());
}

void Loan::finish(ident_t *Loc) {
  CopyCache &Cache = CopyCache::get();
  auto Lock = Cache.lock();
  Cache.Loans.erase(this);
  if (!IsShared) {
    for (Item &Lent : Items)
      withdraw(Lent);
    return;
  }
  MappingScope Scope;
  Lock.unlock();
  for (Item &Lent : Items)
    unmap(Lent, Loc);
}
