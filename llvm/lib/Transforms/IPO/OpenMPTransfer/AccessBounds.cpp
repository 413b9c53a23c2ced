//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Affine subscripts give exact bounds. For others, the whole object stands in,
/// if its allocation is in sight.
///
//===----------------------------------------------------------------------===//

#include "AccessBounds.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace llvm::omp;

/// No loop walks over more memory than this. One that leaves early can seem to,
/// and then overflow.
static constexpr uint64_t MaxWalkBytes = uint64_t(1) << 48;

/// A wait grows by up to this many bytes to cover another access.
static constexpr int64_t MaxMergeDistance = 64;

BoundsBuilder::BoundsBuilder(Function &F, FunctionAnalysisManager &FAM)
    : SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
      DT(FAM.getResult<DominatorTreeAnalysis>(F)),
      Int64(Type::getInt64Ty(F.getContext())),
      Expander(SE, "omp.bound", /*PreserveLCSSA=*/false),
      Objects(F.getDataLayout(), &FAM.getResult<TargetLibraryAnalysis>(F),
              F.getContext()) {}

Bounds BoundsBuilder::everywhere() const {
  return {SE.getZero(Int64), SE.getMinusOne(Int64)};
}

bool BoundsBuilder::isAvailableAt(const SCEV *S, const Instruction &At) const {
  return !isa<SCEVCouldNotCompute>(S) && Expander.isSafeToExpand(S) &&
         !SCEVExprContains(S, [&](const SCEV *Part) {
           if (auto *Walk = dyn_cast<SCEVAddRecExpr>(Part))
             return !Walk->getLoop()->contains(&At);
           auto *Unknown = dyn_cast<SCEVUnknown>(Part);
           return Unknown && !DT.dominates(Unknown->getValue(), &At);
         });
}

Value *BoundsBuilder::expand(const SCEV *S, Instruction &At) {
  Value *V = Expander.expandCodeFor(S, S->getType(), &At);
  // The access that would have made a poison address undefined may not run.
  if (isGuaranteedNotToBePoison(V))
    return V;
  return new FreezeInst(V, "", At.getIterator());
}

std::optional<Bounds> BoundsBuilder::ofObject(Value *Pointer, Instruction &At) {
  auto *Base = dyn_cast<SCEVUnknown>(SE.getPointerBase(SE.getSCEV(Pointer)));
  if (!Base || !isAvailableAt(Base, At))
    return std::nullopt;
  SizeOffsetValue Object = Objects.compute(Base->getValue());
  if (!Object.bothKnown())
    return std::nullopt;
  auto AsSCEV = [&](Value *V) {
    const SCEV *S = SE.getSCEV(V);
    return isAvailableAt(S, At) ? S : SE.getUnknown(V);
  };
  const SCEV *Begin =
      SE.getMinusSCEV(SE.getPtrToIntExpr(Base, Int64), AsSCEV(Object.Offset));
  Bounds Result{Begin, SE.getAddExpr(Begin, AsSCEV(Object.Size))};
  return isAvailableAt(Result, At) ? std::optional(Result) : std::nullopt;
}

/// Addresses in other address spaces cannot be compared with mapped ones.
static bool hasAddress(const HostAccess &Access) {
  return Access.Pointer &&
         Access.Pointer->getType()->getPointerAddressSpace() == 0;
}

std::optional<Bounds> BoundsBuilder::of(const HostAccess &Access,
                                        Instruction &At) {
  if (!hasAddress(Access))
    return std::nullopt;
  if (!Access.Size)
    return ofObject(Access.Pointer, At);

  auto AsSCEV = [&](Value *V) {
    const SCEV *S = SE.getSCEV(V);
    return isAvailableAt(S, At) && !SE.containsAddRecurrence(S)
               ? S
               : SE.getUnknown(V);
  };
  const SCEV *Begin = SE.getPtrToIntExpr(AsSCEV(Access.Pointer), Int64);
  return Bounds{Begin, SE.getAddExpr(Begin, SE.getTruncateOrZeroExtend(
                                                AsSCEV(Access.Size), Int64))};
}

std::optional<Bounds> BoundsBuilder::extremes(const SCEV *S, Loop &L) {
  if (isa<SCEVCouldNotCompute>(S))
    return std::nullopt;
  if (SE.isLoopInvariant(S, &L))
    return Bounds{S, S};
  auto *Walk = dyn_cast<SCEVAddRecExpr>(S);
  if (!Walk || !Walk->isAffine())
    return std::nullopt;
  const SCEV *Step = Walk->getStepRecurrence(SE);
  const SCEV *Count = SE.getSymbolicMaxBackedgeTakenCount(Walk->getLoop());
  std::optional<Bounds> Start = extremes(Walk->getStart(), L);
  if (!Start || isa<SCEVCouldNotCompute>(Count) ||
      SE.getTypeSizeInBits(Count->getType()) > 64 ||
      !SE.isLoopInvariant(Count, &L) || !SE.isLoopInvariant(Step, &L))
    return std::nullopt;

  const SCEV *Zero = SE.getZero(Int64);
  const SCEV *MaxCount = SE.getUDivExpr(
      SE.getConstant(Int64, MaxWalkBytes),
      SE.getUMaxExpr(SE.getAbsExpr(Step, /*IsNSW=*/false), SE.getOne(Int64)));
  Count = SE.getUMinExpr(SE.getNoopOrZeroExtend(Count, Int64), MaxCount);
  return Bounds{
      SE.getAddExpr(Start->Begin,
                    SE.getMulExpr(SE.getSMinExpr(Step, Zero), Count)),
      SE.getAddExpr(Start->End,
                    SE.getMulExpr(SE.getSMaxExpr(Step, Zero), Count))};
}

std::optional<Bounds> BoundsBuilder::over(const HostAccess &Access, Loop &L) {
  if (!hasAddress(Access))
    return std::nullopt;
  Instruction &At = *L.getLoopPreheader()->getTerminator();
  if (Access.Size && L.isLoopInvariant(Access.Size)) {
    const SCEV *Address = SE.getPtrToIntExpr(SE.getSCEV(Access.Pointer), Int64);
    if (std::optional<Bounds> Result = extremes(Address, L)) {
      Result->End = SE.getAddExpr(
          Result->End,
          SE.getTruncateOrZeroExtend(SE.getSCEV(Access.Size), Int64));
      if (isAvailableAt(*Result, At))
        return Result;
    }
  }
  return ofObject(Access.Pointer, At);
}

std::optional<Bounds> BoundsBuilder::merge(Bounds A, Bounds B) {
  auto Distance = [&](const SCEV *From,
                      const SCEV *To) -> std::optional<int64_t> {
    std::optional<APInt> Difference = SE.computeConstantDifference(To, From);
    return Difference ? Difference->trySExtValue() : std::nullopt;
  };
  std::optional<int64_t> Begins = Distance(A.Begin, B.Begin);
  std::optional<int64_t> Ends = Distance(A.End, B.End);
  if (!Begins || !Ends || *Begins < -MaxMergeDistance ||
      *Ends > MaxMergeDistance)
    return std::nullopt;
  return Bounds{*Begins < 0 ? B.Begin : A.Begin, *Ends > 0 ? B.End : A.End};
}
