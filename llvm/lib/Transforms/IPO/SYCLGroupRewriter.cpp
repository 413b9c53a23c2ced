//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Puts loops over the work-items between a kernel's barriers:
///
/// sum = 0;                     for (x) sum[x] = 0;
/// for (t = 0; t < n; ++t) {    for (t = 0; t < n; ++t) {
/// tile[x] = in[t][x];          for (x) tile[x] = in[t][x];
/// barrier();
/// if (x) sum += tile[x-1];     for (x) if (x) sum[x] += tile[x-1];
/// barrier();
/// }                            }
///
/// Branches that all work-items take alike form a skeleton, which runs once for
/// the group. The code between them and the barriers is cut into sections, each
/// with one entry and one exit, and each section gets a loop. A value that
/// differs among work-items and is used in another section is computed again
/// there, or kept in an array. Every barrier must lie on the skeleton.
///
//===----------------------------------------------------------------------===//

#include "SYCLGroupRewriter.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include <deque>

using namespace llvm;
using namespace llvm::sycl;

/// How long a chain of instructions is computed again instead of being stored.
static constexpr unsigned MaxRecomputeDepth = 8;

namespace {

/// Code that runs for one work-item after another. Only the last block's
/// terminator leaves it, and that and the first block's phis are skeleton.
struct Section {
  explicit Section(BasicBlock *Start) : First(Start), Last(Start) {}

  BasicBlock *First, *Last;
  SmallVector<BasicBlock *> Blocks;
  /// This section's copies of values from other sections.
  DenseMap<Value *, Value *> Imports;
};

class GroupRewriter {
public:
  /// \p Interchange lets loops without a barrier join the skeleton.
  GroupRewriter(Function &F, bool Interchange)
      : F(F), Interchange(Interchange) {}

  /// Returns what stood in the way, if anything did.
  StringRef run();

  GroupRewrite Result;

private:
  bool isSameForWholeRun(const Instruction &I) const;
  void normalize();
  bool differsAmongItems(const Instruction &I) const;
  void markInner(BasicBlock &Branch, const PostDominatorTree &PDT);
  void findDivergence(const PostDominatorTree &PDT);
  bool absorbInnerBlocks(Section &S);
  bool formSections();
  bool canRecompute(Value *V, unsigned Depth) const;
  Value *import(Value *V, Section &S, IRBuilder<> &B);
  void carryValuesAcrossSections();
  void wrapInLoops(Section &S, ArrayRef<Value *> Sizes,
                   const DenseMap<Value *, uint64_t> &Strides);
  void emitLoops();

  Function &F;
  const bool Interchange;
  /// Runs once, before any section.
  BasicBlock *Prologue = nullptr;
  bool Synchronizes = false;
  /// Values that may differ among the work-items.
  SmallPtrSet<const Value *, 32> Divergent;
  /// Blocks that some work-items may run more often than others.
  SmallPtrSet<const BasicBlock *, 16> Inner;
  std::deque<Section> Sections;
  DenseMap<const BasicBlock *, Section *> SectionOf;
  DenseMap<Value *, AllocaInst *> Slots;
};

} // namespace

/// The kernel object and the address of local memory do not change.
bool GroupRewriter::isSameForWholeRun(const Instruction &I) const {
  auto IsInGroup = [&](const Value *Address) {
    while (const auto *GEP = dyn_cast<GetElementPtrInst>(Address)) {
      if (!GEP->hasAllConstantIndices())
        return false;
      Address = GEP->getPointerOperand();
    }
    return Address == F.getArg(0);
  };
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return Load->isSimple() && IsInGroup(Load->getPointerOperand());
  return IsInGroup(&I) || isCallTo(I, "__sycl_local_memory");
}

void GroupRewriter::normalize() {
  BasicBlock *Entry = &F.getEntryBlock();
  Prologue = BasicBlock::Create(F.getContext(), "prologue", &F, Entry);
  BranchInst *End = BranchInst::Create(Entry, Prologue);

  SmallVector<Instruction *> All;
  for (BasicBlock *BB : ReversePostOrderTraversal<BasicBlock *>(Entry))
    append_range(All, make_pointer_range(*BB));
  for (Instruction *I : All) {
    // What these say of one work-item need not hold between two.
    I->dropDbgRecords();
    I->setMetadata(LLVMContext::MD_alias_scope, nullptr);
    I->setMetadata(LLVMContext::MD_noalias, nullptr);
    Synchronizes |=
        I->isAtomic() || I->isVolatile() ||
        (isa<CallBase>(I) && !isBarrier(*I) && I->mayWriteToMemory() &&
         !cast<CallBase>(I)->hasFnAttr(Attribute::NoSync) &&
         !isa<IntrinsicInst>(I));
    if (I->isLifetimeStartOrEnd() || isa<NoAliasScopeDeclInst>(I)) {
      I->eraseFromParent();
    } else if (isa<AllocaInst>(I) || isSameForWholeRun(*I)) {
      I->dropUBImplyingAttrsAndMetadata();
      I->moveBefore(End->getIterator());
    } else if (isBarrier(*I)) {
      I->getParent()->splitBasicBlock(I)->splitBasicBlock(I->getNextNode());
    }
  }
  SplitAllCriticalEdges(F);
}

bool GroupRewriter::differsAmongItems(const Instruction &I) const {
  if (I.getParent() == Prologue)
    return isa<AllocaInst>(I);
  if (Inner.contains(I.getParent()) ||
      any_of(I.operands(), [&](Value *V) { return Divergent.contains(V); }))
    return true;
  if (const auto *Phi = dyn_cast<PHINode>(&I)) {
    // The work-items may come by different inner blocks.
    SmallPtrSet<const Value *, 2> Choices;
    for (const Use &U : Phi->incoming_values())
      if (Inner.contains(Phi->getIncomingBlock(U)))
        Choices.insert(U.get());
    return Choices.size() > 1;
  }
  // Without a lock or the like, work-items that load different values from one
  // address between two barriers have a data race.
  if (isa<LoadInst>(I))
    return Synchronizes;
  return I.mayReadOrWriteMemory();
}

/// Marks the blocks from a divergent branch up to where its paths meet.
void GroupRewriter::markInner(BasicBlock &Branch,
                              const PostDominatorTree &PDT) {
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(PDT.getNode(&Branch)->getIDom()->getBlock());
  for (BasicBlock *Next : successors(&Branch))
    Inner.insert_range(depth_first_ext(Next, Seen));
}

void GroupRewriter::findDivergence(const PostDominatorTree &PDT) {
  Divergent.insert_range(make_pointer_range(drop_begin(F.args())));
  SmallVector<BasicBlock *> BarrierFreeHeaders;
  LoopInfo LI((DominatorTree(F)));
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (any_of(L->blocks(),
               [](BasicBlock *BB) { return isBarrier(BB->front()); }))
      continue;
    BarrierFreeHeaders.push_back(L->getHeader());
    if (!Interchange)
      Inner.insert_range(L->blocks());
  }

  ReversePostOrderTraversal<Function *> Order(&F);
  for (size_t Known = 0; Known != Divergent.size();) {
    Known = Divergent.size();
    for (BasicBlock *BB : Order)
      for (Instruction &I : *BB)
        if (differsAmongItems(I) && Divergent.insert(&I).second &&
            I.isTerminator() && I.getNumSuccessors() > 1)
          markInner(*BB, PDT);
  }
  Result.Interchanged = any_of(
      BarrierFreeHeaders, [&](BasicBlock *BB) { return !Inner.contains(BB); });
}

/// Extends a section over the inner blocks after its last one, to a new block
/// where their paths meet. Fails if they have another entry or several exits.
bool GroupRewriter::absorbInnerBlocks(Section &S) {
  SmallSetVector<BasicBlock *, 4> Exiting;
  BasicBlock *Exit = nullptr;
  for (size_t I = S.Blocks.size() - 1; I < S.Blocks.size(); ++I) {
    for (BasicBlock *Next : successors(S.Blocks[I])) {
      if (!Inner.contains(Next)) {
        if (Exit && Exit != Next)
          return false;
        Exit = Next;
        Exiting.insert(S.Blocks[I]);
      } else if (auto [It, IsNew] = SectionOf.try_emplace(Next, &S); IsNew) {
        S.Blocks.push_back(Next);
      } else if (It->second != &S) {
        return false;
      }
    }
  }
  S.Last = SplitBlockPredecessors(Exit, Exiting.getArrayRef(), ".meet");
  Divergent.insert_range(make_pointer_range(S.Last->phis()));
  S.Blocks.push_back(S.Last);
  SectionOf[S.Last] = &S;
  return true;
}

bool GroupRewriter::formSections() {
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    if (BB == Prologue || Inner.contains(BB) || isBarrier(BB->front()))
      continue;
    BasicBlock *Before = BB->getSinglePredecessor();
    Section *S = Before && Before->getSingleSuccessor()
                     ? SectionOf.lookup(Before)
                     : nullptr;
    if (!S)
      S = &Sections.emplace_back(BB);
    S->Last = BB;
    S->Blocks.push_back(BB);
    SectionOf[BB] = S;
    if (any_of(successors(BB), [&](auto *N) { return Inner.contains(N); }) &&
        !absorbInnerBlocks(*S))
      return false;
  }
  return true;
}

bool GroupRewriter::canRecompute(Value *V, unsigned Depth) const {
  if (!Divergent.contains(V) || isa<Argument, AllocaInst>(V))
    return true;
  return Depth < MaxRecomputeDepth &&
         isa<BinaryOperator, CastInst, CmpInst, GetElementPtrInst>(V) &&
         !cast<Instruction>(V)->isIntDivRem() &&
         all_of(
             cast<Instruction>(V)->operands(),
             [&](Value *Op) { return canRecompute(Op, Depth + 1); });
}

/// Makes the current work-item's \p V available at the start of \p S.
Value *GroupRewriter::import(Value *V, Section &S, IRBuilder<> &B) {
  if (!Divergent.contains(V) || isa<Argument, AllocaInst>(V))
    return V;
  if (Value *Known = S.Imports.lookup(V))
    return Known;
  auto *Def = cast<Instruction>(V);
  if (canRecompute(Def, 0)) {
    Instruction *Copy = Def->clone();
    for (Use &Operand : Copy->operands())
      Operand = import(Operand, S, B);
    Divergent.insert(Copy);
    return S.Imports[V] = B.Insert(Copy);
  }
  AllocaInst *&Slot = Slots[V];
  if (!Slot) {
    Slot = IRBuilder<>(Prologue->getTerminator()).CreateAlloca(V->getType());
    IRBuilder<>(Def->getParent(), *Def->getInsertionPointAfterDef())
        .CreateStore(V, Slot);
  }
  Value *Load = B.CreateLoad(V->getType(), Slot);
  Divergent.insert(Load);
  return S.Imports[V] = Load;
}

void GroupRewriter::carryValuesAcrossSections() {
  for (Section &S : Sections) {
    for (PHINode &Phi : make_early_inc_range(S.First->phis())) {
      if (!Divergent.erase(&Phi))
        continue;
      if (AllocaInst *Slot = DemotePHIToStack(&Phi))
        Divergent.insert_range(Slot->users());
    }
  }

  // Decide on the original code, before any operand becomes a copy.
  SmallVector<std::pair<Use *, Value *>> Replacements;
  for (Section &S : Sections) {
    IRBuilder<> B(S.First, S.First->getFirstInsertionPt());
    SmallVector<Use *> Foreign;
    for (BasicBlock *BB : S.Blocks)
      for (Instruction &I : *BB)
        for (Use &U : I.operands())
          if (auto *Def = dyn_cast<Instruction>(U);
              Def && SectionOf.lookup(Def->getParent()) != &S)
            Foreign.push_back(&U);
    for (Use *U : Foreign)
      Replacements.emplace_back(U, import(*U, S, B));
  }
  for (auto [U, Copy] : Replacements)
    U->set(Copy);
}

void GroupRewriter::wrapInLoops(Section &S, ArrayRef<Value *> Sizes,
                                const DenseMap<Value *, uint64_t> &Strides) {
  Instruction *Terminator = S.Last->getTerminator();
  Terminator->setMetadata(LLVMContext::MD_loop, nullptr);
  SmallVector<Instruction *> Body;
  for (BasicBlock *BB : S.Blocks)
    for (Instruction &I : *BB)
      if (&I != Terminator && (BB != S.First || !isa<PHINode>(I)))
        Body.push_back(&I);
  if (Body.empty())
    return;

  LLVMContext &Ctx = F.getContext();
  BasicBlock *Top = S.First;
  BasicBlock *Start = Top->splitBasicBlock(Top->getFirstNonPHIIt(), "item");
  BasicBlock *Bottom = Terminator->getParent();
  BasicBlock *After = Bottom->splitBasicBlock(Terminator, "items.done");
  Top->getTerminator()->eraseFromParent();
  Bottom->getTerminator()->eraseFromParent();

  IRBuilder<> B(Top);
  Type *SizeTy = Sizes.front()->getType();
  Value *Linear = ConstantInt::get(SizeTy, 0);
  PHINode *Ids[NumDims];
  for (unsigned Dim = 0; Dim < NumDims; ++Dim) {
    BasicBlock *Before = B.GetInsertBlock();
    BasicBlock *Header = BasicBlock::Create(Ctx, "items", &F, Start);
    B.CreateBr(Header);
    B.SetInsertPoint(Header);
    Ids[Dim] = B.CreatePHI(SizeTy, 2, "id");
    Ids[Dim]->addIncoming(ConstantInt::get(SizeTy, 0), Before);
    Linear = B.CreateNUWAdd(B.CreateNUWMul(Linear, Sizes[Dim]), Ids[Dim]);
  }

  MDNode *Accesses = MDNode::getDistinct(Ctx, {});
  for (Instruction *I : Body) {
    for (Use &U : I->operands()) {
      if (auto *Arg = dyn_cast<Argument>(U); Arg && Arg->getArgNo() > 0)
        U = Ids[Arg->getArgNo() - 1];
      else if (uint64_t Stride = Strides.lookup(U))
        U = B.CreateInBoundsGEP(ArrayType::get(B.getInt8Ty(), Stride), U,
                                Linear);
    }
    if (!Synchronizes && I->mayReadOrWriteMemory())
      I->setMetadata(LLVMContext::MD_access_group, Accesses);
  }
  B.CreateBr(Start);

  // Rows of a work-group are short, so one vector at a time is enough.
  auto Hint = [&](StringRef Name, ArrayRef<Metadata *> Values) {
    SmallVector<Metadata *> Operands{MDString::get(Ctx, Name)};
    append_range(Operands, Values);
    return MDNode::get(Ctx, Operands);
  };
  MDNode *RowHints = makePostTransformationMetadata(
      Ctx, nullptr, {},
      {Hint("llvm.loop.parallel_accesses", Accesses),
       Hint("llvm.loop.interleave.count",
            ConstantAsMetadata::get(B.getInt32(1))),
       Hint("llvm.loop.unroll.runtime.disable", {})});

  B.SetInsertPoint(Bottom);
  for (unsigned Dim : reverse(seq(NumDims))) {
    Value *Next = B.CreateNUWAdd(Ids[Dim], ConstantInt::get(SizeTy, 1));
    Ids[Dim]->addIncoming(Next, B.GetInsertBlock());
    BasicBlock *Out =
        Dim == 0 ? After : BasicBlock::Create(Ctx, "items.next", &F, After);
    Instruction *Latch = B.CreateCondBr(B.CreateICmpULT(Next, Sizes[Dim]),
                                        Ids[Dim]->getParent(), Out);
    if (Dim == NumDims - 1)
      Latch->setMetadata(LLVMContext::MD_loop, RowHints);
    B.SetInsertPoint(Out);
  }
}

void GroupRewriter::emitLoops() {
  SmallVector<AllocaInst *> Scalars;
  for (Instruction &I : *Prologue)
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      Scalars.push_back(Alloca);
  IRBuilder<> B(Prologue->getTerminator());
  // The bound tells later passes that an id fits in an int.
  SmallVector<Value *> Sizes;
  for (Argument &Size : drop_begin(F.args()))
    Sizes.push_back(B.CreateBinaryIntrinsic(
        Intrinsic::umin, &Size,
        ConstantInt::get(Size.getType(), MaxGroupSize)));
  Value *Items = B.CreateMul(B.CreateMul(Sizes[0], Sizes[1]), Sizes[2]);

  DenseMap<Value *, uint64_t> Strides;
  for (AllocaInst *Scalar : Scalars) {
    const uint64_t Size = *Scalar->getAllocationSize(F.getDataLayout());
    const uint64_t Stride =
        alignTo(std::max<uint64_t>(Size, 1), Scalar->getAlign());
    AllocaInst *Array =
        B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Stride), Items, "private");
    Array->setAlignment(std::max(Scalar->getAlign(), Align(64)));
    Scalar->replaceAllUsesWith(Array);
    Scalar->eraseFromParent();
    Strides[Array] = Stride;
    Result.PrivateBytes += Stride;
  }
  for (Section &S : Sections)
    wrapInLoops(S, Sizes, Strides);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isBarrier(I))
      I.eraseFromParent();
}

StringRef GroupRewriter::run() {
  for (Instruction &I : instructions(F))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I);
        Alloca
            ? !Alloca->isStaticAlloca()
            : I.isTerminator() && !isa<BranchInst, SwitchInst, ReturnInst>(I))
      return "it may throw, abort or allocate on the stack";
  normalize();
  PostDominatorTree PDT(F);
  if (PDT.root_size() != 1 || !isa<ReturnInst>(PDT.getRoot()->getTerminator()))
    return "it may never return";
  findDivergence(PDT);
  if (any_of(Inner,
             [](const BasicBlock *BB) { return isBarrier(BB->front()); }))
    return "a barrier depends on a condition that may differ among work-items";
  if (!formSections())
    return "its control flow is not structured";
  carryValuesAcrossSections();
  emitLoops();
  return "";
}

GroupRewrite sycl::rewriteAsLoops(Function &F, bool Interchange) {
  GroupRewriter Rewriter(F, Interchange);
  Rewriter.Result.Obstacle = Rewriter.run();
  return Rewriter.Result;
}
