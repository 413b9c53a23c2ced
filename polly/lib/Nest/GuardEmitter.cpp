//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The run-time test as IR.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/GuardEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/MDBuilder.h"
#include <cmath>

using namespace llvm;

namespace polly::nest {

void GuardEmitter::check(Value *Condition) {
  if (Condition == B.getTrue())
    return;
  BasicBlock *Passed = W.block("polly.passed");
  Passed->moveAfter(B.GetInsertBlock());
  B.CreateCondBr(Condition, Passed, Fail,
                 MDBuilder(B.getContext()).createLikelyBranchWeights());
  B.SetInsertPoint(Passed);
}

Value *GuardEmitter::checked(Intrinsic::ID Operation, Value *L, Value *R) {
  Value *Pair = B.CreateBinaryIntrinsic(Operation, L, R);
  check(B.CreateNot(B.CreateExtractValue(Pair, 1)));
  return B.CreateExtractValue(Pair, 0);
}

Value *GuardEmitter::value(const Polynomial &P) {
  // The greatest magnitude that the types allow often rules overflow out.
  double Most = 0;
  for (const Polynomial::Term &T : P.terms()) {
    double Term = std::abs(double(T.Coefficient));
    for (Symbol S : T.factors()) {
      unsigned Bits = N.parameter(S).Ty->getScalarSizeInBits();
      Term *= std::ldexp(1, Bits ? int(Bits) - 1 : 63);
    }
    Most += Term;
  }
  if (Most < 0x1.8p62 || P.isConstant() || P == P.symbols().front())
    return W.value(P);
  Value *Sum = nullptr;
  for (const Polynomial::Term &T : P.terms()) {
    Value *Product =
        T.Coefficient == 1 && T.Monomial ? nullptr : W.constant(T.Coefficient);
    for (Symbol S : T.factors())
      Product = Product ? checked(Intrinsic::smul_with_overflow, W.integer(S),
                                  Product)
                        : W.integer(S);
    Sum = Sum ? checked(Intrinsic::sadd_with_overflow, Product, Sum) : Product;
  }
  return Sum;
}

Value *GuardEmitter::value(const Greatest &G) {
  Value *Result = nullptr;
  for (const Polynomial &P : G)
    Result = W.greatest(Result, value(P));
  return Result;
}

std::pair<Value *, Value *> GuardEmitter::hull(ArrayRef<Interval> Parts) {
  Value *Low = nullptr, *High = nullptr;
  for (const Interval &I : Parts) {
    Low = W.least(Low, value(I.Low));
    Value *Top = nullptr;
    for (const Polynomial &P : I.NegatedHigh)
      Top = W.least(Top, value(-P));
    High = W.greatest(High, Top);
  }
  return {Low, High};
}

void GuardEmitter::take(const step::Require &Step) {
  Value *Any = nullptr;
  for (const Polynomial &P : Step.AnyOf) {
    // Keep a lone parameter bare, so that it needs no checked arithmetic.
    Polynomial Rest = P - P.constant();
    Value *Holds =
        Rest.leading().Coefficient < 0
            ? B.CreateICmpSLE(value(-Rest), W.constant(P.constant()))
            : B.CreateICmpSGE(value(Rest), W.constant(-P.constant()));
    Any = Any ? B.CreateOr(Any, Holds) : Holds;
  }
  check(Any);
}

void GuardEmitter::take(const step::Define &Step) {
  const Parameter &P = N.parameter(Step.Defined);
  Value *V = P.V;
  if (P.Kind == Parameter::Quotient) {
    Value *Divisor = value(P.Operands[1]);
    check(B.CreateICmpSGT(Divisor, W.constant(0)));
    V = W.floorDiv(value(P.Operands[0]), Divisor);
  } else if (P.Kind > Parameter::RowField) {
    V = W.derived(P);
  } else if (P.Kind == Parameter::Operation) {
    Instruction *Copy = cast<Instruction>(P.V)->clone();
    Copy->dropUBImplyingAttrsAndUnknownMetadata();
    for (auto [Number, Operand] : enumerate(P.Operands))
      Copy->setOperand(Number,
                       W.value(Operand, Copy->getOperand(Number)->getType()));
    if (Copy->isIntDivRem())
      check(B.CreateICmpSGT(Copy->getOperand(1),
                            Constant::getNullValue(Copy->getType())));
    Copy->dropPoisonGeneratingAnnotations();
    V = B.Insert(Copy);
  }
  // The program may never have looked at it.
  if (!isGuaranteedNotToBeUndefOrPoison(V))
    V = B.CreateFreeze(V);
  W.Values[Step.Defined] =
      V->getType()->isPointerTy() ? V : B.CreateSExt(V, B.getInt64Ty());
}

Value *GuardEmitter::rowLength(const step::MeasureRow &Step, Value *Entry) {
  Value *Sum = W.constant(0);
  for (auto [Offset, Factor] : Step.Fields) {
    Value *Field = B.CreateAlignedLoad(
        B.getInt64Ty(),
        B.CreatePtrAdd(W.Values.at(Step.Table), W.plus(Entry, Offset)),
        Align(1));
    Sum = B.CreateAdd(B.CreateMul(Field, W.constant(Factor)), Sum);
  }
  return B.CreateFreeze(Sum);
}

void GuardEmitter::take(const step::MeasureRow &Step) {
  Value *Length = rowLength(Step, value(Step.Entry));
  W.Values[Step.Defined] = Length;
}
GuardEmitter::Span GuardEmitter::span(const Footprint &F) {
  Span S{F.Arr, nullptr, nullptr, W.constant(0), W.constant(0)};
  std::tie(S.Low, S.High) = hull(F.Bytes);
  if (!F.Rows.empty())
    std::tie(S.FirstRow, S.LastRow) = hull(F.Rows);
  // With offsets this small, no address in user space can wrap.
  check(B.CreateAnd(B.CreateICmpSGE(S.Low, W.constant(-(int64_t(1) << 56))),
                    B.CreateICmpSLE(S.High, W.constant(int64_t(1) << 56))));
  return S;
}

Value *GuardEmitter::rowAddress(const Span &S, Value *Row) {
  if (S.Arr->Kind == Array::Memory)
    return W.integer(S.Arr->Base);
  if (S.Arr->Kind == Array::Pair)
    return B.CreatePtrToInt(W.buffer(*S.Arr, Row), B.getInt64Ty());
  Value *Entry = W.plus(B.CreateMul(Row, W.constant(S.Arr->RowStride)), //
                        S.Arr->RowField);
  return B.CreateFreeze(B.CreateAlignedLoad(
      B.getInt64Ty(), B.CreatePtrAdd(W.Values.at(S.Arr->Base), Entry),
      Align(1)));
}

/// Rows from an allocator mostly lie in order, so each is first tested against
/// the hull of the other array's rows, or of its own earlier ones. Only if it
/// falls inside is it tested against each, for as long as \p Budget lasts.
void GuardEmitter::checkDisjoint(const Span &A, const Span &Other,
                                 AllocaInst *Budget) {
  bool IsSelf = A.Arr == Other.Arr;
  // A's row at address P meets the other's at Q if Q is within these of P.
  Value *Below = B.CreateSub(A.Low, Other.High),
        *Above = B.CreateSub(A.High, Other.Low);
  auto Misses = [&](Value *P, Value *Lowest, Value *Highest) {
    return B.CreateOr(B.CreateICmpSLT(Highest, B.CreateAdd(P, Below)),
                      B.CreateICmpSGT(Lowest, B.CreateAdd(P, Above)));
  };
  if (Other.Arr->Kind == Array::Memory) {
    Value *Q = rowAddress(Other, nullptr);
    return W.repeat(A.FirstRow, A.LastRow, W.constant(1), [&](Value *Row) {
      check(Misses(rowAddress(A, Row), Q, Q));
    });
  }

  AllocaInst *Lowest = W.variable(B.getInt64Ty()),
             *Highest = W.variable(B.getInt64Ty());
  B.CreateStore(W.constant(INT64_MAX), Lowest);
  B.CreateStore(W.constant(INT64_MIN), Highest);
  auto Include = [&](Value *Q) {
    B.CreateStore(W.least(W.load(Lowest), Q), Lowest);
    B.CreateStore(W.greatest(W.load(Highest), Q), Highest);
  };
  if (!IsSelf)
    W.repeat(Other.FirstRow, Other.LastRow, W.constant(1),
             [&](Value *Row) { Include(rowAddress(Other, Row)); });
  W.repeat(A.FirstRow, A.LastRow, W.constant(1), [&](Value *Row) {
    Value *P = rowAddress(A, Row);
    W.when(B.CreateNot(Misses(P, W.load(Lowest), W.load(Highest))), [&] {
      Value *Last = IsSelf ? W.plus(Row, -1) : Other.LastRow;
      Value *Left =
          B.CreateSub(W.load(Budget), B.CreateSub(Last, Other.FirstRow));
      B.CreateStore(Left, Budget);
      check(B.CreateICmpSGE(Left, W.constant(0)));
      W.loop(Other.FirstRow, Last, 1, [&](Value *OtherRow) {
        Value *Q = rowAddress(Other, OtherRow);
        check(Misses(P, Q, Q));
      });
    });
    if (IsSelf)
      Include(P);
  });
}

void GuardEmitter::emit(const Threshold &Work) {
  for (const GuardStep &Step : N.Test.Steps)
    std::visit([&](const auto &S) { take(S); }, Step);

  // The program gets to a row if those before it are like the first.
  for (const EvenRows &Rows : N.Test.Rows) {
    auto [Low, High] = hull(Rows.Entries);
    Value *Ends = B.CreateAdd(Low, High);
    W.loop(Low, High, std::abs(Rows.Stride), [&](Value *Entry) {
      check(B.CreateICmpEQ(rowLength(Rows.Sample, Rows.Stride < 0
                                                      ? B.CreateSub(Ends, Entry)
                                                      : Entry),
                           W.integer(Rows.Sample.Defined)));
    });
  }

  // Comparing rows may take a small part of the time that the nest would.
  AllocaInst *Budget = W.variable(B.getInt64Ty());
  B.CreateStore(Work.second ? B.CreateAShr(W.amount(Work), 3)
                            : W.constant(INT64_MAX),
                Budget);
  std::map<const Footprint *, Span> Spans;
  for (auto [L, R] : N.Test.Disjoint) {
    for (const Footprint *F : {L, R})
      if (!Spans.count(F))
        Spans.emplace(F, span(*F));
    if (L->Arr->Kind == Array::Memory)
      std::swap(L, R);
    checkDisjoint(Spans.at(L), Spans.at(R), Budget);
  }
}

void GuardEmitter::emitGate(ArrayRef<Version> Versions) {
  SmallVector<Symbol, 8> Wanted;
  auto Want = [&](const Polynomial &P) { append_range(Wanted, P.symbols()); };
  for (const Version &V : Versions)
    for (const Threshold &T : V.Thresholds)
      for (ArrayRef<Polynomial> Bounds : T.first)
        for_each(Bounds, Want);

  // A load that could fault needs every test that comes before it.
  SmallVector<const GuardStep *, 8> Steps;
  bool NeedsTests = false;
  for (const GuardStep &Step : reverse(N.Test.Steps)) {
    if (const auto *Test = std::get_if<step::Require>(&Step)) {
      if (!NeedsTests)
        continue;
      for_each(Test->AnyOf, Want);
    } else if (const auto *Define = std::get_if<step::Define>(&Step)) {
      if (!is_contained(Wanted, Define->Defined))
        continue;
      for_each(N.parameter(Define->Defined).Operands, Want);
      NeedsTests |= Define->MayFault;
    } else {
      const auto &Row = std::get<step::MeasureRow>(Step);
      if (!is_contained(Wanted, Row.Defined))
        continue;
      Wanted.push_back(Row.Table);
      for_each(Row.Entry, Want);
      NeedsTests = true;
    }
    Steps.push_back(&Step);
  }
  for (const GuardStep *Step : reverse(Steps))
    std::visit([&](const auto &S) { take(S); }, *Step);

  // Keep the call's set-up off the way to a small nest.
  ArrayRef<Threshold> Last = Versions.back().Thresholds;
  BasicBlock *First = B.GetInsertBlock();
  check(W.holds(Last.consume_front()));
  if (Instruction *Branch = First->getTerminator())
    Branch->setMetadata(
        LLVMContext::MD_prof,
        MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  Value *Fits = W.holds(Last);
  for (const Version &V : Versions.drop_back())
    Fits = B.CreateOr(Fits, W.holds(V.Thresholds));
  check(Fits);
}

} // namespace polly::nest
