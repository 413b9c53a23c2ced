//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Integers and pointers as polynomials.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/IndexAnalysis.h"
#include "polly/Nest/Operations.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace polly::nest {

static constexpr unsigned MaxDepth = 200;
static constexpr unsigned MaxArms = 4;

unsigned widthOf(const Value *V) {
  return V->getType()->isPointerTy() ? 64 : V->getType()->getIntegerBitWidth();
}

bool isIndexType(const Type *Ty) {
  return Ty->isPointerTy()
             ? Ty->getPointerAddressSpace() == 0
             : Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64;
}

Index constantIndex(int64_t C) { return {{C}, false, {}, true, C >= 0}; }

Index exact(Index I, unsigned Bits, bool Signed) {
  if (Signed ? I.Signed : I.Unsigned)
    return I;
  if (I.isSingle() && I.poly().isConstant() && Bits < 64) {
    uint64_t C = I.poly().constant();
    I.Arms[0] = Signed ? SignExtend64(C, Bits) : int64_t(C & maxUIntN(Bits));
    I.Signed = I.Unsigned = false;
  }
  unsigned Room = std::min(Signed ? Bits - 1 : Bits, 62U);
  for (const Polynomial &P : I.Arms) {
    // The guard keeps the parameters of any need far below 2^63, so one need is
    // enough for their sum.
    bool Fits = Bits == 64 && P.isAffine() &&
                all_of(P.terms(), [](const Polynomial::Term &T) {
                  return isIntN(T.Monomial ? 10 : 60, T.Coefficient);
                });
    if (!Signed && !I.Unsigned)
      I.Needs = I.Needs & atMost(0, P);
    if (Signed && !I.Unsigned && !Fits)
      I.Needs = I.Needs & atMost(-(int64_t(1) << Room), P);
    if (!I.Signed && (!Fits || P.usesAny(isParameter)))
      I.Needs = I.Needs & less(P, int64_t(1) << Room);
  }
  I.Unsigned |= !Signed;
  I.Signed |= Signed || Bits == 64;
  return I;
}

IndexAnalysis::IndexAnalysis(Nest &N, LoopInfo &LI, DominatorTree &DT,
                             AAResults &AA)
    : N(N), LI(LI), DT(DT), AA(AA), DL(N.Root.getHeader()->getDataLayout()),
      Known(1) {
  for (BasicBlock *BB : N.Root.blocks())
    for (Instruction &I : *BB)
      if (isa<StoreInst, MemIntrinsic>(I))
        Writes.push_back(&I);
  SmallVector<Loop *, 4> Loops = N.Root.getLoopsInPreorder();
  for (Loop *L : Loops)
    Leaders[L].Counter = N.addCounter(locationOf(*L));
  for (Loop *L : Loops)
    leader(*L);
  // Find the tables of rows first: an integer in one is a row's length.
  for (BasicBlock *BB : N.Root.blocks())
    for (Instruction &I : *BB)
      if (isa<LoadInst>(I) && I.getType()->isPointerTy())
        evaluateInPlace(&I);
  Known.back().clear();
}

bool IndexAnalysis::exclude(ArrayRef<const Value *> Loads) {
  Excluded.insert_range(Loads);
  Known.back().clear();
  return none_of(make_second_range(Sources), [&](ArrayRef<Instruction *> Same) {
    return Excluded.contains(Same[0]) && !all_equal(Same);
  });
}

bool IndexAnalysis::mayBeWritten(const LoadInst &Load,
                                 bool ThroughItsBase) const {
  const Value *Base = getUnderlyingObject(Load.getPointerOperand());
  return any_of(Writes, [&](const Instruction *Write) {
    MemoryLocation Written = wholeObject(*Write);
    return (!ThroughItsBase || getUnderlyingObject(Written.Ptr) == Base) &&
           !AA.isNoAlias(Written, wholeObject(Load));
  });
}

bool IndexAnalysis::mayBeStale(const Polynomial &P) const {
  return P.usesAny([&](Symbol S) {
    if (!isParameter(S))
      return false;
    const Parameter &Used = N.parameter(S);
    if (auto *Load = dyn_cast_or_null<LoadInst>(Used.V))
      return Used.Kind == Parameter::Operation && Used.Ty->isIntegerTy() &&
             mayBeWritten(*Load, false);
    return any_of(Used.Operands, [&](auto &O) { return mayBeStale(O); });
  });
}
const Loop *IndexAnalysis::scopeOf(const Value *V) const {
  const auto *I = dyn_cast<Instruction>(V);
  return I && N.Root.contains(I) ? LI.getLoopFor(I->getParent()) : nullptr;
}

bool IndexAnalysis::isRowField(Symbol S) const {
  return isParameter(S) && N.parameter(S).Kind == Parameter::RowField;
}

bool IndexAnalysis::isInvariant(const Polynomial &P) const {
  return P.isValid() && !P.usesAny([](Symbol S) { return !isParameter(S); }) &&
         !N.hiddenCounters(P);
}

std::optional<Index> IndexAnalysis::evaluate(Value *V, const Loop *Scope) {
  std::optional<Index> I = evaluateInPlace(V);
  // Seen from outside a loop, its counter has its last value.
  for (const Loop *L = scopeOf(V);
       I && L && N.Root.contains(L) && !(Scope && L->contains(Scope));
       L = L->getParentLoop()) {
    Symbol X = Leaders[L].Counter;
    auto Uses = [&](const Polynomial &P) {
      return P.uses(X) || N.hiddenCounters(P) & setOf(X);
    };
    if (none_of(I->Arms, Uses) && none_of(I->Needs, Uses))
      continue;
    std::optional<LoopShape> Shape = shape(*L);
    if (!Shape || Shape->Stays.size() != 1 || Shape->Stays[0].slope(X) != -1)
      return std::nullopt;
    Polynomial Last = Shape->Stays[0] + X + 1;
    for (Polynomial &P : concat<Polynomial>(I->Arms, I->Needs)) {
      P = P.map([&](Symbol S) -> Polynomial {
        if (!isParameter(S) || N.parameter(S).Kind != Parameter::Parity)
          return S == X ? Last : S;
        return parity(N.parameter(S).Operands[0].substitute(X, Last));
      });
      if (Uses(P))
        return std::nullopt;
    }
  }
  return I;
}

Symbol IndexAnalysis::derived(Parameter::KindTy Kind,
                              ArrayRef<Polynomial> Operands) {
  return N.addParameter({Kind,
                         Type::getInt64Ty(N.Root.getHeader()->getContext()),
                         nullptr, SmallVector<Polynomial, 2>(Operands)});
}

Polynomial IndexAnalysis::parity(const Polynomial &P) {
  Polynomial Even = derived(Parameter::Parity, P - P.constant());
  return P.constant() % 2 ? 1 - Even : Even;
}

/// \p I as one polynomial, in which a minimum or maximum is a parameter.
std::optional<Index> IndexAnalysis::collapsed(std::optional<Index> I) {
  I = withRowLengths(I);
  if (!I || I->isSingle())
    return I;
  if (any_of(I->Arms, [](const Polynomial &P) { return P.usesAny(isLocal); }))
    return std::nullopt;
  I->Arms = {
      derived(I->IsGreatest ? Parameter::Greatest : Parameter::Least, I->Arms)};
  return I;
}

std::optional<Index> IndexAnalysis::evaluateSigned(Value *V,
                                                   const Loop *Scope) {
  std::optional<Index> I = withRowLengths(evaluate(V, Scope));
  if (!I || !I->isSingle())
    return std::nullopt;
  return exact(*I, widthOf(V), true);
}

std::optional<Index> IndexAnalysis::operand(User &U, unsigned Number) {
  return evaluate(U.getOperand(Number), scopeOf(&U));
}

std::optional<Index> IndexAnalysis::evaluateInPlace(Value *V) {
  if (!isIndexType(V->getType()) || Fuel == 0 || Depth == MaxDepth)
    return std::nullopt;
  if (auto *C = dyn_cast<ConstantInt>(V)) {
    if (C->getValue().isSignedIntN(63))
      return constantIndex(C->getSExtValue());
    return std::nullopt;
  }
  // What failed in an outer map may succeed with more supposed.
  for (auto &Map : reverse(Known))
    if (auto It = Map.find(V);
        It != Map.end() && (It->second || &Map == &Known.back()))
      return It->second;

  --Fuel;
  ++Depth;
  std::optional<Index> Result;
  auto *Phi = dyn_cast<PHINode>(V);
  if (Phi && scopeOf(Phi)) {
    Result = evaluateUnchanging(*Phi, true);
    if (!Result)
      Result = LI.isLoopHeader(Phi->getParent()) ? evaluateInduction(*Phi)
                                                 : evaluateMerge(*Phi);
    if (!Result)
      Result = evaluateUnchanging(*Phi, false);
  } else {
    if (auto *Op = dyn_cast<Operator>(V))
      Result = evaluateOperator(*Op);
    // An address may have only one pointer in it.
    auto IsPointer = [&](Symbol S) { return N.parameter(S).Ty->isPointerTy(); };
    if (Result && !V->getType()->isPointerTy() && isInvariant(Result->poly()) &&
        Result->poly().usesAny(IsPointer))
      Result.reset();
    if (!Result || !all_of(Result->Arms, std::mem_fn(&Polynomial::isValid)))
      Result = evaluateOpaque(V);
  }
  --Depth;
  return Known.back()[V] = Result;
}

std::optional<Index> IndexAnalysis::evaluateArithmetic(User &U, unsigned Opcode,
                                                       bool NoSignedWrap,
                                                       bool NoUnsignedWrap) {
  std::optional<Index> L = operand(U, 0), R = L ? operand(U, 1) : std::nullopt;
  if (!R)
    return std::nullopt;
  unsigned Bits = widthOf(U.getOperand(0));
  if (Opcode == Instruction::Shl) {
    uint64_t Shift = 0;
    if (!match(U.getOperand(1), m_ConstantInt(Shift)) || Shift > 30)
      return std::nullopt;
    R = constantIndex(int64_t(1) << Shift);
    Opcode = Instruction::Mul;
  }
  if (Opcode == Instruction::Mul) {
    L = collapsed(L);
    R = collapsed(R);
    auto Varies = [&](const Polynomial &P) {
      return countersOf(P) || N.hiddenCounters(P);
    };
    if (!L || !R || (Varies(L->poly()) && Varies(R->poly())))
      return std::nullopt;
  }
  // Only bounds are worth keeping apart, and they are affine.
  if ((!L->isSingle() || !R->isSingle()) &&
      ((!L->isSingle() && !R->isSingle()) || !L->poly().isAffine() ||
       !R->poly().isAffine()) &&
      !((L = collapsed(L)) && (R = collapsed(R))))
    return std::nullopt;

  Index Result;
  Result.Needs = L->Needs & R->Needs;
  Result.Signed = NoSignedWrap && L->Signed && R->Signed;
  Result.Unsigned = NoUnsignedWrap && L->Unsigned && R->Unsigned;
  Result.IsGreatest = R->isSingle()
                          ? L->IsGreatest
                          : R->IsGreatest != (Opcode == Instruction::Sub);
  for (const Polynomial &A : L->Arms)
    for (const Polynomial &B : R->Arms)
      Result.Arms.push_back(Opcode == Instruction::Add   ? A + B
                            : Opcode == Instruction::Sub ? A - B
                                                         : A * B);
  return Result.isSingle() ? Result : exact(Result, Bits, true);
}

std::optional<Index> IndexAnalysis::evaluateOperator(User &U) {
  unsigned Opcode = Operator::getOpcode(&U);
  unsigned Bits = widthOf(&U);
  auto Narrowed = [&](Value *V, unsigned To,
                      bool Signed) -> std::optional<Index> {
    std::optional<Index> I = withRowLengths(evaluate(V, scopeOf(&U)));
    // An invariant that is cut short was meant to be.
    if (!I || (To < 32 && isInvariant(I->poly()) && !I->poly().isConstant()))
      return std::nullopt;
    if (To != widthOf(V))
      I->Signed = I->Unsigned = false;
    I = exact(*I, To, Signed);
    I->Signed = true;
    return I;
  };
  Value *X = nullptr;
  const APInt *C = nullptr, *Same = nullptr;

  switch (Opcode) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::Shl: {
    auto &Op = cast<OverflowingBinaryOperator>(U);
    return evaluateArithmetic(U, Opcode, Op.hasNoSignedWrap(),
                              Op.hasNoUnsignedWrap());
  }
  case Instruction::Or:
    if (match(&U, m_DisjointOr(m_Value(), m_Value())))
      return evaluateArithmetic(U, Instruction::Add, true, true);
    return std::nullopt;
  case Instruction::URem:
  case Instruction::SRem:
    return match(U.getOperand(1), m_SpecificInt(2)) ? evaluateParity(U)
                                                    : std::nullopt;
  case Instruction::Xor:
    if (std::optional<Index> I = operand(U, 0);
        I && match(U.getOperand(1), m_One()) && Bits > 1)
      for (Symbol S : I->poly().symbols())
        if (isParameter(S) && N.parameter(S).Kind == Parameter::Parity &&
            (I->poly() == S || I->poly() + S == 1))
          return Index{{1 - I->poly()}, false, I->Needs, true, true};
    if (std::optional<Index> I = operand(U, 0);
        I && match(U.getOperand(1), m_AllOnes())) {
      for (Polynomial &P : I->Arms)
        P = -P - 1;
      return Index{I->Arms, !I->IsGreatest, I->Needs, I->Signed, false};
    }
    return std::nullopt;
  case Instruction::And:
    if (match(U.getOperand(1), m_One()) && Bits > 1)
      return evaluateParity(U);
    // A wide mask is a zero extension, and a narrow one a modulo.
    if (match(&U, m_And(m_Value(X), m_APInt(C))) && C->isMask() &&
        C->popcount() >= 29 && C->popcount() < Bits)
      return Narrowed(X, C->popcount(), false);
    return std::nullopt;
  case Instruction::SExt:
  case Instruction::ZExt:
    X = U.getOperand(0);
    return Narrowed(X, widthOf(X), Opcode == Instruction::SExt);
  case Instruction::Trunc: {
    std::optional<Index> I = withRowLengths(operand(U, 0));
    auto *Trunc = dyn_cast<TruncInst>(&U);
    if (!I || !Trunc || (Bits < 32 && isInvariant(I->poly())))
      return std::nullopt;
    I->Signed &= Trunc->hasNoSignedWrap();
    I->Unsigned &= Trunc->hasNoUnsignedWrap();
    return I->isSingle() ? *I : exact(*I, Bits, true);
  }
  case Instruction::Freeze: {
    // The flags that made the operand exact may not hold.
    std::optional<Index> I = operand(U, 0);
    if (!I || !I->isSingle())
      return std::nullopt;
    I->Signed = I->Unsigned = false;
    return I;
  }
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr:
    return Bits == 64 ? operand(U, 0) : std::nullopt;
  case Instruction::AShr:
  case Instruction::LShr: {
    if (!match(U.getOperand(1), m_APInt(C)) || C->uge(std::min(Bits, 62U)))
      return std::nullopt;
    bool Signed = Opcode == Instruction::AShr;
    std::optional<Index> I = Narrowed(U.getOperand(0), Bits, Signed);
    if (match(U.getOperand(0), m_Shl(m_Value(X), m_APInt(Same))) && *Same == *C)
      return C->isZero() ? I : Narrowed(X, Bits - C->getZExtValue(), Signed);
    if (!I || !I->isSingle() || C->isZero() || isInvariant(I->poly()))
      return std::nullopt;
    std::optional<Polynomial> P =
        I->poly().divideExactly(int64_t(1) << C->getZExtValue());
    if (!P)
      return std::nullopt;
    I->Arms[0] = *P;
    return I;
  }
  case Instruction::GetElementPtr:
    return evaluateAddress(U);
  case Instruction::ExtractValue:
    if (match(&U, m_ExtractValue<0>(m_Value(X))))
      if (auto *Op = dyn_cast<WithOverflowInst>(X))
        return evaluateArithmetic(*Op, Op->getBinaryOp(), false, false);
    return std::nullopt;
  case Instruction::Select:
  case Instruction::Call:
    return scopeOf(&U) ? evaluateChoice(cast<Instruction>(U)) : std::nullopt;
  default:
    return std::nullopt;
  }
}

std::optional<Index> IndexAnalysis::evaluateAddress(User &U) {
  std::optional<Index> Address = operand(U, 0);
  if (!Address || !Address->isSingle())
    return std::nullopt;
  Polynomial &P = Address->Arms[0];
  for (auto It = gep_type_begin(U), End = gep_type_end(U); It != End; ++It) {
    std::optional<Index> I = collapsed(evaluate(It.getOperand(), scopeOf(&U)));
    if (!I || It.getIndexedType()->isScalableTy())
      return std::nullopt;
    if (widthOf(It.getOperand()) < 64)
      I = exact(*I, widthOf(It.getOperand()), true);
    Address->Needs = Address->Needs & I->Needs;
    if (StructType *Struct = It.getStructTypeOrNull())
      P = P + int64_t(DL.getStructLayout(Struct)->getElementOffset(
                  I->poly().constant()));
    else
      P = P + I->poly() * int64_t(It.getSequentialElementStride(DL));
  }
  Address->Signed = Address->Unsigned = false;
  return Address;
}

/// The parity of \p V, if that counts the steps of an outer loop.
std::optional<Index> IndexAnalysis::turn(Value *V, const Loop *Scope) {
  std::optional<Index> I = evaluate(V, Scope);
  if (!I || !I->isSingle() || !I->poly().isAffine())
    return std::nullopt;
  SmallVector<Symbol, 4> Symbols = I->poly().symbols();
  if (Symbols.size() != 1 || none_of(Leaders, [&](const auto &Entry) {
        return Entry.second.Counter == Symbols[0] &&
               !Entry.first->isInnermost();
      }))
    return std::nullopt;
  return Index{{parity(I->poly())}, false, I->Needs, true, true};
}

std::optional<Index> IndexAnalysis::evaluateParity(User &U) {
  std::optional<Index> I = turn(U.getOperand(0), scopeOf(&U));
  if (I && Operator::getOpcode(&U) == Instruction::SRem)
    I->Needs =
        exact(exact(*operand(U, 0), widthOf(&U), true), widthOf(&U), false)
            .Needs;
  return I;
}
std::optional<Index> IndexAnalysis::evaluateSelect(Instruction &I) {
  std::optional<Index> Test = operand(I, 0);
  if (Test && Test->isSingle() && Test->Needs.empty() &&
      Test->poly().isConstant())
    return operand(I, Test->poly().constant() % 2 ? 1 : 2);
  std::optional<Index> L = operand(I, 1), R = L ? operand(I, 2) : std::nullopt;
  if (!R)
    return std::nullopt;

  // One of two buffers, by turns.
  CmpPredicate Predicate;
  Value *X = nullptr;
  bool IsOdd = match(I.getOperand(0), m_Trunc(m_Value(X)));
  if (match(I.getOperand(0),
            m_ICmp(Predicate, m_And(m_Value(X), m_One()), m_Zero())) &&
      ICmpInst::isEquality(Predicate))
    IsOdd = Predicate == ICmpInst::ICMP_NE;
  else if (!IsOdd)
    X = nullptr;
  if (std::optional<Index> Turn = X ? turn(X, scopeOf(&I)) : std::nullopt;
      Turn && L->isSingle() && R->isSingle() &&
      isInvariant(L->poly() - R->poly())) {
    if (!IsOdd)
      std::swap(L, R);
    return Index{{R->poly() + Turn->poly() * (L->poly() - R->poly())},
                 false,
                 L->Needs & R->Needs & Turn->Needs};
  }

  // `x < n ? x : n - 1` is a minimum.
  auto *Compare = dyn_cast<ICmpInst>(I.getOperand(0));
  std::optional<Index> A = Compare ? collapsed(operand(*Compare, 0))
                                   : std::nullopt,
                       B = A ? collapsed(operand(*Compare, 1)) : std::nullopt;
  if (!B || !(L = withRowLengths(L)) || !(R = withRowLengths(R)) ||
      I.getType()->isPointerTy() || !Compare->isRelational())
    return std::nullopt;
  unsigned Bits = widthOf(Compare->getOperand(0));
  A = exact(exact(*A, Bits, true), Bits, Compare->isSigned());
  B = exact(exact(*B, Bits, true), Bits, Compare->isSigned());
  Polynomial Margin = B->poly() - A->poly();
  if (ICmpInst::isGT(Compare->getPredicate()) ||
      ICmpInst::isGE(Compare->getPredicate()))
    Margin = -Margin;
  Margin = Margin - Compare->isStrictPredicate();
  L = exact(*L, widthOf(&I), true);
  L->Needs = L->Needs & A->Needs & B->Needs;
  R = exact(*R, widthOf(&I), true);
  if (!L->isSingle() && !R->isSingle())
    return std::nullopt;
  // In `x < 0 ? 0 : min(x, n)`, the other limit must lie beyond this one.
  Index &Wide = L->isSingle() ? *R : *L, &Limit = L->isSingle() ? *L : *R;
  for (bool Greatest : {false, true})
    for (const Polynomial &Arm : Wide.Arms) {
      Polynomial Gap = (Arm - Limit.poly()) * (&Wide == &*R ? 1 : -1);
      Polynomial Slack = (Greatest ? -Gap : Gap) - Margin;
      if ((Slack != 0 && Slack != 1) ||
          (!Wide.isSingle() && Wide.IsGreatest == Greatest))
        continue;
      for (const Polynomial &Other : Wide.Arms)
        if (Other != Arm)
          Limit.Needs = Limit.Needs & (Greatest ? atMost(Limit.poly(), Other)
                                                : atMost(Other, Limit.poly()));
      return extremum(*L, *R, Greatest);
    }
  return std::nullopt;
}

std::optional<Index> IndexAnalysis::evaluateChoice(Instruction &I) {
  if (isa<SelectInst>(I))
    return evaluateSelect(I);
  auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I);
  if (!MinMax && !match(&I, m_Intrinsic<Intrinsic::usub_sat>()))
    return std::nullopt;
  std::optional<Index> L = withRowLengths(operand(I, 0)),
                       R = withRowLengths(operand(I, 1));
  if (!L || !R)
    return std::nullopt;
  for (Index *Side : {&*L, &*R}) {
    *Side = exact(*Side, widthOf(&I), true);
    if (!MinMax || !MinMax->isSigned())
      *Side = exact(*Side, widthOf(&I), false);
  }
  if (MinMax)
    return extremum(*L, *R, MinMax->isMax());
  if (!L->isSingle() || !R->isSingle())
    return std::nullopt;
  return extremum({{L->poly() - R->poly()}, false, L->Needs & R->Needs},
                  constantIndex(0), true);
}

std::optional<Index> IndexAnalysis::extremum(Index L, Index R, bool Greatest) {
  for (Index *Side : {&L, &R})
    if (!Side->isSingle() && Side->IsGreatest != Greatest) {
      std::optional<Index> One = collapsed(*Side);
      if (!One)
        return std::nullopt;
      *Side = *One;
    }
  Index Result{L.Arms, Greatest, L.Needs & R.Needs, true,
               L.Unsigned && R.Unsigned};
  append_range(Result.Arms, R.Arms);
  if (Result.Arms.size() > MaxArms ||
      all_of(Result.Arms, [&](const Polynomial &P) { return isInvariant(P); }))
    return std::nullopt;

  // In `min(n, length - i * n)`, the last chunk may be short. Take it that it
  // is not: that the length, an affine term, is large.
  auto IsAffine = [](const Polynomial &P) {
    return P.isAffine() && !P.usesAny(isLocal);
  };
  if (all_of(Result.Arms, IsAffine))
    return Result;
  auto Size = [&](const Polynomial &P) {
    double Sum = 0;
    for (const Polynomial::Term &T : P.terms())
      if (T.Monomial <= UINT16_MAX && isParameter(Symbol(T.Monomial)))
        Sum += double(T.Coefficient);
    return std::pair(Sum, !P.isAffine());
  };
  auto BySize = [&](const Polynomial &A, const Polynomial &B) {
    return Greatest ? Size(B) < Size(A)
                    : IsAffine(A) && (!IsAffine(B) || Size(A) < Size(B));
  };
  Polynomial Chosen = *min_element(Result.Arms, BySize);
  SmallVector<Polynomial, 1> Kept = {Chosen};
  for (const Polynomial &P : Result.Arms)
    if (P != Chosen && IsAffine(P) && IsAffine(Chosen))
      Kept.push_back(P);
    else
      Result.Needs =
          Result.Needs & (Greatest ? atMost(P, Chosen) : atMost(Chosen, P));
  Result.Arms = Kept;
  return Result;
}

std::optional<Index> IndexAnalysis::evaluateOpaque(Value *V) {
  Index Result{{}, false, {}, true, isa<ZExtInst>(V)};
  if (!scopeOf(V)) {
    Result.Arms = {N.addParameter({Parameter::Input, V->getType(), V})};
    return Result;
  }
  auto &I = cast<Instruction>(*V);
  auto *Load = dyn_cast<LoadInst>(&I);
  if (!isa<BinaryOperator, CastInst, ICmpInst, SelectInst, MinMaxIntrinsic,
           SaturatingInst, FreezeInst>(I) &&
      !(Load && Load->isSimple() && !Excluded.contains(Load)))
    return std::nullopt;

  Parameter P{Parameter::Operation, V->getType(), V};
  for (unsigned Number : seq(I.getNumOperands() - isa<CallInst>(I))) {
    std::optional<Index> Operand = operand(I, Number);
    if (!I.getOperand(Number)->getType()->isPointerTy())
      Operand = withRowLengths(Operand);
    if (!Operand || !Operand->isSingle() || !isInvariant(Operand->poly()))
      return Load ? evaluateRowField(*Load) : std::nullopt;
    if (I.getOperand(Number)->getType()->isPointerTy() &&
        N.baseOf(Operand->poly()) == Symbol::None)
      return std::nullopt;
    P.Operands.push_back(Operand->poly());
    Result.Needs = Result.Needs & Operand->Needs;
  }
  if (Load && mayBeWritten(*Load, true))
    return std::nullopt;
  Symbol S = N.addParameter(std::move(P));
  Sources[S].push_back(&I);
  Result.Arms = {S};
  return Result;
}

std::optional<Index> IndexAnalysis::evaluateRowField(LoadInst &Load) {
  std::optional<Index> Address = operand(Load, 0);
  if (!Address || !Address->poly().isAffine() || widthOf(&Load) != 64 ||
      Address->poly().usesAny(
          [&](Symbol S) { return N.hiddenCounters(S) || isLocal(S); }))
    return std::nullopt;
  Symbol Table = N.baseOf(Address->poly());
  if (Load.getType()->isPointerTy() && Table != Symbol::None)
    Tables.push_back(Table);
  if (!is_contained(Tables, Table))
    return std::nullopt;
  Symbol S = N.addParameter(
      {Parameter::RowField, Load.getType(), &Load, {Address->poly()}});
  Sources[S].push_back(&Load);
  return Index{{S}, false, Address->Needs, true, false};
}

/// Replaces `end - begin` or `length`, as read from a table of rows, by a
/// parameter.
std::optional<Index> IndexAnalysis::withRowLengths(std::optional<Index> I) {
  if (!I)
    return std::nullopt;
  for (Polynomial &P : I->Arms) {
    Polynomial Sum;
    std::pair<int64_t, int64_t> LastField(INT64_MIN, 0);
    for (Symbol S : P.symbols())
      if (isRowField(S)) {
        Sum = Sum + S * P.slope(S);
        LastField = std::max(
            LastField, {N.parameter(S).Operands[0].constant(), P.slope(S)});
      }
    if (Sum.isZero())
      continue;
    int64_t Sign = LastField.second > 0 ? 1 : -1;
    Symbol Length = derived(Parameter::RowLength, Sum * Sign);
    P = P - Sum + Length * Sign;
  }
  return I;
}

} // namespace polly::nest
