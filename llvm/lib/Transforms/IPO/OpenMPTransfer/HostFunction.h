//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the steps of openmp-defer-transfers share about one function.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_HOSTFUNCTION_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_HOSTFUNCTION_H

#include "AccessBounds.h"
#include "HostAccesses.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Transforms/IPO/OffloadArrays.h"

namespace llvm::omp {

/// A call of __tgt_host_wait, or of __tgt_host_issue, to be made.
struct Wait {
  Instruction *Before;
  Bounds Range;
  HostAccessKind Kind;
  /// The access that it is for, which may be in a loop after it.
  Instruction *Cause;
  Value *Pointer;
};

class HostFunction {
public:
  /// The functions of \p Open, of which \p F may be one, are entered and left
  /// with transfers pending.
  HostFunction(Function &F, const SmallPtrSetImpl<Function *> &Open,
               HostAccessFinder &Finder, FunctionAnalysisManager &FAM);

  /// Whether \p I may leave a transfer pending.
  bool issues(const Instruction &I) const { return Issuing.contains(&I); }

  /// Those accesses of \p I that could touch mapped memory.
  ArrayRef<HostAccess> accessesOf(const Instruction &I) const;

  /// Whether \p A and \p B may point into one object, in any two iterations.
  bool mayAlias(const Value *A, const Value *B);

  bool isOffloadArray(const Value *V) const {
    return OffloadArrays.contains(V);
  }

  /// The successor of \p BB that runs a target region on the host because its
  /// launch failed, if there is one.
  BasicBlock *fallbackOf(BasicBlock &BB) const;

  /// Visits the instructions that can follow \p From, without going on past one
  /// for which \p Visit returns false, or into a fallback.
  void walkFrom(Instruction &From,
                function_ref<bool(Instruction &)> Visit) const;

  Function &F;
  const bool IsOpen;
  /// Null if another copy of the function speaks for it.
  OptimizationRemarkEmitter *Remarks;
  LoopInfo &Loops;
  DominatorTree &DT;
  PostDominatorTree &PDT;
  ScalarEvolution &SE;
  BoundsBuilder Ranges;
  /// The calls of libomptarget that are to be deferred.
  MapVector<CallBase *, OffloadCall> Offloads;
  SmallPtrSet<const Instruction *, 16> Issuing;

private:
  void findMappedPointers(const OffloadCall &Offload);
  bool mayBeMapped(const Value *Pointer);
  HostAccessList accessesOfReturn();
  void checkLifetimeEnds();

  BatchAAResults AA;
  SmallPtrSet<const Value *, 16> OffloadArrays;
  /// Every pointer with a transfer that can be pending here, if all are known.
  std::optional<SmallSetVector<const Value *, 8>> Mapped;
  DenseMap<const Value *, bool> ObjectMayBeMapped;
  DenseMap<const Instruction *, HostAccessList> Accesses;
};

/// Moves transfers to the device up, above host work that they can overlap.
void issueUploadsEarly(HostFunction &Host);

/// Lets the runtime cache the data of the regions that are fit for it.
void sealRegions(HostFunction &Host);

/// The waits that keep the host from seeing a pending transfer.
SmallVector<Wait> placeWaits(HostFunction &Host);

/// Where to start the copies back that \p Waits will need.
SmallVector<Wait> issueDownloadsEarly(HostFunction &Host, ArrayRef<Wait> Waits);

void emitResidencyRemarks(HostFunction &Host, ArrayRef<Wait> Waits);

CallInst *callRuntime(IRBuilderBase &Builder, StringRef Name, Type *Result,
                      ArrayRef<Value *> Args);

/// Stores \p Elements, which are of one type, in a new local array.
Value *createArray(IRBuilderBase &Builder, ArrayRef<Value *> Elements);

/// Whether \p I is a call that may take long enough to hide a transfer behind.
bool isLongCall(const Instruction &I);

inline bool isConstantGlobal(const Value *V) {
  auto *Global = dyn_cast<GlobalVariable>(V);
  return Global && Global->isConstant();
}

/// The list item of \p Entry in quotes, for a remark.
std::string describe(const MapEntry &Entry);

/// Whether \p Entry maps data, and says nothing more than which way it goes.
bool isPlainMap(const MapEntry &Entry);

} // namespace llvm::omp

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_HOSTFUNCTION_H
