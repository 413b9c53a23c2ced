//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Carries out `[[intel::loop_fuse(N)]]` for devices that are not FPGAs:
///
///   for (i = 0; i < n; ++i)             for (i = 0; i < n; ++i) {
///     a[i] = i;                  ==>      a[i] = i;
///   for (j = 0; j < n; ++j)               b[i] = a[i];
///     b[j] = a[j];                      }
///
/// Loops are fused level by level from the outside, down to depth N. Two loops
/// qualify if one follows the other, they run equally often, and no iteration
/// of the second depends on a later one of the first. If that rests on pointers
/// not overlapping, the fused loop is guarded by a test, and the original loops
/// stand by. The user asked, so there is no cost model, and each refusal has a
/// remark.
///
/// LoopFusePass is no help here: it takes no depth, no promise of independence
/// and no run-time test, and it needs rotated loops.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Scalar/SYCLLoopFusion.h"
#include "SYCLFusionDependences.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Frontend/SYCL/FPGAAttributes.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::sycl;

#define DEBUG_TYPE "sycl-loop-fusion"

static constexpr StringLiteral IndependentMD = "llvm.loop.sycl.independent";

/// Returns operand \p Index of the request: 0 is its depth, 1 its promise.
static unsigned getRequest(const Function &F, unsigned Index) {
  const MDNode *Request = F.getMetadata(fpga::LoopFuseMD);
  if (!Request || Index >= Request->getNumOperands())
    return 0;
  auto *Value = mdconst::dyn_extract<ConstantInt>(Request->getOperand(Index));
  return Value ? Value->getZExtValue() : 0;
}

void SYCLLoopFusionPass::markIndependentLoops(Function &F) {
  if (F.isDeclaration() || !getRequest(F, 1))
    return;
  DominatorTree DT(F);
  LoopInfo LI(DT);
  for (Loop *L : LI.getLoopsInPreorder())
    addStringMetadataToLoop(L, IndependentMD.data(), 1);
}

static bool testsLast(const Loop &L) {
  return L.getExitingBlock() == L.getLoopLatch();
}

static bool isSimple(const Loop &L) {
  BasicBlock *Exiting = L.getExitingBlock();
  return L.isLoopSimplifyForm() && L.getExitBlock() &&
         (Exiting == L.getHeader() || Exiting == L.getLoopLatch()) &&
         isa<BranchInst>(Exiting->getTerminator()) &&
         isa<BranchInst>(L.getLoopLatch()->getTerminator());
}

static SmallVector<Instruction *>
instructionsOf(ArrayRef<BasicBlock *> Blocks) {
  SmallVector<Instruction *> All;
  for (BasicBlock *BB : Blocks)
    append_range(All, make_pointer_range(*BB));
  return All;
}

/// Returns the loop that always runs right after \p L, which must be simple,
/// and appends the blocks in between.
static Loop *findNext(const Loop &L, const LoopInfo &LI,
                      SmallVectorImpl<BasicBlock *> &Between) {
  BasicBlock *BB = L.getExitBlock();
  while (BB && BB->getSinglePredecessor() && !LI.isLoopHeader(BB)) {
    Between.push_back(BB);
    BB = BB->getSingleSuccessor();
  }
  Loop *Next = BB && LI.isLoopHeader(BB) ? LI.getLoopFor(BB) : nullptr;
  return Next && Next->getParentLoop() == L.getParentLoop() ? Next : nullptr;
}

namespace {

/// Two consecutive loops, and what it takes to fuse them.
class Fusion {
public:
  Fusion(Loop &First, Loop &Second, ArrayRef<BasicBlock *> Between,
         AAResults &AA, ScalarEvolution &SE)
      : First(First), Second(Second), Between(Between), AA(AA), SE(SE) {}

  /// Returns what prevents the fusion, or an empty string.
  StringRef plan();
  void apply();

  ArrayRef<OverlapCheck> getChecks() const { return Checks; }

private:
  bool usesFirstLoop(const Instruction &I) const;
  bool placeCodeBetween();
  bool isPromised() const;

  Loop &First;
  Loop &Second;
  ArrayRef<BasicBlock *> Between;
  AAResults &AA;
  ScalarEvolution &SE;
  /// The code between the loops, by whether it moves before or after them.
  SmallVector<Instruction *> Hoisted;
  SmallSetVector<Instruction *, 8> Sunk;
  SmallVector<OverlapCheck> Checks;
};

/// Fuses the loops of one function. The analyses are rebuilt after each change,
/// so loops are remembered by their headers.
class FunctionFuser {
public:
  FunctionFuser(Function &F, FunctionAnalysisManager &FAM) : F(F), FAM(FAM) {}

  bool fuseLevel(unsigned Depth);

private:
  LoopInfo &getLoops() { return FAM.getResult<LoopAnalysis>(F); }
  bool fuseWithNext(BasicBlock *Header);
  BranchInst *addFallback(Loop &First);
  bool addChecks(ArrayRef<OverlapCheck> Checks);
  void reportMiss(const Loop &L, StringRef Reason);

  Function &F;
  FunctionAnalysisManager &FAM;
  /// Chooses between the run of loops being fused and its unfused copy.
  BranchInst *Guard = nullptr;
  SmallPtrSet<BasicBlock *, 16> FallbackBlocks;
};

} // namespace

bool Fusion::usesFirstLoop(const Instruction &I) const {
  return any_of(I.operand_values(), [&](const Value *Operand) {
    auto *Def = dyn_cast<Instruction>(const_cast<Value *>(Operand));
    return Def && (First.contains(Def) || Sunk.contains(Def));
  });
}

bool Fusion::placeCodeBetween() {
  SmallVector<Instruction *> Earlier = instructionsOf(First.getBlocks());
  SmallVector<Instruction *> Later = instructionsOf(Second.getBlocks());
  for (Instruction *I : instructionsOf(Between)) {
    if (I->isTerminator())
      continue;
    if (!isReorderable(*I))
      return false;
    if (!usesFirstLoop(*I) && !mayConflict(*I, Earlier, AA)) {
      Hoisted.push_back(I);
      continue;
    }
    if (mayConflict(*I, Later, AA))
      return false;
    Sunk.insert(I);
    Earlier.push_back(I);
  }
  return true;
}

bool Fusion::isPromised() const {
  return getBooleanLoopAttribute(&First, IndependentMD) &&
         getBooleanLoopAttribute(&Second, IndependentMD);
}

StringRef Fusion::plan() {
  if (getBooleanLoopAttribute(&First, fpga::NoFusionMD) ||
      getBooleanLoopAttribute(&Second, fpga::NoFusionMD))
    return "one of them is marked nofusion";
  if (!isSimple(Second) || testsLast(First) != testsLast(Second))
    return "they do not have the same single exit";
  const SCEV *Count = SE.getBackedgeTakenCount(&First);
  const SCEV *SecondCount = SE.getBackedgeTakenCount(&Second);
  if (isa<SCEVCouldNotCompute>(Count) || isa<SCEVCouldNotCompute>(SecondCount))
    return "a trip count is unknown";
  Type *Wider = SE.getWiderType(Count->getType(), SecondCount->getType());
  if (SE.getNoopOrZeroExtend(Count, Wider) !=
      SE.getNoopOrZeroExtend(SecondCount, Wider))
    return "their trip counts may differ";

  for (const Loop *L : {&First, &Second})
    if (!all_of(instructionsOf(L->getBlocks()),
                [](Instruction *I) { return isReorderable(*I); }))
      return "one of them has a call, or a volatile or atomic access";
  if (!testsLast(Second) && any_of(*Second.getHeader(), [](Instruction &I) {
        return I.mayReadOrWriteMemory();
      }))
    return "the second one's condition accesses memory";
  if (!placeCodeBetween())
    return "the code between them cannot be moved";
  if (any_of(instructionsOf(Second.getBlocks()),
             [&](Instruction *I) { return usesFirstLoop(*I); }))
    return "the second uses a result of the first";

  if (!isPromised() && !keepsDependences(First, Second, AA, SE, Checks))
    return "the second may depend on a later iteration of the first";
  return {};
}

static void replaceTerminator(BasicBlock *BB, BasicBlock *Successor) {
  ReplaceInstWithInst(BB->getTerminator(), BranchInst::Create(Successor));
}

void Fusion::apply() {
  BasicBlock *Preheader = First.getLoopPreheader();
  BasicBlock *Header = First.getHeader();
  BasicBlock *Latch = First.getLoopLatch();
  BasicBlock *SecondHeader = Second.getHeader();
  BasicBlock *SecondLatch = Second.getLoopLatch();
  BasicBlock *Exit = Second.getExitBlock();
  bool TestsLast = testsLast(First);
  // The promise must not spread to a loop that it was not made for.
  MDNode *LoopID = isPromised() ? First.getLoopID() : nullptr;

  for (Instruction *I : Hoisted)
    I->moveBefore(Preheader->getTerminator()->getIterator());
  BasicBlock::iterator AfterLoops = Exit->getFirstInsertionPt();
  for (Instruction *I : Sunk)
    I->moveBefore(AfterLoops);

  Header->replacePhiUsesWith(Latch, SecondLatch);
  SecondHeader->replacePhiUsesWith(Between.back(), Preheader);
  Header->splice(Header->getFirstNonPHIIt(), SecondHeader,
                 SecondHeader->begin(), SecondHeader->getFirstNonPHIIt());
  SecondLatch->getTerminator()->replaceSuccessorWith(SecondHeader, Header);
  SecondLatch->getTerminator()->setMetadata(LLVMContext::MD_loop, LoopID);

  if (TestsLast) {
    replaceTerminator(Latch, SecondHeader);
  } else {
    // Both headers run once more than the bodies, so they become one.
    Instruction *Test = SecondHeader->getTerminator();
    Header->splice(Header->getTerminator()->getIterator(), SecondHeader,
                   SecondHeader->begin(), Test->getIterator());
    replaceTerminator(SecondHeader,
                      Test->getSuccessor(Test->getSuccessor(0) == Exit));
    Header->getTerminator()->replaceSuccessorWith(Between.front(), Exit);
    Latch->getTerminator()->replaceSuccessorWith(Header, SecondHeader);
    Latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  }
  for (BasicBlock *BB : Between)
    BB->dropAllReferences();
  for (BasicBlock *BB : Between)
    BB->eraseFromParent();
}

/// Hoists what it can of the code between the loops of \p Run to \p Before. The
/// addresses of later loops' arrays are loaded there, and the guard needs them.
static void hoistReads(ArrayRef<BasicBlock *> Run, const Loop *Parent,
                       Instruction *Before, const LoopInfo &LI, AAResults &AA,
                       ScalarEvolution &SE) {
  SmallSetVector<Instruction *, 32> Passed;
  auto IsPassed = [&](Value *V) {
    return Passed.contains(dyn_cast<Instruction>(V));
  };
  for (Instruction *I : instructionsOf(Run)) {
    const Loop *L = LI.getLoopFor(I->getParent());
    // What follows may never be reached.
    if (!isReorderable(*I) ||
        (L != Parent && !SE.hasLoopInvariantBackedgeTakenCount(L)))
      return;
    if (L != Parent || I->isTerminator() || I->mayWriteToMemory() ||
        any_of(I->operand_values(), IsPassed) ||
        mayConflict(*I, Passed.getArrayRef(), AA))
      Passed.insert(I);
    else
      I->moveBefore(Before->getIterator());
  }
}

/// Copies the run of loops that starts with \p First, and returns the branch
/// that chooses between the two. It takes the original until checks are added.
BranchInst *FunctionFuser::addFallback(Loop &First) {
  SmallVector<BasicBlock *> Run;
  Loop *Last = &First;
  while (true) {
    append_range(Run, Last->blocks());
    SmallVector<BasicBlock *> Between;
    Loop *Next = findNext(*Last, getLoops(), Between);
    if (!Next || !isSimple(*Next))
      break;
    append_range(Run, Between);
    Last = Next;
  }
  BasicBlock *Choice = First.getLoopPreheader();
  hoistReads(Run, First.getParentLoop(), Choice->getTerminator(), getLoops(),
             FAM.getResult<AAManager>(F),
             FAM.getResult<ScalarEvolutionAnalysis>(F));
  BasicBlock *Entry = SplitBlock(Choice, Choice->getTerminator());
  BasicBlock *Exit = Last->getExitBlock();
  SplitBlock(Exit, Exit->begin());
  append_values(Run, Entry, Exit);

  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Fallback;
  for (BasicBlock *BB : Run) {
    Fallback.push_back(CloneBasicBlock(BB, Copies, ".unfused", &F));
    Copies[BB] = Fallback.back();
  }
  remapInstructionsInBlocks(Fallback, Copies);
  FallbackBlocks.insert_range(Fallback);
  auto *Branch = BranchInst::Create(Entry, cast<BasicBlock>(Copies[Entry]),
                                    ConstantInt::getTrue(F.getContext()));
  ReplaceInstWithInst(Choice->getTerminator(), Branch);

  SmallPtrSet<BasicBlock *, 16> Inside(from_range, Run);
  for (Instruction *I : instructionsOf(Run)) {
    SmallVector<Use *> Later;
    for (Use &U : I->uses())
      if (!Inside.contains(cast<Instruction>(U.getUser())->getParent()))
        Later.push_back(&U);
    if (Later.empty())
      continue;
    SSAUpdater Merge;
    Merge.Initialize(I->getType(), I->getName());
    Merge.AddAvailableValue(Exit, I);
    Merge.AddAvailableValue(cast<BasicBlock>(Copies[Exit]), Copies[I]);
    for (Use *U : Later)
      Merge.RewriteUse(*U);
  }
  FAM.invalidate(F, PreservedAnalyses::none());
  return Branch;
}

/// Has the guard make \p Checks, if their bounds are known there.
bool FunctionFuser::addChecks(ArrayRef<OverlapCheck> Checks) {
  SCEVExpander Expander(FAM.getResult<ScalarEvolutionAnalysis>(F), "overlap",
                        /*PreserveLCSSA=*/false);
  for (const OverlapCheck &Check : Checks)
    for (AddressRange Range : Check)
      if (!Expander.isSafeToExpandAt(Range.Begin, Guard) ||
          !Expander.isSafeToExpandAt(Range.End, Guard))
        return false;

  IRBuilder<> B(Guard);
  auto Expand = [&](const SCEV *S) {
    Value *Pointer = Expander.expandCodeFor(S, nullptr, Guard);
    return B.CreateFreeze(B.CreatePtrToInt(Pointer, B.getInt64Ty()));
  };
  auto Precedes = [&](AddressRange Low, AddressRange High) {
    Value *End = Expand(Low.End);
    return B.CreateICmpULE(End, Expand(High.Begin));
  };
  for (auto [One, Other] : Checks) {
    Value *Below = Precedes(One, Other);
    Value *Disjoint = B.CreateOr(Below, Precedes(Other, One));
    Guard->setCondition(B.CreateAnd(Disjoint, Guard->getCondition()));
  }
  return true;
}

void FunctionFuser::reportMiss(const Loop &L, StringRef Reason) {
  OptimizationRemarkEmitter(&F, nullptr).emit([&] {
    return OptimizationRemarkMissed(DEBUG_TYPE, "NotFused", L.getStartLoc(),
                                    L.getHeader())
           << "loop not fused with the next: " << Reason;
  });
}

bool FunctionFuser::fuseWithNext(BasicBlock *Header) {
  Loop &First = *getLoops().getLoopFor(Header);
  SmallVector<BasicBlock *> Between;
  Loop *Second =
      isSimple(First) ? findNext(First, getLoops(), Between) : nullptr;
  if (!Second)
    return false;

  Fusion Pair(First, *Second, Between, FAM.getResult<AAManager>(F),
              FAM.getResult<ScalarEvolutionAnalysis>(F));
  StringRef Obstacle = Pair.plan();
  bool NeedsChecks = Obstacle.empty() && !Pair.getChecks().empty();
  if (NeedsChecks && !Guard) {
    Guard = addFallback(First);
    return fuseWithNext(Header);
  }
  if (NeedsChecks && !addChecks(Pair.getChecks()))
    Obstacle = "their arrays may overlap";
  if (!Obstacle.empty()) {
    reportMiss(First, Obstacle);
    return false;
  }

  OptimizationRemarkEmitter(&F, nullptr).emit([&] {
    return OptimizationRemark(DEBUG_TYPE, "Fused", Second->getStartLoc(),
                              Header)
           << "loop fused with the previous"
           << (NeedsChecks ? ", unless their arrays overlap at run time" : "");
  });
  Pair.apply();
  FAM.invalidate(F, PreservedAnalyses::none());
  return true;
}

/// Returns false if the function has no loop at \p Depth.
bool FunctionFuser::fuseLevel(unsigned Depth) {
  // Make bounds and pointers invariant, so that they can be compared.
  FunctionPassManager Normalize;
  Normalize.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                                    /*UseMemorySSA=*/true));
  Normalize.run(F, FAM);
  for (BasicBlock &BB : F)
    if (BB.getSinglePredecessor())
      FoldSingleEntryPHINodes(&BB);
  FAM.invalidate(F, PreservedAnalyses::none());
  FAM.invalidate(F, EarlyCSEPass(/*UseMemorySSA=*/true).run(F, FAM));

  SmallVector<std::pair<BasicBlock *, const Loop *>> Level;
  for (Loop *L : getLoops().getLoopsInPreorder())
    if (L->getLoopDepth() == Depth && !FallbackBlocks.contains(L->getHeader()))
      Level.emplace_back(L->getHeader(), L->getParentLoop());

  for (auto [I, Entry] : enumerate(Level)) {
    BasicBlock *Header = Entry.first;
    // Fusion leaves the second loop's header behind as a plain block.
    if (!getLoops().isLoopHeader(Header))
      continue;
    Guard = nullptr;
    size_t Next = I + 1;
    while (fuseWithNext(Header))
      ++Next;

    const Loop &L = *getLoops().getLoopFor(Header);
    SmallVector<BasicBlock *> Between;
    if (Next >= Level.size() || Level[Next].second != Entry.second)
      continue;
    if (!isSimple(L))
      reportMiss(L, "it has no single exit at its start or end");
    else if (!findNext(L, getLoops(), Between))
      reportMiss(L, "one does not always follow the other");
  }
  return !Level.empty();
}

PreservedAnalyses SYCLLoopFusionPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  unsigned MaxDepth = getRequest(F, 0);
  if (MaxDepth == 0)
    return PreservedAnalyses::all();
  if (F.hasOptNone()) {
    OptimizationRemarkEmitter(&F, nullptr).emit([&] {
      return OptimizationRemarkMissed(DEBUG_TYPE, "NotOptimized", &F)
             << "loops not fused: the function is not optimized";
    });
    return PreservedAnalyses::all();
  }

  FunctionFuser Fuser(F, FAM);
  for (unsigned Depth = 1; Depth <= MaxDepth; ++Depth)
    if (!Fuser.fuseLevel(Depth))
      break;
  return PreservedAnalyses::none();
}
