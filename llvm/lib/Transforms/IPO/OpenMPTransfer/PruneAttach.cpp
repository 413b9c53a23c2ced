//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// For `map(p[0:n])`, clang adds an entry that attaches the device's copy of
/// `p` to the section, in case `p` itself is mapped. That takes the address of
/// `p`, so it is reloaded after every call and nothing is known of its value.
///
/// If such entries are the only uses of a local's address, the local is never
/// mapped and they do nothing. This pass points them at a dummy instead.
///
//===----------------------------------------------------------------------===//

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/OffloadArrays.h"
#include "llvm/Transforms/IPO/OpenMPTransferOpt.h"

using namespace llvm;
using namespace llvm::omp;

/// The stores that name a local pointer as the one to attach.
static SmallPtrSet<User *, 8> findAttachStores(const OffloadArrayInfo &Info) {
  SmallPtrSet<User *, 8> Attach, Other;
  for (const OffloadCall &Offload : make_second_range(Info.Calls)) {
    if (!Offload.Entries)
      continue;
    for (const MapEntry &Entry : *Offload.Entries) {
      if (!Entry.BaseStore || !isa<AllocaInst>(Entry.Base))
        continue;
      bool IsAttach = Entry.Type == OpenMPOffloadMappingFlags::OMP_MAP_ATTACH;
      (IsAttach ? Attach : Other).insert(Entry.BaseStore);
    }
  }
  Attach.remove_if([&](User *Store) { return Other.contains(Store); });
  return Attach;
}

static bool takesAddress(const Use &U) {
  auto *I = cast<Instruction>(U.getUser());
  if (isa<StoreInst>(I))
    return U.getOperandNo() != StoreInst::getPointerOperandIndex();
  return !isa<LoadInst>(I) && !I->isLifetimeStartOrEnd();
}

PreservedAnalyses OpenMPPruneAttachPass::run(Module &M,
                                             ModuleAnalysisManager &MAM) {
  if (none_of(M, [](Function &F) { return OffloadCall::kindOf(&F); }))
    return PreservedAnalyses::all();

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  GlobalVariable *Dummy = nullptr;
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasOptNone())
      continue;
    SmallPtrSet<User *, 8> Stores =
        findAttachStores(FAM.getResult<OffloadArrayAnalysis>(F));
    for (User *Store : Stores) {
      Value *Local = Store->getOperand(0);
      if (any_of(Local->uses(), [&](const Use &U) {
            return takesAddress(U) && !Stores.contains(U.getUser());
          }))
        continue;
      if (!Dummy)
        Dummy = new GlobalVariable(M, Local->getType(), /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage,
                                   Constant::getNullValue(Local->getType()),
                                   "omp.unmapped_pointer");
      Store->setOperand(0, Dummy);
    }
  }
  return Dummy ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
