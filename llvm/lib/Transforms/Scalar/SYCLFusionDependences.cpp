//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Decides whether fusing two loops keeps their memory dependences.
///
/// Fusion runs iteration i of the second loop before iterations i+1, i+2, ...
/// of the first. It is legal if no such pair touches one byte, with a write
/// among them. Each access is summarized as the range of bytes that it covers
/// in one iteration, inner loops included. Two ranges that advance in step are
/// safe if the first loop's next one starts beyond the second loop's present
/// one. Failing that, all that the two ever touch must be disjoint, which for
/// unrelated pointers is left to a test at run time.
///
//===----------------------------------------------------------------------===//

#include "SYCLFusionDependences.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/SYCL/FPGAAttributes.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::sycl;

namespace {

struct Access {
  const Instruction *Inst;
  MemoryLocation Location;
  bool Writes;
};

/// Computes the ranges of accesses, knowing that the loops around them run.
class RangeBuilder {
public:
  explicit RangeBuilder(ScalarEvolution &SE) : SE(SE) {}

  std::optional<AddressRange> getIterationRange(const Access &A, const Loop &L);
  std::optional<AddressRange> widen(AddressRange Range, const Access &A,
                                    const Loop &L);
  bool isNonNegative(const SCEV *S) const;

private:
  const SCEV *getLastIteration(const Access &A, const Loop &L);
  const SCEV *getExtreme(const SCEV *S, const Loop &L, const SCEV *Last,
                         bool Highest) const;

  ScalarEvolution &SE;
  /// Trip counts of loops that are known to run.
  SmallVector<const SCEV *> Positive;
};

} // namespace

static bool isAnnotation(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && !Call->isLifetimeStartOrEnd() &&
         (Call->isAssumeLikeIntrinsic() ||
          Call->getIntrinsicID() == Intrinsic::annotation);
}

bool sycl::isReorderable(const Instruction &I) {
  if (I.isVolatile() || I.isAtomic())
    return false;
  const auto *Call = dyn_cast<CallBase>(&I);
  return !Call || isAnnotation(I) || isa<MemIntrinsic, LifetimeIntrinsic>(I) ||
         (Call->doesNotAccessMemory() && Call->willReturn() &&
          !Call->isConvergent());
}

/// Appends the accesses of \p I, which must be reorderable.
static void addAccesses(const Instruction &I, SmallVectorImpl<Access> &Out) {
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    Out.push_back({&I, MemoryLocation::getForSource(Copy), false});
  if (const auto *Fill = dyn_cast<MemIntrinsic>(&I))
    Out.push_back({&I, MemoryLocation::getForDest(Fill), true});
  else if (I.isLifetimeStartOrEnd())
    Out.push_back({&I, MemoryLocation::getAfter(I.getOperand(0)), true});
  else if (isa<LoadInst, StoreInst>(I))
    Out.push_back({&I, MemoryLocation::get(&I), isa<StoreInst>(I)});
}

static SmallVector<Access> getAccesses(const Loop &L) {
  SmallVector<Access> Accesses;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      addAccesses(I, Accesses);
  return Accesses;
}

/// If \p Pointer comes from a kernel's function object under the promise of
/// kernel_args_restrict, returns its offset there.
static std::optional<int64_t> getRestrictedSlot(const Value *Pointer) {
  const auto *Load = dyn_cast<LoadInst>(getUnderlyingObject(Pointer));
  if (!Load || !Load->getFunction()->hasMetadata(fpga::RestrictMD))
    return std::nullopt;
  int64_t Offset = 0;
  const auto *Object = dyn_cast<Argument>(GetPointerBaseWithConstantOffset(
      Load->getPointerOperand(), Offset, Load->getDataLayout()));
  if (!Object || Object->getArgNo() != 0 || !Object->hasByValAttr())
    return std::nullopt;
  return Offset;
}

static bool mayConflict(const Access &A, const Access &B, AAResults &AA) {
  if (!A.Writes && !B.Writes)
    return false;
  std::optional<int64_t> SlotA = getRestrictedSlot(A.Location.Ptr);
  std::optional<int64_t> SlotB = getRestrictedSlot(B.Location.Ptr);
  if (SlotA && SlotB && SlotA != SlotB)
    return false;
  // The question spans iterations, and scopes may hold for only one.
  auto Anywhere = [](const MemoryLocation &Location) {
    AAMDNodes Tags;
    Tags.TBAA = Location.AATags.TBAA;
    return MemoryLocation::getBeforeOrAfter(Location.Ptr, Tags);
  };
  BatchAAResults CrossIteration(AA);
  CrossIteration.enableCrossIterationMode();
  return !CrossIteration.isNoAlias(Anywhere(A.Location), Anywhere(B.Location));
}

bool sycl::mayConflict(const Instruction &I, ArrayRef<Instruction *> Others,
                       AAResults &AA) {
  SmallVector<Access> Own;
  SmallVector<Access> Theirs;
  addAccesses(I, Own);
  for (const Instruction *Other : Others)
    addAccesses(*Other, Theirs);
  return any_of(Own, [&](const Access &A) {
    return any_of(Theirs,
                  [&](const Access &B) { return ::mayConflict(A, B, AA); });
  });
}

/// Sign-extends the subscript \p V to \p Ty, term by term. Overflow would make
/// the access undefined, which ScalarEvolution cannot assume of \p V alone.
static const SCEV *getSubscript(Value *V, Type *Ty, ScalarEvolution &SE) {
  if (auto *Extension = dyn_cast<SExtInst>(V))
    return getSubscript(Extension->getOperand(0), Ty, SE);
  auto *Op = dyn_cast<OverflowingBinaryOperator>(V);
  if (!Op || !Op->hasNoSignedWrap() ||
      !is_contained<unsigned>(
          {Instruction::Add, Instruction::Sub, Instruction::Mul},
          Op->getOpcode()))
    return SE.getTruncateOrSignExtend(SE.getSCEV(V), Ty);
  const SCEV *Left = getSubscript(Op->getOperand(0), Ty, SE);
  const SCEV *Right = getSubscript(Op->getOperand(1), Ty, SE);
  if (Op->getOpcode() == Instruction::Mul)
    return SE.getMulExpr(Left, Right);
  return Op->getOpcode() == Instruction::Add ? SE.getAddExpr(Left, Right)
                                             : SE.getMinusSCEV(Left, Right);
}

static const SCEV *getAddress(Value *Pointer, ScalarEvolution &SE) {
  auto *GEP = dyn_cast<GetElementPtrInst>(Pointer);
  Type *Ty = SE.getEffectiveSCEVType(Pointer->getType());
  SmallMapVector<Value *, APInt, 4> Strides;
  APInt Offset(Ty->getIntegerBitWidth(), 0);
  if (!GEP || !GEP->collectOffset(GEP->getDataLayout(), Offset.getBitWidth(),
                                  Strides, Offset))
    return SE.getSCEV(Pointer);
  const SCEV *Address = SE.getAddExpr(getAddress(GEP->getPointerOperand(), SE),
                                      SE.getConstant(Offset));
  for (const auto &[Subscript, Stride] : Strides)
    Address =
        SE.getAddExpr(Address, SE.getMulExpr(getSubscript(Subscript, Ty, SE),
                                             SE.getConstant(Stride)));
  return Address;
}

/// Extends the trip count of \p L, which is known to run, to \p Ty. That of
/// `for (i = 0; i < N; ++i)` becomes sext(N), which is how subscripts have N.
static const SCEV *assumePositive(const SCEV *Count, const Loop &L, Type *Ty,
                                  ScalarEvolution &SE) {
  if (SE.isLoopEntryGuardedByCond(&L, ICmpInst::ICMP_SGT, Count,
                                  SE.getZero(Count->getType())))
    return SE.getNoopOrSignExtend(Count, Ty);
  if (const auto *Extended = dyn_cast<SCEVZeroExtendExpr>(Count))
    Count = Extended->getOperand();
  const auto *Max = dyn_cast<SCEVSMaxExpr>(Count);
  if (Max && Max->getNumOperands() == 2 && Max->getOperand(0)->isZero())
    return SE.getNoopOrSignExtend(Max->getOperand(1), Ty);
  return SE.getNoopOrZeroExtend(Count, Ty);
}

const SCEV *RangeBuilder::getLastIteration(const Access &A, const Loop &L) {
  const SCEV *Count = SE.getBackedgeTakenCount(&L);
  Type *Ty = SE.getEffectiveSCEVType(A.Location.Ptr->getType());
  if (isa<SCEVCouldNotCompute>(Count) ||
      SE.getTypeSizeInBits(Count->getType()) > SE.getTypeSizeInBits(Ty))
    return nullptr;
  // The header of a loop that tests first runs once more than its body.
  const BasicBlock *Header = L.getHeader();
  if (L.getExitingBlock() != Header || L.isLoopLatch(Header) ||
      A.Inst->getParent() == Header)
    return SE.getNoopOrZeroExtend(Count, Ty);
  Positive.push_back(assumePositive(Count, L, Ty, SE));
  return SE.getMinusSCEV(Positive.back(), SE.getOne(Ty));
}

bool RangeBuilder::isNonNegative(const SCEV *S) const {
  if (SE.isKnownNonNegative(S) || is_contained(Positive, S))
    return true;
  // These measure objects that exist, so their products do not wrap.
  const auto *Product = dyn_cast<SCEVMulExpr>(S);
  return Product && all_of(Product->operands(), [&](const SCEV *Factor) {
           return isNonNegative(Factor);
         });
}

/// The lowest or highest value of \p S in \p L, or null if that is unknown.
const SCEV *RangeBuilder::getExtreme(const SCEV *S, const Loop &L,
                                     const SCEV *Last, bool Highest) const {
  if (SE.isLoopInvariant(S, &L))
    return S;
  const auto *Sequence = dyn_cast<SCEVAddRecExpr>(S);
  if (!Last || !Sequence || Sequence->getLoop() != &L || !Sequence->isAffine())
    return nullptr;
  const SCEV *Step = Sequence->getStepRecurrence(SE);
  bool Rises = isNonNegative(Step);
  if (!Rises && !SE.isKnownNegative(Step))
    return nullptr;
  return Rises == Highest ? Sequence->evaluateAtIteration(Last, SE)
                          : Sequence->getStart();
}

/// Extends \p Range, which is about one iteration of \p L, to all of them.
std::optional<AddressRange>
RangeBuilder::widen(AddressRange Range, const Access &A, const Loop &L) {
  const SCEV *Last = getLastIteration(A, L);
  const SCEV *Begin = getExtreme(Range.Begin, L, Last, /*Highest=*/false);
  const SCEV *End = getExtreme(Range.End, L, Last, /*Highest=*/true);
  if (!Begin || !End)
    return std::nullopt;
  return AddressRange{Begin, End};
}

std::optional<AddressRange> RangeBuilder::getIterationRange(const Access &A,
                                                            const Loop &L) {
  LocationSize Size = A.Location.Size;
  if (!Size.hasValue() || Size.isScalable())
    return std::nullopt;
  const SCEV *Begin = getAddress(const_cast<Value *>(A.Location.Ptr), SE);
  const SCEV *Bytes = SE.getConstant(SE.getEffectiveSCEVType(Begin->getType()),
                                     Size.getValue().getFixedValue());
  std::optional<AddressRange> Range{{Begin, SE.getAddExpr(Begin, Bytes)}};
  SmallVector<const Loop *, 4> Nest = L.getLoopsInPreorder();
  for (const Loop *Inner : reverse(Nest))
    if (Range && Inner != &L && Inner->contains(A.Inst))
      Range = widen(*Range, A, *Inner);
  return Range;
}

namespace {

/// Tests one access of the first loop against one of the second.
class PairTest {
public:
  PairTest(const Loop &First, const Loop &Second, ScalarEvolution &SE)
      : First(First), Second(Second), SE(SE), Ranges(SE) {}

  bool isSafe(const Access &A, const Access &B,
              SmallVectorImpl<OverlapCheck> &Checks);

private:
  bool isAtLeast(const SCEV *A, const SCEV *B) const;
  bool staysAhead(const SCEV *Leader, const SCEV *Follower, bool Rising) const;

  const Loop &First;
  const Loop &Second;
  ScalarEvolution &SE;
  RangeBuilder Ranges;
};

} // namespace

bool PairTest::isAtLeast(const SCEV *A, const SCEV *B) const {
  const SCEV *Distance = SE.getMinusSCEV(A, B);
  return !isa<SCEVCouldNotCompute>(Distance) && Ranges.isNonNegative(Distance);
}

/// Whether \p Leader, an edge of the first loop's range, is one iteration later
/// already at or past \p Follower, an edge of the second's, and stays there.
bool PairTest::staysAhead(const SCEV *Leader, const SCEV *Follower,
                          bool Rising) const {
  const auto *A = dyn_cast<SCEVAddRecExpr>(Leader);
  const auto *B = dyn_cast<SCEVAddRecExpr>(Follower);
  if (!A || !B || A->getLoop() != &First || B->getLoop() != &Second ||
      !A->isAffine() || !B->isAffine())
    return false;
  const SCEV *Step = A->getStepRecurrence(SE);
  if (Step != B->getStepRecurrence(SE))
    return false;
  const SCEV *Next = SE.getAddExpr(A->getStart(), Step);
  if (Rising)
    return Ranges.isNonNegative(Step) && isAtLeast(Next, B->getStart());
  return SE.isKnownNegative(Step) && isAtLeast(B->getStart(), Next);
}

bool PairTest::isSafe(const Access &A, const Access &B,
                      SmallVectorImpl<OverlapCheck> &Checks) {
  if (A.Location.Ptr->getType() != B.Location.Ptr->getType())
    return false;
  std::optional<AddressRange> RangeA = Ranges.getIterationRange(A, First);
  std::optional<AddressRange> RangeB = Ranges.getIterationRange(B, Second);
  if (!RangeA || !RangeB)
    return false;
  if (staysAhead(RangeA->Begin, RangeB->End, /*Rising=*/true) ||
      staysAhead(RangeA->End, RangeB->Begin, /*Rising=*/false))
    return true;

  RangeA = Ranges.widen(*RangeA, A, First);
  RangeB = Ranges.widen(*RangeB, B, Second);
  if (!RangeA || !RangeB)
    return false;
  if (SE.getPointerBase(RangeA->Begin) == SE.getPointerBase(RangeB->Begin))
    return isAtLeast(RangeA->Begin, RangeB->End) ||
           isAtLeast(RangeB->Begin, RangeA->End);
  if (OverlapCheck Check{*RangeA, *RangeB}; !is_contained(Checks, Check))
    Checks.push_back(Check);
  return true;
}

bool sycl::keepsDependences(const Loop &First, const Loop &Second,
                            AAResults &AA, ScalarEvolution &SE,
                            SmallVectorImpl<OverlapCheck> &Checks) {
  SmallVector<Access> Later = getAccesses(Second);
  for (const Access &A : getAccesses(First))
    for (const Access &B : Later)
      if (::mayConflict(A, B, AA) &&
          !PairTest(First, Second, SE).isSafe(A, B, Checks))
        return false;
  return true;
}
