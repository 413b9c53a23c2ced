//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Statements as scalar or vector IR.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/StatementEmitter.h"
#include "polly/Nest/Machine.h"
#include "polly/Nest/Operations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace polly::nest {

static bool isVector(const Value *V) { return V->getType()->isVectorTy(); }

StatementEmitter::StatementEmitter(Writer &W, const Machine &M)
    : W(W), B(W.B), M(M) {
  MDBuilder Metadata(B.getContext());
  MDNode *Domain = Metadata.createAnonymousAliasScopeDomain();
  Scopes.emplace_back(nullptr, Metadata.createAnonymousAliasScope(Domain));
  for (const Statement *S : W.N.Body)
    for (const Access *A : S->accesses())
      if (!A->isScalar() && !is_contained(make_first_range(Scopes), A->Arr))
        Scopes.emplace_back(A->Arr, Metadata.createAnonymousAliasScope(Domain));
}

Instruction *StatementEmitter::tag(Instruction *I, const Array *Arr) {
  SmallVector<Metadata *, 8> Own, Others;
  for (auto [Of, Scope] : Scopes)
    (Of == Arr ? Own : Others).push_back(Scope);
  I->setMetadata(LLVMContext::MD_alias_scope, MDNode::get(B.getContext(), Own));
  I->setMetadata(LLVMContext::MD_noalias, MDNode::get(B.getContext(), Others));
  return I;
}

StatementEmitter::Key StatementEmitter::keyOf(const void *Thing,
                                              CounterSet Uses, Slot At) const {
  return {Thing, Uses & setOf(Step.Row) ? At.Row + 1 : 0,
          Uses & setOf(Step.Lane) ? At.Vector + 1 : 0};
}

SmallVector<StatementEmitter::Slot, 24>
StatementEmitter::slotsOf(CounterSet Uses) const {
  SmallVector<Slot, 24> Slots;
  for (unsigned Row : seq<unsigned>(Uses & setOf(Step.Row) //
                                        ? Step.RowValues.size()
                                        : 1))
    for (unsigned Vector : seq(Uses & setOf(Step.Lane) ? Step.Vectors : 1))
      Slots.push_back({Row, Vector});
  return Slots;
}

Type *StatementEmitter::typeOf(Type *Element, CounterSet Uses) const {
  return Uses & setOf(Step.Lane) ? FixedVectorType::get(Element, Step.Lanes)
                                 : Element;
}

Value *StatementEmitter::maskOf(Slot At) const {
  if (GuardMask || Step.Masks.empty())
    return GuardMask;
  return Step.Masks[Step.Masks.size() == 1 ? 0 : At.Row][At.Vector];
}

Value *StatementEmitter::spread(Value *V) {
  return isVector(V) ? V : B.CreateVectorSplat(Step.Lanes, V);
}

Constant *StatementEmitter::laneNumbers(unsigned Number, Type *Ty) {
  return ConstantVector::get(
      map_to_vector(seq(Step.Lanes), [&](unsigned Lane) -> Constant * {
        return ConstantInt::get(Ty, Number * Step.Lanes + Lane, false, true);
      }));
}

void StatementEmitter::limitLanes(Value *Last) {
  Step.LastLane = Last;
  Value *Room = W.least(B.CreateSub(Last, W.integer(Step.Lane)),
                        W.constant(int64_t(Step.Lanes) * Step.Vectors));
  Type *Ty = B.getIntNTy(Step.Lanes > 16 ? 16 : 32);
  Room = spread(B.CreateTrunc(Room, Ty));
  Step.Masks = {map_to_vector<4>(seq(Step.Vectors), [&](unsigned Number) {
    return B.CreateICmpSLE(laneNumbers(Number, Ty), Room);
  })};
}

Value *StatementEmitter::address(const Access &A, const Stored *Place, Slot At,
                                 unsigned Lane) {
  Writer::Binding InRow(W, Step.Row, Step.RowValues[At.Row]);
  int64_t Number = int64_t(At.Vector) * Step.Lanes + Lane;
  Value *Base = Place ? Place->Base : W.Values.at(A.Arr->Base);
  Polynomial Offset = Place ? Place->Offset : A.Offset;
  // An idle lane's row may not be in the table.
  Value *Counter = nullptr;
  if (!Place && (countersOf(A.Row) | A.Clamped) & setOf(Step.Lane))
    Counter = W.least(Step.LastLane, W.plus(W.integer(Step.Lane), Number));
  else if (Step.Lane != Symbol::None)
    Offset = Offset.substitute(Step.Lane, Step.Lane + Number);
  Writer::Binding InLane(W, Counter ? Step.Lane : Symbol::None, Counter);
  if (!Place && A.Arr->Kind == Array::Pair)
    Base = W.buffer(*A.Arr, W.value(A.Row));
  if (!Place && A.Arr->Kind == Array::Rows) {
    LoadInst *Row = B.CreateLoad(
        B.getPtrTy(), B.CreatePtrAdd(Base, W.value(A.Row * A.Arr->RowStride +
                                                   A.Arr->RowField)));
    Row->setMetadata(
        LLVMContext::MD_noalias,
        MDNode::get(B.getContext(),
                    to_vector_of<Metadata *>(make_second_range(Scopes))));
    Base = Row;
  }
  Polynomial Moving = Innermost == Symbol::None
                          ? Polynomial()
                          : Innermost * Offset.coefficient(Innermost);
  for (const Polynomial &Part : {Offset - Moving - Offset.constant(), Moving,
                                 Polynomial(Offset.constant())})
    if (!Part.isZero())
      Base = B.CreatePtrAdd(Base, W.value(Part));
  return Base;
}

Value *StatementEmitter::transfer(const Access &A, const Stored *Place, Slot At,
                                  Value *Mask, Value *V) {
  const Array *Scope = Place ? nullptr : A.Arr;
  Align Alignment = Place ? Align(A.size()) : A.Alignment;
  auto Plain = [&](Type *Ty, Value *Pointer, Value *Stored) -> Value * {
    if (Stored)
      return tag(B.CreateAlignedStore(Stored, Pointer, Alignment), Scope);
    return tag(B.CreateAlignedLoad(Ty, Pointer, Alignment), Scope);
  };
  if (!A.uses(Step.Lane))
    return Plain(A.Ty, address(A, Place, At, 0), V);

  Type *Ty = typeOf(A.Ty, A.Counters);
  Polynomial Stride = Place ? Place->Offset.coefficient(Step.Lane)
                            : A.stride(Step.Lane).value_or(0);
  if (Stride == A.size() || Stride == -A.size()) {
    bool Falls = Stride != A.size();
    auto Turn = [&](Value *X) {
      return X && Falls ? B.CreateVectorReverse(X) : X;
    };
    Value *Pointer = address(A, Place, At, Falls ? Step.Lanes - 1 : 0);
    Value *Result =
        !Mask ? Plain(Ty, Pointer, Turn(V))
        : V ? tag(B.CreateMaskedStore(Turn(V), Pointer, Alignment, Turn(Mask)),
                  Scope)
            : tag(B.CreateMaskedLoad(Ty, Pointer, Alignment, Turn(Mask),
                                     Constant::getNullValue(Ty)),
                  Scope);
    return V ? Result : Turn(Result);
  }

  // Separate accesses beat a gather instruction, unless lanes must be skipped.
  Value *Result =
      PoisonValue::get(Mask ? typeOf(B.getPtrTy(), A.Counters) : Ty);
  for (unsigned Lane : seq(Step.Lanes)) {
    Value *Element = address(A, Place, At, Lane);
    if (!Mask)
      Element = Plain(A.Ty, Element, V ? B.CreateExtractElement(V, Lane) : V);
    if (Mask || !V)
      Result = B.CreateInsertElement(Result, Element, Lane);
  }
  if (!Mask)
    return Result;
  return tag(V ? B.CreateMaskedScatter(V, Result, Alignment, Mask)
               : B.CreateMaskedGather(Ty, Result, Alignment, Mask,
                                      Constant::getNullValue(Ty)),
             Scope);
}

AllocaInst *StatementEmitter::registerOf(const Access &A, Slot At) {
  if (!Registers.contains(&A) && (!A.isScalar() || Buffers.contains(A.Arr)))
    return nullptr;
  Type *Ty = typeOf(A.Ty, A.Counters);
  AllocaInst *&Variable = Variables[{keyOf(&A, A.Counters, At), Ty}];
  if (!Variable)
    Variable = W.variable(Ty);
  return Variable;
}

Value *StatementEmitter::read(const Access &A, Slot At) {
  if (AllocaInst *Variable = registerOf(A, At))
    return W.load(Variable);
  auto It = Buffers.find(A.Arr);
  return transfer(A, It == Buffers.end() ? nullptr : &It->second, At,
                  maskOf(At));
}

void StatementEmitter::write(const Access &A, Value *V, Slot At) {
  if (A.uses(Step.Lane))
    V = spread(V);
  for (Carry &C : Carries)
    if (C.Written == &A)
      C.Last[keyOf(&A, A.Counters, At)] = V;
  if (AllocaInst *Variable = registerOf(A, At)) {
    B.CreateStore(GuardMask ? B.CreateSelect(GuardMask, V, W.load(Variable))
                            : V,
                  Variable);
    return;
  }
  auto It = Buffers.find(A.Arr);
  transfer(A, It == Buffers.end() ? nullptr : &It->second, At, maskOf(At), V);
}

Value *StatementEmitter::index(const Polynomial &P, Type *Ty, Slot At) {
  Writer::Binding InRow(W, Step.Row, Step.RowValues[At.Row]);
  Value *First = W.value(P, Ty);
  if (!P.uses(Step.Lane))
    return First;
  return B.CreateAdd(spread(First),
                     B.CreateMul(spread(W.value(P.coefficient(Step.Lane), Ty)),
                                 laneNumbers(At.Vector, Ty)));
}

Value *StatementEmitter::call(CallInst &Call,
                              SmallVectorImpl<Value *> &Operands, Value *Mask) {
  bool IsVector = any_of(Operands, isVector);
  if (isSquareRoot(Call)) {
    // The library is called once at the end, if errno has to be set.
    if (errnoOf(Call)) {
      Value *Negative = B.CreateFCmpOLT(
          Operands[0], Constant::getNullValue(Operands[0]->getType()));
      W.when(
          IsVector ? B.CreateOrReduce(W.both(Mask, Negative)) : Negative,
          [&] {
            B.CreateStore(B.getInt8(1), DomainError)
                ->setAtomic(AtomicOrdering::Monotonic);
          },
          nullptr, true);
    }
    return B.CreateUnaryIntrinsic(Intrinsic::sqrt, Operands[0], &Call);
  }
  auto Scalar = [&](ArrayRef<Value *> Arguments) {
    CallInst *Copy = B.CreateCall(Call.getFunctionType(),
                                  Call.getCalledOperand(), Arguments);
    Copy->setAttributes(Call.getAttributes());
    Copy->setCallingConv(Call.getCallingConv());
    Copy->copyIRFlags(&Call);
    Copy->dropUBImplyingAttrsAndUnknownMetadata();
    return Copy;
  };
  if (!IsVector)
    return Scalar(Operands);

  Type *Ty = FixedVectorType::get(Call.getType(), Step.Lanes);
  Intrinsic::ID ID = Call.getIntrinsicID();
  if (!isCalledPerLane(Call)) {
    for (auto [Number, Operand] : enumerate(Operands))
      if (!isVectorIntrinsicWithScalarOpAtArg(ID, Number, nullptr))
        Operand = spread(Operand);
    return B.CreateIntrinsic(Ty, ID, Operands,
                             isa<FPMathOperator>(Call) ? &Call : nullptr);
  }
  // One is in the domain of every function that may set errno.
  if (Mask && errnoOf(Call))
    Operands[0] = B.CreateSelect(Mask, Operands[0], ConstantFP::get(Ty, 1));
  Value *Result = PoisonValue::get(Ty);
  for (unsigned Lane : seq(Step.Lanes))
    Result = B.CreateInsertElement(
        Result,
        Scalar(map_to_vector(Operands,
                             [&](Value *V) {
                               return isVector(V)
                                          ? B.CreateExtractElement(V, Lane)
                                          : V;
                             })),
        Lane);
  return Result;
}

Value *StatementEmitter::operation(const Expr &E, Slot At) {
  auto &I = *cast<Instruction>(E.V);
  auto Operands =
      map_to_vector(E.Operands, [&](const Expr *O) { return value(*O, At); });
  W.locate(I.getDebugLoc());
  bool IsVector = E.uses(Step.Lane);
  Value *Mask = IsVector ? maskOf(At) : nullptr;
  if (auto *Call = dyn_cast<CallInst>(&I))
    return call(*Call, Operands, Mask);

  Instruction *Copy = I.clone();
  Copy->dropUnknownNonDebugMetadata();
  Copy->mutateType(typeOf(E.Ty, E.Counters));
  for (auto [Number, Operand] : enumerate(Operands))
    Copy->setOperand(Number, IsVector ? spread(Operand) : Operand);
  // An idle lane must not trap.
  if (Mask && I.isIntDivRem() && !isSafeToSpeculativelyExecute(&I))
    Copy->setOperand(1, B.CreateSelect(Mask, Copy->getOperand(1),
                                       ConstantInt::get(Copy->getType(), 1)));
  return B.Insert(Copy);
}

Value *StatementEmitter::product(const Expr &E, Slot At) {
  auto Operands = map_to_vector(E.Operands, [&](const Expr *O) {
    Value *V = value(*O, At);
    return E.uses(Step.Lane) ? spread(V) : V;
  });
  Value *Plain = Operands[0];
  AllocaInst *Result = W.variable(Plain->getType());
  B.CreateStore(Plain, Result);
  auto Lane = [&](Value *V, Value *Number) {
    return isVector(V) ? B.CreateExtractElement(V, Number) : V;
  };
  auto IsNaN = [&](Value *V) { return B.CreateFCmpUNO(V, V); };
  auto Repair = [&](Value *Number) {
    W.when(B.CreateFreeze(B.CreateAnd(IsNaN(Lane(Operands[1], Number)),
                                      IsNaN(Lane(Operands[2], Number)))),
           [&] {
             Instruction *Call = complexProductOf(E.V)->clone();
             for (auto [Position, V] : enumerate(drop_begin(Operands, 3)))
               Call->setOperand(Position, Lane(V, Number));
             Instruction *Part = cast<Instruction>(E.V)->clone();
             Part->setOperand(0, B.Insert(Call));
             Value *V = B.Insert(Part);
             if (isVector(Plain))
               V = B.CreateInsertElement(W.load(Result), V, Number);
             B.CreateStore(V, Result);
           });
  };
  Value *Suspect = B.CreateFreeze(IsNaN(Operands[1]));
  W.when(
      isVector(Plain) ? B.CreateOrReduce(Suspect) : Suspect,
      [&] {
        W.repeat(W.constant(0),
                 W.constant(isVector(Plain) ? Step.Lanes - 1 : 0),
                 W.constant(1), Repair);
      },
      nullptr, true);
  return W.load(Result);
}

Value *StatementEmitter::value(const Expr &E, Slot At) {
  if (E.Kind == Expr::Input)
    return E.V;
  // Under a mask of its own, a row cannot share another's vector.
  CounterSet Uses = E.Counters;
  auto InPanel = Panel.find(&E);
  if (Step.Masks.size() > 1 && E.uses(Step.Lane) && InPanel == Panel.end())
    Uses |= setOf(Step.Row);
  Key K = keyOf(&E, Uses, At);
  for (const auto *Known : {&Pinned, &Computed})
    if (auto It = Known->find(K); It != Known->end())
      return It->second;

  Value *V = nullptr;
  if (InPanel != Panel.end()) {
    Access A{nullptr, E.Ty};
    A.Counters = E.Counters;
    V = transfer(A, &InPanel->second, At, nullptr);
  } else if (E.Kind == Expr::Index) {
    V = index(E.P, E.Ty, At);
  } else if (E.Kind == Expr::Product) {
    V = product(E, At);
  } else {
    V = E.From ? read(*E.From, At) : operation(E, At);
  }
  return Computed[K] = V;
}

/// Where a store under a mask takes a dozen cycles or more, it is blended with
/// the old values if that is allowed, and else skipped when no lane runs.
void StatementEmitter::assign(const Statement &S, Value *V, Slot At) {
  const Access &A = *S.Target;
  if (!GuardMask || M.HasFreeMasks || registerOf(A, At))
    return write(A, V, At);
  if (!S.OwnsTarget && !A.isScalar())
    return W.when(B.CreateOrReduce(GuardMask), [&] { write(A, V, At); });
  Value *Runs = GuardMask;
  SaveAndRestore<Value *> Unguarded(GuardMask, nullptr);
  write(A, B.CreateSelect(Runs, spread(V), read(A, At)), At);
}

void StatementEmitter::emitGuarded(const Statement &S, unsigned Passed,
                                   Slot At) {
  if (Passed == S.Guards.size()) {
    Value *V = value(*S.Value, At);
    W.locate(S.Loc);
    return assign(S, V, At);
  }
  auto [Test, Holds] = S.Guards[Passed];
  Value *Condition = value(*Test, At);
  if (!Holds)
    Condition = B.CreateNot(Condition);
  SaveAndRestore Outside(Computed);
  auto Rest = [&] { emitGuarded(S, Passed + 1, At); };
  if (!isVector(Condition))
    return W.when(Condition, Rest);

  // What all lanes share is not masked, so it needs some lane to run.
  bool SharesRisk = false;
  walk(ArrayRef<const Expr *>(S.roots()).drop_front(Passed + 1),
       [&](const Expr &E) {
         Key K = keyOf(&E, E.Counters, At);
         if (Computed.count(K) || Pinned.count(K))
           return false;
         if (!E.uses(Step.Lane) || (E.From && !E.From->Row.isZero()))
           SharesRisk |=
               E.From
                   ? !E.From->isScalar()
                   : E.Kind == Expr::Operation &&
                         !isSafeToSpeculativelyExecute(cast<Instruction>(E.V));
         return true;
       });
  SaveAndRestore Masked(GuardMask, W.both(maskOf(At), Condition));
  W.when(SharesRisk ? B.CreateOrReduce(GuardMask) : nullptr, Rest);
}

void StatementEmitter::emit(const Statement &S) {
  SmallPtrSet<const void *, 8> Stale;
  walk(S.roots(), [&](const Expr &E) {
    walk(&E, [&](const Expr &Part) {
      if (Part.From && Part.From->Arr == S.Target->Arr)
        Stale.insert(&E);
      return !Stale.contains(&E);
    });
    return Stale.contains(&E);
  });
  for (Slot At : slotsOf(~CounterSet(0))) {
    W.locate(S.Loc);
    emitGuarded(S, 0, At);
    for (auto It = Computed.begin(); It != Computed.end();)
      It = Stale.contains(std::get<0>(It->first)) ? Computed.erase(It)
                                                  : std::next(It);
  }
  Computed.clear();
}

void StatementEmitter::pack(const Expr &E, const Stored &To) {
  Access A{nullptr, E.Ty};
  A.Counters = E.Counters;
  for (Slot At : slotsOf(E.Counters))
    transfer(A, &To, At, nullptr, value(E, At));
  Computed.clear();
}

void StatementEmitter::prefetch(const Access &A) {
  int64_t PerLine = std::max<int64_t>(64 / (A.size() * Step.Lanes), 1);
  for (Slot At : slotsOf(A.Counters))
    if (At.Vector % PerLine == 0)
      B.CreateIntrinsic(Intrinsic::prefetch, B.getPtrTy(),
                        {address(A, nullptr, At, 0), B.getInt32(0),
                         B.getInt32(3), B.getInt32(1)});
}

void StatementEmitter::withOwnVariables(const Statements &Body,
                                        function_ref<void()> Use) {
  SaveAndRestore Outside(Variables);
  for (const Statement *S : Body)
    for (const Access *A : S->accesses())
      if (A == S->Target || (!A->isScalar() && !Registers.contains(A)))
        for (auto It = Variables.begin(); It != Variables.end();)
          It = std::get<0>(It->first.first) == A ? Variables.erase(It)
                                                 : std::next(It);
  Use();
}

void StatementEmitter::carry(const Access &Read, const Access &Written) {
  auto Slots = slotsOf(Read.Counters);
  auto First = map_to_vector(Slots, [&](Slot At) { return read(Read, At); });
  Registers.insert(&Read);
  for (auto [At, V] : zip(Slots, First))
    write(Read, V, At);
  Carries.push_back({&Read, &Written});
}

void StatementEmitter::advance() {
  for (const Carry &C : Carries)
    for (Slot At : slotsOf(C.Read->Counters))
      if (auto It = C.Last.find(keyOf(C.Written, C.Written->Counters, At));
          It != C.Last.end())
        write(*C.Read, It->second, At);
}

void StatementEmitter::stopCarrying() {
  for (const Carry &C : Carries)
    Registers.erase(C.Read);
  Carries.clear();
}

void StatementEmitter::withRegisters(
    ArrayRef<std::pair<const Access *, bool>> Kept,
    ArrayRef<const Expr *> Fixed, function_ref<void()> Body) {
  SaveAndRestore Outside(Pinned);
  for (const Expr *E : Fixed) {
    CounterSet Uses = E->Counters;
    if (Step.Masks.size() > 1 && E->uses(Step.Lane))
      Uses |= setOf(Step.Row);
    for (Slot At : slotsOf(Uses)) {
      Value *V = value(*E, At);
      Pinned[keyOf(E, Uses, At)] = V;
    }
  }
  Computed.clear();

  std::map<Key, Value *> Before;
  for (const Access *A : make_first_range(Kept)) {
    for (Slot At : slotsOf(A->Counters))
      Before[keyOf(A, A->Counters, At)] = read(*A, At);
    Registers.insert(A);
    for (Slot At : slotsOf(A->Counters))
      write(*A, Before[keyOf(A, A->Counters, At)], At);
  }
  Body();
  for (auto [A, IsAlwaysWritten] : Kept) {
    auto Slots = slotsOf(A->Counters);
    auto After =
        map_to_vector(Slots, [&, A = A](Slot At) { return read(*A, At); });
    Registers.erase(A);
    for (auto [At, V] : zip(Slots, After)) {
      auto Store = [&, A = A, At = At, V = V] { write(*A, V, At); };
      if (IsAlwaysWritten || A->isScalar()) {
        Store();
        continue;
      }
      // An element that the program leaves alone must not be written.
      Type *Bits = typeOf(B.getIntNTy(8 * A->size()), A->Counters);
      Value *Changed =
          B.CreateICmpNE(B.CreateFreeze(B.CreateBitCast(V, Bits)),
                         B.CreateFreeze(B.CreateBitCast(
                             Before[keyOf(A, A->Counters, At)], Bits)));
      SaveAndRestore Masked(GuardMask, isVector(V) ? W.both(maskOf(At), Changed)
                                                   : GuardMask);
      W.when(isVector(V) ? nullptr : Changed, Store);
    }
  }
}

} // namespace polly::nest
