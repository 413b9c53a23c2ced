//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Plans as loops.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/PlanEmitter.h"
#include "polly/Nest/Operations.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace polly::nest {

void PlanEmitter::withRange(const Statements &Body, Symbol X,
                            ArrayRef<Polynomial> Coordinates, RangeUser Use) {
  auto Visible = [&](Symbol S) { return S == X || isBound(S); };
  SmallVector<System, 2> Shadows;
  for (auto [Position, S] : enumerate(Body)) {
    System Domain = S->Domain;
    if (!Coordinates.empty())
      Domain = Domain & equal(X, Coordinates[Position]);
    System Shadow = N.Solve.simplify(N.Solve.project(Domain, Visible), Known);
    if (!is_contained(Shadows, Shadow) && !N.Solve.isEmpty(Shadow & Known))
      Shadows.push_back(std::move(Shadow));
  }
  // A statement whose range lies within another's adds nothing.
  for (size_t I = Shadows.size(); I-- > 0;)
    if (any_of(Shadows, [&](const System &Other) {
          return &Other != &Shadows[I] &&
                 N.Solve.implies(Shadows[I] & Known, Other);
        }))
      Shadows.erase(Shadows.begin() + I);
  if (Shadows.empty())
    return;

  // Statements with the same bounds share one range, if any of them runs.
  std::map<System, Value *> Ranges;
  for (const System &Shadow : Shadows) {
    System Bounds, Tests;
    for (const Polynomial &P : Shadow)
      (P.slope(X) ? Bounds : Tests).push_back(P);
    sort(Bounds);
    Value *Holds = W.holds(Tests);
    if (auto [It, IsNew] = Ranges.emplace(Bounds, Holds); !IsNew)
      It->second =
          Holds && It->second ? B.CreateOr(It->second, Holds) : nullptr;
  }

  constexpr int64_t Far = int64_t(1) << 61;
  Value *First = nullptr, *Last = nullptr, *Runs = nullptr;
  for (const auto &[Bounds, Holds] : Ranges) {
    Value *Low = nullptr, *High = nullptr;
    for (const Polynomial &P : Bounds) {
      int64_t Slope = P.slope(X);
      Polynomial Rest = P.substitute(X, 0);
      if (Slope < 0)
        High = W.least(High, W.floorDiv(W.value(Rest), W.constant(-Slope)));
      else
        Low = W.greatest(Low, W.floorDiv(W.value(Slope - 1 - Rest), //
                                         W.constant(Slope)));
    }
    if (!Low || !High) {
      N.reject(nullptr, "it is too complex");
      return;
    }
    Runs = W.both(Holds, B.CreateICmpSLE(Low, High));
    if (Ranges.size() > 1) {
      Low = B.CreateSelect(Runs, Low, W.constant(Far));
      High = B.CreateSelect(Runs, High, W.constant(-Far));
    }
    First = W.least(First, Low);
    Last = W.greatest(Last, High);
  }
  System Learnt = N.Solve.hull(Shadows);
  if (Ranges.size() > 1)
    Runs = B.CreateICmpSLE(First, Last);
  else if (Shadows.size() == 1 && hasUnitSlopes(Learnt))
    Learnt = Learnt & N.Solve.project(Learnt, [&](Symbol S) { return S != X; });
  SaveAndRestore Inside(Known, Known & Learnt);
  W.when(Runs, [&] { Use(First, Last); });
}

/// Many rows at once are too many for the hardware to follow. Each iteration of
/// \p P asks for a line of one of them: a little further on, or in a register
/// tile, whose stretch is short, of the next tile's rows.
void PlanEmitter::prefetchRows(const Plan &P) {
  const LockStep &Step = Code.Step;
  bool IsTile = !Code.Panel.empty();
  Symbol Row = Step.Row != Symbol::None ? Step.Row : Step.Lane;
  unsigned Rows =
      Row == Step.Row ? Step.RowValues.size() : Step.Lanes * Step.Vectors;
  // With 16 registers, an iteration is too short to hide the request.
  if (M.Registers <= 16 || Row == Symbol::None || !Step.Masks.empty() ||
      (!IsTile && Step.Row != Symbol::None && Step.Lane != Symbol::None))
    return;
  Symbol Turn = N.addLocal();
  Writer::Binding Which(W, Turn,
                        B.CreateAnd(W.integer(P.Counter), bit_ceil(Rows) - 1));
  SmallPtrSet<const Array *, 4> Asked;
  for (const Statement *S : P.Body)
    for (const Access *A : S->accesses()) {
      if (!A->uses(Row) || !A->uses(P.Counter) || A->isContiguous(Row) ||
          A->Arr->Kind != Array::Memory ||
          (IsTile ? A->uses(Step.Lane) : !A->isContiguous(P.Counter)) ||
          !Asked.insert(A->Arr).second)
        continue;
      Access Later = *A;
      Later.Counters = 0;
      Later.Offset =
          A->Offset.substitute(Row, Row + Turn + (IsTile ? Rows : 0));
      if (!IsTile)
        Later.Offset = Later.Offset.substitute(
            P.Counter, P.Counter + 8 * CacheLine / A->size());
      Code.prefetch(Later);
    }
}

void PlanEmitter::emitSerial(const Plan &P, Value *First, Value *Last) {
  bool IsPlain =
      Code.Step.Row == Symbol::None && Code.Step.Lane == Symbol::None;
  bool IsHot = P.isInnermost() && !P.isLockStep() && !IsCold;
  if (IsHot)
    carryRecurrences(P, First);
  // Only a loop that LLVM may be able to vectorise is worth its unrolling.
  auto IsDense = [&](const Statement *S) {
    return S->Target->isContiguous(P.Counter) &&
           all_of(S->reads(), [&](const Access *A) {
             return A->isScalar() || A->hasShortStride(P.Counter);
           });
  };
  bool IsOpen = IsHot && IsPlain && (!M.IsFrugal || all_of(P.Body, IsDense));
  W.repeat(
      First, Last, W.constant(1),
      [&](Value *Counter) {
        Writer::Binding Bound(W, P.Counter, Counter);
        if (IsHot)
          prefetchRows(P);
        emitChildren(P);
        if (IsHot)
          Code.advance();
      },
      IsOpen ? Writer::Finish::Open : Writer::Finish::Done);
  if (IsHot)
    Code.stopCarrying();
}

void PlanEmitter::emitRows(const Plan &P, Value *First, Value *Last) {
  Value *Rest = W.afterWholeSteps(First, Last, P.Rows);
  W.loop(First, W.plus(Rest, -1), P.Rows, [&](Value *Top) {
    Writer::Binding Bound(W, P.Counter, Top);
    SaveAndRestore Outside(Code.Step);
    Code.Step.Row = P.Counter;
    Code.Step.RowValues = map_to_vector<8>(
        seq(P.Rows), [&](unsigned Row) { return W.plus(Top, Row); });
    emitChildren(P);
  });
  SaveAndRestore Cold(IsCold, true);
  W.when(B.CreateICmpSLE(Rest, Last), [&] { emitSerial(P, Rest, Last); });
}

void PlanEmitter::emitLanes(const Plan &P, Value *First, Value *Last) {
  auto Advance = [&](Value *Counter, unsigned Vectors, Value *Limit) {
    Writer::Binding Bound(W, P.Counter, Counter);
    SaveAndRestore Outside(Code.Step);
    Code.Step.Lane = P.Counter;
    Code.Step.Lanes = P.Lanes;
    Code.Step.Vectors = Vectors;
    if (Limit)
      Code.limitLanes(Limit);
    emitChildren(P);
  };
  auto WholeSteps = [&](unsigned Vectors) {
    int64_t Span = int64_t(P.Lanes) * Vectors;
    Value *Rest = W.afterWholeSteps(First, Last, Span);
    W.loop(First, W.plus(Rest, -1), Span,
           [&](Value *Counter) { Advance(Counter, Vectors, nullptr); });
    First = Rest;
  };

  bool IsDense = all_of(P.Body, [&](const Statement *S) {
    return all_of(S->accesses(), [&](const Access *A) {
      return !A->uses(P.Counter) || A->isContiguous(P.Counter);
    });
  });
  unsigned Vectors = IsCold && (P.isInnermost() || M.IsFrugal) ? 1 : P.Vectors;
  // A store that straddles two lines costs as much as two. A first, partial
  // vector lines up the rest.
  const Access *Stored = P.Body.back()->Target;
  if (M.HasFreeMasks && IsDense && P.isInnermost() && !IsCold &&
      Code.Step.Row == Symbol::None && !Stored->isScalar() &&
      Stored->stride(P.Counter) == Stored->size() &&
      Stored->size() * P.Lanes == M.VectorBytes) {
    Writer::Binding AtStart(W, P.Counter, First);
    Value *Gap =
        B.CreateAnd(B.CreateNot(B.CreateLShr(
                        B.CreatePtrToInt(Code.address(*Stored), B.getInt64Ty()),
                        Log2_64(Stored->size()))),
                    P.Lanes - 1);
    Value *End = W.least(Last, B.CreateAdd(First, Gap));
    Advance(First, 1, End);
    First = W.plus(End, 1);
  }
  WholeSteps(Vectors);
  if (M.HasFreeMasks && IsDense) {
    // Several vectors cost little more than one while they wait on a sum.
    unsigned Rest = P.isInnermost() ? 1 : divideCeil(Vectors, 2);
    auto Masked = [&](Value *Counter) { Advance(Counter, Rest, Last); };
    if (Rest == Vectors)
      W.when(B.CreateICmpSLE(First, Last), [&] { Masked(First); });
    else
      W.loop(First, Last, int64_t(P.Lanes) * Rest, Masked);
    return;
  }
  if (Vectors > (M.IsFrugal ? 2 : 1))
    WholeSteps(1);
  SaveAndRestore Cold(IsCold, true);
  W.when(B.CreateICmpSLE(First, Last), [&] { emitSerial(P, First, Last); });
}

void PlanEmitter::emitLoop(const Plan &P, Value *First, Value *Last) {
  withInvariants(P, [&] {
    SaveAndRestore Inside(Code.Innermost, P.Counter);
    if (P.Rows > 1)
      emitRows(P, First, Last);
    else if (P.Lanes > 1)
      emitLanes(P, First, Last);
    else
      emitSerial(P, First, Last);
  });
}

void PlanEmitter::withBuffers(ArrayRef<Buffer> Buffers,
                              function_ref<void()> Body) {
  if (Buffers.empty())
    return Body();
  const Buffer &Next = Buffers.front();
  W.withStack(Next.Bytes, [&](Value *Base) {
    Code.Buffers[Next.Of] = {Base, Next.Offset};
    withBuffers(Buffers.drop_front(), Body);
    Code.Buffers.erase(Next.Of);
  });
}

void PlanEmitter::emitTiles(const Plan &P, Value *First, Value *Last) {
  Value *Size = W.constant(P.Size);
  if (P.Granule) {
    Value *Count = B.CreateSub(Last, First);
    Value *Tiles = W.plus(B.CreateUDiv(Count, Size), 1);
    if (P.IsParallel) {
      Value *Team = B.CreateSelect(W.holds(P.ParallelWork),
                                   B.CreateSExt(teamSize(), B.getInt64Ty()),
                                   W.constant(1));
      Tiles =
          B.CreateMul(W.plus(B.CreateUDiv(W.plus(Tiles, -1), Team), 1), Team);
    }
    Value *Even =
        B.CreateUDiv(B.CreateUDiv(Count, Tiles), W.constant(P.Granule));
    Size = W.least(Size, B.CreateMul(W.plus(Even, 1), W.constant(P.Granule)));
  }
  auto Steps = [&](Value *From, Value *To) {
    W.repeat(From, To, Size, [&](Value *Start) {
      Writer::Binding Low(W, P.First, Start);
      Writer::Binding High(W, P.Last,
                           W.least(To, W.plus(B.CreateAdd(Start, Size), -1)));
      inTurn(P, W.integer(P.Last),
             [&] { withBuffers(P.Buffers, [&] { emitChildren(P); }); });
    });
  };
  if (P.IsParallel)
    emitParallel(P, First, Last, Size, Steps);
  else
    Steps(First, Last);
}

void PlanEmitter::emitChildren(const Plan &P) {
  for (const Plan *Child : P.Children)
    emit(*Child);
}

void PlanEmitter::emit(const Plan &P) {
  if (N.isRejected() || N.Solve.exhausted())
    return;
  if (P.Kind == Plan::Sequence)
    return emitChildren(P);
  if (P.Kind == Plan::Leaf) {
    const Statement &S = *P.Body[0];
    System Tests = N.Solve.simplify(S.Domain, Known);
    if (Tests.empty() || !N.Solve.isEmpty(S.Domain & Known))
      W.when(W.holds(Tests), [&] { Code.emit(S); });
    return;
  }
  if (P.Kind == Plan::Loop) {
    W.locate(N.location(P.Counter));
    return withRange(P.Body, P.Counter, {}, [&](Value *First, Value *Last) {
      auto Share = [&](Value *From, Value *To) { emitLoop(P, From, To); };
      if (P.IsParallel)
        emitParallel(P, First, Last,
                     W.constant(int64_t(P.Rows) * P.Lanes * P.Vectors), Share);
      else
        Share(First, Last);
    });
  }
  withRange(P.Body, P.First, P.Coordinates, [&](Value *First, Value *Last) {
    // Both ends of every tile are within the range.
    System Ends = Known;
    erase_if(Ends, [&](const Polynomial &C) { return !C.uses(P.First); });
    SaveAndRestore Inside(Known,
                          Known & substitute(Ends, P.First, P.Last) &
                              between(P.First, P.Last, P.First + (P.Size - 1)));
    auto Blocks = [&](Value *From, Value *To) { emitBlocks(P, From, To); };
    if (P.Kind == Plan::Block && P.IsParallel)
      emitParallel(P, First, Last, W.constant(P.Size), Blocks);
    else if (P.Kind == Plan::Block)
      Blocks(First, Last);
    else
      emitTiles(P, First, Last);
  });
}

SmallVector<Value *, 2> PlanEmitter::run(const Plan &P) {
  auto *Root = find_if(N.ErrnoCalls, [](auto *C) { return isSquareRoot(*C); });
  if (Root != N.ErrnoCalls.end()) {
    Code.DomainError = W.variable(B.getInt8Ty());
    B.CreateStore(B.getInt8(0), Code.DomainError);
  }
  bool IsParallel = false;
  P.forEach([&](const Plan &Node) { IsParallel |= Node.IsParallel; });
  if (IsParallel)
    keepingErrno([&] { emit(P); });
  else
    emit(P);
  if (Code.DomainError)
    W.when(B.CreateIsNotNull(W.load(Code.DomainError)), [&] {
      B.Insert((*Root)->clone())
          ->setOperand(0, ConstantFP::get((*Root)->getType(), -1));
    });
  return map_to_vector<2>(make_second_range(N.Results),
                          [&](const Access *A) { return Code.result(*A); });
}

} // namespace polly::nest
