//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Register tiles and their panels.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/PlanEmitter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace polly::nest {

using Layout = DenseMap<const Expr *, StatementEmitter::Stored>;

/// What the panel holds: a kernel's operands for some columns, over a stretch
/// of the depth. It is filled as the blocks come to need it, so it holds only
/// what the program reads, and in a factorisation only what is finished.
struct PlanEmitter::PanelState {
  Value *Memory;
  AllocaInst *Owner, *FirstColumn, *LastColumn, *First, *Last;
  /// The columns of the current block that the current kernel has.
  Value *From = nullptr, *To = nullptr;
  /// Where each packed operand is in the current strip.
  Layout Strip = Layout();
};

static const Plan &laneLoop(const Kernel &K) { return *K.Loops->Children[0]; }

static int64_t widthOf(const Kernel &K) {
  return int64_t(laneLoop(K).Lanes) * laneLoop(K).Vectors;
}

void PlanEmitter::forEachStrip(const Plan &P, const Kernel &K,
                               PanelState &Panel, RangeUser Use) {
  const Blocking &Block = *P.Blocked;
  auto SizeOf = [](const Expr *E) { return E->Ty->getScalarSizeInBits() / 8; };
  int64_t Width = widthOf(K), PointBytes = 0;
  for (const Expr *E : K.Packed)
    PointBytes += SizeOf(E);
  Symbol Origin = N.addLocal();
  bool IsOne = Block.Strips == 1;
  W.repeat(Panel.From, IsOne ? Panel.From : Panel.To, W.constant(Width),
           [&](Value *From) {
             Writer::Binding AtOrigin(W, Origin, From);
             Panel.Strip.clear();
             int64_t Before = 0;
             for (const Expr *E : K.Packed) {
               const Plan &Deep = *Block.DepthTile;
               Value *Start = B.CreateMul(B.CreateSub(From, Panel.From),
                                          W.constant(Deep.Size * PointBytes));
               Panel.Strip[E] = {IsOne ? Panel.Memory
                                       : B.CreatePtrAdd(Panel.Memory, Start),
                                 (K.Depth - Deep.First) * (Width * PointBytes) +
                                     (K.Column - Origin) * SizeOf(E) + Before};
               Before += Width * SizeOf(E);
             }
             Use(From,
                 IsOne ? Panel.To : W.least(Panel.To, W.plus(From, Width - 1)));
           });
}

void PlanEmitter::fillPanel(const Plan &P, const Kernel &K, PanelState &Panel) {
  const Blocking &Block = *P.Blocked;
  const Plan &Lanes = laneLoop(K);
  Value *First = W.integer(Block.BodyFirst), *Last = W.integer(Block.BodyLast);
  Value *Owner = W.constant(&K - Block.Kernels.data());
  Value *Next = W.plus(W.load(Panel.Last), 1);
  Value *Continues =
      B.CreateAnd({B.CreateICmpEQ(W.load(Panel.Owner), Owner),
                   B.CreateICmpEQ(W.load(Panel.FirstColumn), Panel.From),
                   B.CreateICmpEQ(W.load(Panel.LastColumn), Panel.To),
                   B.CreateICmpSLE(W.load(Panel.First), First),
                   B.CreateICmpSLE(First, Next)});
  Next = B.CreateSelect(Continues, Next, First);

  bool IsDense = true;
  walk(K.Packed, [&](const Expr &E) {
    return IsDense &=
           !E.From || !E.uses(K.Column) || E.From->isContiguous(K.Column);
  });

  auto Copy = [&](Value *Column, unsigned Vectors, bool IsMasked) {
    Writer::Binding AtColumn(W, K.Column, Column);
    SaveAndRestore Outside(Code.Step);
    SaveAndRestore Inside(Code.Innermost, K.Depth);
    Code.Step.Lane = K.Column;
    Code.Step.Lanes = Lanes.Lanes;
    Code.Step.Vectors = Vectors;
    if (IsMasked)
      Code.limitLanes(Panel.To);
    W.repeat(Next, Last, W.constant(1), [&](Value *Depth) {
      Writer::Binding AtDepth(W, K.Depth, Depth);
      for (const Expr *E : K.Packed)
        Code.pack(*E, Panel.Strip[E]);
    });
  };

  W.when(B.CreateICmpSLE(Next, Last), [&] {
    // Read along the operand's own rows, whichever way they run.
    unsigned Vectors = IsDense ? Lanes.Vectors : 1;
    int64_t Span = int64_t(Lanes.Lanes) * Vectors;
    forEachStrip(P, K, Panel, [&](Value *From, Value *To) {
      Value *Rest = W.afterWholeSteps(From, To, Span);
      // Dense columns make one whole step at most.
      W.when(B.CreateICmpSLT(From, Rest), [&] {
        W.repeat(From, IsDense ? From : W.plus(Rest, -1), W.constant(Span),
                 [&](Value *Column) { Copy(Column, Vectors, false); });
      });
      W.loop(Rest, To, Lanes.Lanes,
             [&](Value *Column) { Copy(Column, 1, true); });
    });
    B.CreateStore(Owner, Panel.Owner);
    B.CreateStore(Panel.From, Panel.FirstColumn);
    B.CreateStore(Panel.To, Panel.LastColumn);
    B.CreateStore(B.CreateSelect(Continues, W.load(Panel.First), First),
                  Panel.First);
    B.CreateStore(Last, Panel.Last);
  });
}

void PlanEmitter::emitKernel(const Plan &P, const Kernel &K,
                             PanelState &Panel) {
  const Blocking &Block = *P.Blocked;
  const Plan &Lanes = laneLoop(K), &Steps = *Lanes.Children[0];
  const Statements &Body = K.Loops->Body;
  // A triangle's edge: the bounds that tie the columns to the rows.
  System Edge = Body[0]->Domain;
  erase_if(Edge, [&](auto &C) { return !C.uses(K.Row) || !C.uses(K.Column); });

  // Without the instructions for it, each lane of a masked row is a branch.
  bool IsRowByRow = M.IsFrugal ? !M.HasFreeMasks : !M.HasMasks;
  unsigned EdgeRows = !IsRowByRow ? K.Loops->Rows : M.IsFrugal ? 1 : 2;
  auto Tile = [&](Value *Top, Value *Bottom, Value *Column, bool IsFull) {
    Writer::Binding AtRow(W, K.Row, Top), AtColumn(W, K.Column, Column);
    SaveAndRestore Packed(Code.Panel, Panel.Strip);
    SaveAndRestore Inside(Known, Known & Body[0]->Domain);
    SaveAndRestore Outside(Code.Step);
    LockStep &Step = Code.Step;
    Step = {K.Row, K.Column, {}, Lanes.Lanes, IsFull ? Lanes.Vectors : 1};
    if (!IsFull)
      Code.limitLanes(Panel.To);
    Value *InRange = IsFull ? nullptr : Step.Masks.pop_back_val()[0];
    for (unsigned Number : seq(IsFull ? K.Loops->Rows : EdgeRows)) {
      Value *Row = W.plus(Top, Number);
      // A row past the end repeats the last one, with no lanes.
      Step.RowValues.push_back(IsFull ? Row : W.least(Row, Bottom));
      if (IsFull)
        continue;
      Writer::Binding InRow(W, K.Row, Row);
      Value *Mask = B.CreateAnd(
          InRange,
          B.CreateVectorSplat(Step.Lanes, B.CreateICmpSLE(Row, Bottom)));
      for (const Polynomial &C : Edge) {
        Value *Room = W.greatest(W.least(W.value(C), W.constant(64)), //
                                 W.constant(-64));
        Value *Lane = Code.laneNumbers(0, B.getInt32Ty());
        Mask = B.CreateAnd(
            Mask, B.CreateICmpSLE(
                      C.slope(K.Column) > 0 ? B.CreateNeg(Lane) : Lane,
                      B.CreateVectorSplat(
                          Step.Lanes, B.CreateTrunc(Room, B.getInt32Ty()))));
      }
      Step.Masks.push_back({Mask});
    }
    for (const Statement *S : Body)
      if (Access Next = *S->Target;
          IsFull && !Next.uses(K.Depth) && Next.Arr->Kind == Array::Memory) {
        Next.Offset = Next.Offset.substitute(K.Row, K.Row + K.Loops->Rows);
        Code.prefetch(Next);
      }
    emitLoop(Steps, W.integer(Block.BodyFirst), W.integer(Block.BodyLast));
  };

  auto Strip = [&](Value *Top, Value *Bottom, Value *From, Value *To) {
    Value *IsFull =
        B.CreateAnd(B.CreateICmpEQ(Bottom, W.plus(Top, K.Loops->Rows - 1)),
                    B.CreateICmpEQ(To, W.plus(From, widthOf(K) - 1)));
    for (const Polynomial &C : Edge) {
      Writer::Binding Row(W, K.Row, C.slope(K.Row) > 0 ? Top : Bottom);
      Writer::Binding Column(W, K.Column, C.slope(K.Column) > 0 ? From : To);
      IsFull = B.CreateAnd(IsFull, W.holds(System{C}));
    }
    auto Partial = [&](Value *Column) {
      W.repeat(Top, IsRowByRow ? Bottom : Top, W.constant(EdgeRows),
               [&](Value *Row) {
                 Tile(Row, EdgeRows == 1 ? Row : Bottom, Column, false);
               });
    };
    W.when(
        IsFull, [&] { Tile(Top, Bottom, From, true); },
        [&] { W.repeat(From, To, W.constant(Lanes.Lanes), Partial); });
  };
  auto Run = [&](Value *Top, Value *Bottom) {
    if (!K.Packed.empty())
      fillPanel(P, K, Panel);
    forEachStrip(P, K, Panel,
                 [&](Value *From, Value *To) { Strip(Top, Bottom, From, To); });
  };
  // Each range is to be that of the whole box, whatever the other is.
  System Box = Known;
  withRange(Body, K.Column, {}, [&](Value *From, Value *To) {
    Panel.From = From;
    Panel.To = To;
    SaveAndRestore Again(Known, Box);
    withRange(Body, K.Row, {}, Run);
  });
}

void PlanEmitter::emitBlock(const Plan &P, PanelState &Panel) {
  const Blocking &Block = *P.Blocked;
  Value *First = nullptr, *Last = nullptr;
  if (Block.DepthTile) {
    First = W.integer(Block.DepthTile->First);
    Last = W.integer(Block.DepthTile->Last);
  }
  for (const Polynomial &Start : Block.Starts)
    First = W.greatest(First, W.value(Start));
  for (const Polynomial &End : Block.Ends)
    Last = W.least(Last, W.value(End));
  Writer::Binding From(W, Block.BodyFirst, First);
  Writer::Binding To(W, Block.BodyLast, W.greatest(Last, W.plus(First, -1)));

  auto Rare = [&](const Plan &Part) {
    SaveAndRestore Cold(IsCold, true);
    emit(Part);
  };
  Rare(*Block.Head);
  W.when(B.CreateICmpSLE(First, Last), [&] {
    System Cuts = atMost(Block.BodyFirst, Block.BodyLast);
    for (const Polynomial &Start : Block.Starts)
      Cuts = Cuts & atMost(Start, Block.BodyFirst);
    for (const Polynomial &End : Block.Ends)
      Cuts = Cuts & atMost(Block.BodyLast, End);
    SaveAndRestore Inside(Known, Known & Cuts);
    for (const Kernel &K : Block.Kernels)
      if (K.Column == Symbol::None)
        emit(*K.Loops);
      else
        emitKernel(P, K, Panel);
  });
  Rare(*Block.Tail);
}

void PlanEmitter::emitBlocks(const Plan &P, Value *First, Value *Last) {
  W.withStack(P.Blocked->PanelBytes, [&](Value *Memory) {
    auto Word = [&] {
      AllocaInst *Variable = W.variable(B.getInt64Ty());
      B.CreateStore(W.constant(-1), Variable);
      return Variable;
    };
    PanelState Panel{Memory, Word(), Word(), Word(), Word(), Word()};
    W.repeat(First, Last, W.constant(P.Size), [&](Value *Top) {
      Writer::Binding Low(W, P.First, Top);
      Writer::Binding High(W, P.Last, W.least(Last, W.plus(Top, P.Size - 1)));
      inTurn(P, W.integer(P.Last),
             [&] { withBuffers(P.Buffers, [&] { emitBlock(P, Panel); }); });
    });
  });
}

} // namespace polly::nest
