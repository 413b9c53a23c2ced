//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Starts from the bytes of one store, and widens them loop by loop, outwards,
/// as long as each iteration writes right after the one before.
///
//===----------------------------------------------------------------------===//

#include "SureWrites.h"
#include "KernelModel.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::PatternMatch;
using access_summary::Opcode;

static constexpr unsigned MaxIndexDepth = 8;
static constexpr size_t MaxNodes = 1024;

SureWrites::SureWrites(Function &Model, FunctionAnalysisManager &FAM)
    : Model(Model), SE(FAM.getResult<ScalarEvolutionAnalysis>(Model)),
      Loops(FAM.getResult<LoopAnalysis>(Model)),
      DT(FAM.getResult<DominatorTreeAnalysis>(Model)),
      PDT(FAM.getResult<PostDominatorTreeAnalysis>(Model)) {}

SureWrites::Formula SureWrites::node(Opcode Op, uint64_t Bits, Formula LHS,
                                     Formula RHS) {
  if (!LHS || !RHS || Bits > 64 || Nodes.size() >= MaxNodes)
    return std::nullopt;
  Nodes.push_back({to_underlying(Op), Bits, *LHS, *RHS});
  return Nodes.size() - 1;
}

SureWrites::Formula SureWrites::constant(uint64_t Bits, uint64_t Value) {
  return node(Opcode::Constant, Bits, Value, 0);
}

SureWrites::Formula SureWrites::both(Formula A, Formula B) {
  return node(Opcode::UMin, 1, A, B);
}

SureWrites::Formula SureWrites::negate(Formula A) {
  return node(Opcode::EQ, 1, A, constant(1, 0));
}

/// Encodes a value that ScalarEvolution does not look into.
SureWrites::Formula SureWrites::encodeOpaque(Value *V) {
  unsigned Bits = V->getType()->getIntegerBitWidth();
  // The first argument is the runtime's own.
  if (auto *Arg = dyn_cast<Argument>(V))
    return node(Opcode::Param, Bits, Arg->getArgNo() - 1, 0);

  Value *A, *B;
  CmpPredicate Predicate;
  bool IsDivision = match(V, m_SDiv(m_Value(A), m_Value(B)));
  if ((!IsDivision && !match(V, m_ICmp(Predicate, m_Value(A), m_Value(B)))) ||
      !A->getType()->isIntegerTy())
    return std::nullopt;
  Formula LHS = encode(SE.getSCEV(A)), RHS = encode(SE.getSCEV(B));
  if (IsDivision)
    return node(Opcode::SDiv, Bits, LHS, RHS);

  if (ICmpInst::isGT(Predicate) || ICmpInst::isLE(Predicate))
    std::swap(LHS, RHS);
  Opcode Less = ICmpInst::isSigned(Predicate) ? Opcode::SLT : Opcode::ULT;
  Formula Test =
      node(ICmpInst::isEquality(Predicate) ? Opcode::EQ : Less, 1, LHS, RHS);
  return Predicate == ICmpInst::ICMP_NE ||
                 ICmpInst::isNonStrictPredicate(Predicate)
             ? negate(Test)
             : Test;
}

static std::optional<Opcode> opcodeOf(const SCEV *S) {
  switch (S->getSCEVType()) {
  case scTruncate:
  case scZeroExtend:
    return Opcode::ZExt;
  case scSignExtend:
    return Opcode::SExt;
  case scAddExpr:
    return Opcode::Add;
  case scMulExpr:
    return Opcode::Mul;
  case scUDivExpr:
    return Opcode::UDiv;
  case scUMinExpr:
  case scSequentialUMinExpr:
    return Opcode::UMin;
  case scUMaxExpr:
    return Opcode::UMax;
  case scSMinExpr:
    return Opcode::SMin;
  case scSMaxExpr:
    return Opcode::SMax;
  default:
    return std::nullopt;
  }
}

SureWrites::Formula SureWrites::encodeOperation(const SCEV *S) {
  if (!S->getType()->isIntegerTy() || S->getType()->getIntegerBitWidth() > 64)
    return std::nullopt;
  unsigned Bits = S->getType()->getIntegerBitWidth();
  if (auto *Constant = dyn_cast<SCEVConstant>(S))
    return constant(Bits, Constant->getAPInt().getZExtValue());
  if (auto *Unknown = dyn_cast<SCEVUnknown>(S))
    return encodeOpaque(Unknown->getValue());

  std::optional<Opcode> Op = opcodeOf(S);
  if (!Op)
    return std::nullopt;
  Formula Result = encode(S->operands().front());
  if (isa<SCEVCastExpr>(S))
    return node(*Op, Bits, Result, Result);
  for (const SCEV *Operand : S->operands().drop_front())
    Result = node(*Op, Bits, Result, encode(Operand));
  return Result;
}

SureWrites::Formula SureWrites::encode(const SCEV *S) {
  if (auto It = Encoded.find(S); It != Encoded.end())
    return It->second;
  Formula Result = encodeOperation(S);
  return Encoded[S] = Result;
}

/// The index of a store that runs is not poison, so its nsw operations did not
/// wrap. ScalarEvolution uses that only if the store runs whenever its loop's
/// header does.
const SCEV *SureWrites::signExtendIndex(Value *Index, unsigned Depth) {
  Type *Int64 = Type::getInt64Ty(Index->getContext());
  auto Extend = [&](Value *V) { return signExtendIndex(V, Depth + 1); };
  Value *A, *B;
  uint64_t Shift;
  if (Depth < MaxIndexDepth) {
    if (match(Index, m_SExtLike(m_Value(A))))
      return Extend(A);
    if (match(Index, m_NSWAddLike(m_Value(A), m_Value(B))))
      return SE.getAddExpr(Extend(A), Extend(B));
    if (match(Index, m_NSWMul(m_Value(A), m_Value(B))))
      return SE.getMulExpr(Extend(A), Extend(B));
    if (match(Index, m_NSWShl(m_Value(A), m_ConstantInt(Shift))) && Shift < 63)
      return SE.getMulExpr(Extend(A), SE.getConstant(Int64, 1ULL << Shift));
  }
  return SE.getTruncateOrSignExtend(SE.getSCEV(Index), Int64);
}

const SCEV *SureWrites::offsetFrom(Argument &Pointer, Value *Address) {
  auto *GEP = dyn_cast<GEPOperator>(Address);
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Fixed(64, 0);
  if (!GEP || !GEP->collectOffset(Model.getDataLayout(), 64, Indices, Fixed))
    return SE.getMinusSCEV(SE.getSCEV(Address), SE.getSCEV(&Pointer));

  SmallVector<const SCEV *> Terms = {
      offsetFrom(Pointer, GEP->getPointerOperand()), SE.getConstant(Fixed)};
  if (isa<SCEVCouldNotCompute>(Terms.front()))
    return Terms.front();
  for (auto &[Index, Scale] : Indices)
    Terms.push_back(
        SE.getMulExpr(signExtendIndex(Index, 0), SE.getConstant(Scale)));
  return SE.getAddExpr(Terms);
}

/// A condition under which \p BB runs in each whole iteration of \p Scope, or
/// in the kernel if that is null.
SureWrites::Formula SureWrites::whenReached(BasicBlock *BB, Loop *Scope) {
  BasicBlock *Top = Scope ? Scope->getHeader() : &Model.getEntryBlock();
  Formula Condition = constant(1, 1);
  while (Condition && BB != Top) {
    BasicBlock *Above = DT.getNode(BB)->getIDom()->getBlock();
    if (!PDT.dominates(BB, Above)) {
      auto *Branch = dyn_cast<BranchInst>(Above->getTerminator());
      if (!Branch || !is_contained(Branch->successors(), BB) ||
          Loops.getLoopFor(Above) != Scope)
        return std::nullopt;
      // The trip count accounts for the loop's own test.
      if (!Scope || !Scope->isLoopExiting(Above)) {
        Formula Taken = encode(SE.getSCEV(Branch->getCondition()));
        Condition = both(Condition,
                         Branch->getSuccessor(0) == BB ? Taken : negate(Taken));
      }
    }
    BB = Above;
  }
  return Condition;
}

/// Whether threads in \p L may agree on who writes what, other than through
/// the worksharing that the model has accounted for.
static bool coordinatesThreads(const Loop &L) {
  return any_of(L.blocks(), [](BasicBlock *BB) {
    return any_of(*BB, [](Instruction &I) {
      auto *Call = dyn_cast<CallBase>(&I);
      return I.isAtomic() ||
             (Call && isRuntimeFunction(Call->getCalledFunction()));
    });
  });
}

bool SureWrites::describeWrite(Instruction &Write, Argument &Pointer,
                               access_summary::Param &Result) {
  Type *Int64 = Type::getInt64Ty(Write.getContext());
  const SCEV *Offset, *Size;
  if (auto *Mem = dyn_cast<MemIntrinsic>(&Write)) {
    Offset = offsetFrom(Pointer, Mem->getDest());
    Size = SE.getTruncateOrZeroExtend(SE.getSCEV(Mem->getLength()), Int64);
  } else {
    Offset = offsetFrom(Pointer, getLoadStorePointerOperand(&Write));
    Size = SE.getStoreSizeOfExpr(Int64, getLoadStoreType(&Write));
  }

  Formula Condition = constant(1, 1);
  BasicBlock *BB = Write.getParent();
  for (Loop *L = Loops.getLoopFor(BB); L; L = L->getParentLoop()) {
    auto *Walk = dyn_cast<SCEVAddRecExpr>(Offset);
    BasicBlock *Exiting = L->getExitingBlock();
    const SCEV *Count = SE.getBackedgeTakenCount(L);
    if (!Walk || Walk->getLoop() != L || !Walk->isAffine() || !Exiting ||
        (Exiting != L->getHeader() && Exiting != L->getLoopLatch()) ||
        isa<SCEVCouldNotCompute>(Count) || coordinatesThreads(*L))
      return false;
    Count = SE.getTruncateOrZeroExtend(Count, Int64);
    if (BB == Exiting || Exiting == L->getLoopLatch())
      Count = SE.getAddExpr(Count, SE.getOne(Int64));

    Formula IsDense =
        node(Opcode::EQ, 1, encode(Size), encode(Walk->getStepRecurrence(SE)));
    Condition = both(Condition, both(IsDense, whenReached(BB, L)));
    Offset = Walk->getStart();
    Size = SE.getMulExpr(Size, Count);
    BB = L->getLoopPreheader();
    if (!BB)
      return false;
  }
  if (isa<SCEVCouldNotCompute>(Offset))
    return false;

  Condition = both(Condition, whenReached(BB, nullptr));
  Formula First = encode(Offset), Length = encode(Size);
  if (!Condition || !First || !Length)
    return false;
  Result.Condition = *Condition;
  Result.Offset = *First;
  Result.Size = *Length;
  return true;
}

bool SureWrites::describe(Argument &Pointer, access_summary::Param &Result) {
  if (Model.getDataLayout().getIndexTypeSizeInBits(Pointer.getType()) != 64)
    return false;
  SmallVector<Instruction *> Writes;
  for (Instruction &I : instructions(Model)) {
    Value *Address = nullptr;
    if (auto *Store = dyn_cast<StoreInst>(&I))
      Address = Store->getPointerOperand();
    else if (auto *Mem = dyn_cast<MemIntrinsic>(&I))
      Address = Mem->getDest();
    if (Address && DT.isReachableFromEntry(I.getParent()) &&
        SE.getPointerBase(SE.getSCEV(Address)) == SE.getSCEV(&Pointer))
      Writes.push_back(&I);
  }
  // The deepest is the likeliest to cover a whole array.
  stable_sort(Writes, [&](Instruction *A, Instruction *B) {
    return Loops.getLoopDepth(A->getParent()) >
           Loops.getLoopDepth(B->getParent());
  });

  size_t NumNodes = Nodes.size();
  for (Instruction *Write : Writes) {
    if (describeWrite(*Write, Pointer, Result))
      return true;
    Nodes.truncate(NumNodes);
    Encoded.clear();
  }
  return false;
}
