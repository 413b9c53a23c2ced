//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// How long a plan takes.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/CostModel.h"
#include "polly/Nest/Operations.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace polly::nest {

/// Bytes a cycle from beyond the second-level cache, when they are streamed.
static constexpr double StreamBandwidth = 10;
/// Cycles lost to a line that no prefetcher saw coming.
static constexpr double MissCycles = 2;
/// A chain with fewer links overlaps with the next one.
static constexpr double LongChain = 48;
/// A walk down fewer rows stays in the first-level cache.
static constexpr double LongWalk = 64;

/// The loops around a node.
struct CostModel::Context {
  bool InCache;
  SmallVector<Symbol, 6> Loops = {};
  SmallVector<const Plan *, 3> Tiles = {};
  Symbol Row = Symbol::None, Lane = Symbol::None;
  unsigned Rows = 1, Lanes = 1, Vectors = 1;
  ArrayRef<const Expr *> Packed = {};
  /// Whether LLVM makes the vectors, which can shuffle small strides.
  bool ByLLVM = false;

  double copies(CounterSet Uses) const {
    return (Uses & setOf(Row) ? Rows : 1) * (Uses & setOf(Lane) ? Vectors : 1);
  }
};

static bool isSlow(const Instruction &I) {
  return I.isIntDivRem() || I.isFPDivRem() || isSquareRoot(I);
}

static double latency(const Expr &E) {
  const auto &I = *cast<Instruction>(E.V);
  if (isCalledPerLane(I))
    return 40;
  if (I.isIntDivRem() && isa<Constant>(I.getOperand(1)))
    return 5;
  if (isSlow(I))
    return 13;
  if (E.Ty->isFloatingPointTy())
    return isa<CallInst>(I) ? 4 : isa<UnaryOperator, SelectInst>(I) ? 1 : 3;
  if (isa<TruncInst, ZExtInst, SExtInst, FreezeInst>(I))
    return 0;
  return I.getOpcode() == Instruction::Mul ? 3 : isa<CallInst>(I) ? 2 : 1;
}

static SmallVector<const Expr *, 8> rootsOf(const Statements &Body) {
  SmallVector<const Expr *, 8> Roots;
  for (const Statement *S : Body)
    append_range(Roots, S->roots());
  return Roots;
}

unsigned codeSize(const Statements &Body) {
  unsigned Size = Body.size();
  walk(rootsOf(Body), [&](const Expr &E) {
    Size += E.Kind != Expr::Input;
    return true;
  });
  return Size;
}

unsigned CostModel::lanes(const Statements &Body) const {
  unsigned Bits = 8;
  for (const Statement *S : Body)
    Bits = std::max(Bits, S->Target->Ty->getScalarSizeInBits());
  walk(rootsOf(Body), [&](const Expr &E) {
    if (E.Counters && E.Kind != Expr::Index)
      Bits = std::max(Bits, E.Ty->getScalarSizeInBits());
    return true;
  });
  return std::min(M.VectorBytes * 8 / Bits, 32U);
}

SmallVector<Polynomial, 2> CostModel::tripBounds(const Statement &S, Symbol X) {
  System Range = N.Solve.project(N.Body[S.Order]->Domain,
                                 [&](Symbol Y) { return Y <= X; });
  SmallVector<Polynomial, 2> Bounds;
  System Signs;
  for (const Polynomial &Lower : Range)
    for (const Polynomial &Upper : Range)
      if (Lower.slope(X) > 0 && Upper.slope(X) < 0)
        for (const Polynomial &P : N.Solve.lowerBounds(
                 Range, -(Lower + Upper + 1).substitute(X, 0), Signs))
          if (!is_contained(Bounds, -P))
            Bounds.push_back(-P);
  return Bounds;
}

double CostModel::trips(const Statement &S, Symbol X) {
  auto [It, IsNew] = Trips.try_emplace({S.Order, X}, 1e9);
  if (!IsNew)
    return It->second;
  for (const Polynomial &P : tripBounds(S, X))
    It->second = std::min(It->second,
                          P.isConstant() ? double(P.constant()) : TypicalSize);
  bool IsTriangular = any_of(N.Body[S.Order]->Domain, [&](const Polynomial &P) {
    return P.uses(X) && countersOf(P) % setOf(X);
  });
  if (IsTriangular && It->second > LongWalk)
    It->second /= 2;
  return It->second = std::max(It->second, 1.0);
}

double CostModel::trips(const Statement &S, Symbol X, const Context &C) {
  double Count = trips(S, X);
  for (const Plan *Tile : C.Tiles)
    if (Tile->Counter == X)
      Count = std::min(Count, double(Tile->Size));
  return Count;
}

double CostModel::iterations(const Statement &S) {
  double Count = 1;
  for (Symbol X : S.Loops)
    Count *= trips(S, X);
  return Count;
}

bool CostModel::canMeet(const Demand &D) {
  double Most = 1;
  for (Symbol X : D.Loops) {
    double Least = 1e9;
    for (const Polynomial &P : tripBounds(*D.Of, X))
      if (P.isConstant())
        Least = std::min(Least, double(P.constant()));
    Most *= Least;
  }
  return M.IgnoreCost || Most >= D.Least;
}

double CostModel::issueCycles(const Statements &Run, const Context &C) const {
  Symbol X = C.Loops.back();
  bool IsStepped = X == C.Row || X == C.Lane;
  double Arithmetic = 0, Divider = 0, Memory = 0;
  auto Touch = [&](const Access &A, double Each, bool IsMasked) {
    if (A.isScalar() || (!A.uses(X) && !IsStepped))
      return;
    if (A.uses(C.Lane) && !A.isContiguous(C.Lane)) {
      int64_t Step = std::abs(A.stride(C.Lane).value_or(CacheLine)) / A.size();
      Each = C.ByLLVM && Step <= 4 ? Each + 1 : (Each + 0.25) * C.Lanes;
    } else if (A.uses(C.Lane) && IsMasked &&
               !(A.size() < 4 ? M.HasFreeMasks : M.HasMasks)) {
      Each = 2.0 * C.Lanes;
    }
    Memory += Each * C.copies(A.Counters);
  };

  for (const Statement *S : Run)
    Touch(*S->Target, 1, !S->Guards.empty());
  walk(rootsOf(Run), [&](const Expr &E) {
    if (!E.uses(X))
      return false;
    double Copies = C.copies(E.Counters);
    unsigned Lanes = E.uses(C.Lane) ? C.Lanes : 1;
    if (is_contained(C.Packed, &E)) {
      Memory += 0.5 * Copies;
      return false;
    }
    if (E.From)
      Touch(*E.From, 0.5, false);
    if (E.Kind == Expr::Product)
      Arithmetic += Copies;
    if (E.Kind != Expr::Operation)
      return true;
    const auto &I = *cast<Instruction>(E.V);
    if (isCalledPerLane(I) || I.getOpcode() == Instruction::FRem)
      Divider += Copies * Lanes * (Lanes > 1 ? 24 : 20);
    else if (I.isIntDivRem())
      Divider += Copies * (isa<Constant>(I.getOperand(1)) ? 2 : 7.0 * Lanes);
    else if (isSlow(I))
      Divider += Copies * (Lanes > 1 && M.VectorBytes > 32 ? 8 : 4.5);
    else if (Lanes > 1 && I.getOpcode() == Instruction::Mul &&
             !M.HasFreeMasks && E.Ty->getScalarSizeInBits() != 16)
      Arithmetic += Copies * (E.Ty->isIntegerTy(32) && M.HasMasks ? 1 : 2.5);
    else if (latency(E) > 0 && !isa<UnaryOperator>(I))
      Arithmetic += Copies * (Lanes > 1 || !E.Ty->isIntegerTy() ? 0.5 : 0.3);
    return true;
  });
  double Loop = C.ByLLVM || C.Vectors > 1 ? 0.1 : 0.4;
  return std::max({Arithmetic, Divider, Memory}) + 0.1 * (Arithmetic + Memory) +
         Loop;
}

/// The longest path from a value that one iteration of \p X takes from the last
/// to a value that it leaves for the next.
double CostModel::recurrenceCycles(const Statements &Run, Symbol X) {
  constexpr double Unreached = -1e9, Forwarding = 0.5;
  DenseMap<const Access *, double> Ready;
  SmallPtrSet<const Statement *, 4> Feeders;
  for (const Statement *Reader : Run)
    for (const Access *A : Reader->reads())
      for (const Statement *Writer : Run)
        if (Deps.feedsNextIteration(*Writer, *Reader, *A, X)) {
          Ready[A] = A->uses(X) ? Forwarding : 0;
          Feeders.insert(Writer);
        }
  double Longest = 0;
  for (const Statement *S : Run) {
    DenseMap<const Expr *, double> Times;
    auto TimeOf = [&](auto &Self, const Expr *E) -> double {
      if (E->Operands.empty())
        return Ready.lookup_or(E->From, Unreached);
      if (auto It = Times.find(E); It != Times.end())
        return It->second;
      double Time = Unreached;
      for (const Expr *Operand : E->Operands)
        Time = std::max(Time, Self(Self, Operand));
      return Times[E] = Time + latency(*E);
    };
    double Time = TimeOf(TimeOf, S->Value);
    Ready[S->Target] = Time;
    if (Feeders.contains(S))
      Longest = std::max(Longest, Time);
  }
  return Longest;
}

/// The cycles that one iteration's traffic takes, and in \p Stalls those lost
/// to walking down columns.
double CostModel::memoryCycles(const Statements &Run, const Context &C,
                               double &Stalls) {
  const Statement &First = *Run[0];
  SmallVector<const Access *, 8> Streams;
  for (const Statement *S : Run)
    for (const Access *A : S->accesses())
      if (!A->isScalar() && none_of(Streams, [&](const Access *O) {
            return O->Arr == A->Arr &&
                   !(O->Offset - A->Offset + O->Row - A->Row)
                        .usesAny(isCounter);
          }))
        Streams.push_back(A);

  auto IsDense = [](const Access *A, Symbol X) {
    return A->uses(X) && A->hasShortStride(X);
  };
  Symbol Inner = C.Loops.back();
  for (const Access *A : Streams) {
    if (!A->uses(Inner) || IsDense(A, Inner))
      continue;
    // Lanes or rows that lie side by side share the miss.
    double Sharers = (IsDense(A, C.Lane) ? C.Lanes * C.Vectors : 1) *
                     (IsDense(A, C.Row) || !A->uses(C.Row) ? C.Rows : 1) *
                     (A->uses(C.Lane) ? 1 : C.Lanes * C.Vectors);
    double Lines = 1 + double(A->size()) * Sharers / (2 * CacheLine);
    if (trips(First, Inner, C) > LongWalk)
      Stalls += MissCycles * (A->Arr->Written ? 1.5 : 1) * Lines / Sharers;
  }

  // Take in loops from the inside until their data outgrows the cache.
  double Bytes = 0, Count = double(C.Rows) * C.Lanes * C.Vectors;
  SmallVector<std::pair<Symbol, double>, 6> Taken;
  for (auto [X, Span] :
       {std::pair(C.Row, C.Rows), std::pair(C.Lane, C.Lanes * C.Vectors)})
    Taken.emplace_back(X, Span);
  SmallVector<std::pair<Symbol, double>, 8> Around;
  for (Symbol X : reverse(C.Loops))
    Around.emplace_back(X, trips(First, X, C) / (X == C.Row ? C.Rows
                                                 : X == C.Lane
                                                     ? C.Lanes * C.Vectors
                                                     : 1));
  for (const Plan *Tile : reverse(C.Tiles))
    if (Tile->Counter != Symbol::None)
      Around.emplace_back(Tile->Counter, trips(First, Tile->Counter) /
                                             trips(First, Tile->Counter, C));
  for (Symbol X : reverse(First.Loops))
    if (!is_contained(C.Loops, X))
      Around.emplace_back(X, trips(First, X));
  for (auto [X, Times] : Around) {
    Taken.emplace_back(X, Times);
    Count *= Times;
    Bytes = 0;
    for (const Access *A : Streams) {
      // Loops with the same stride slide over the same elements.
      std::map<Polynomial, std::map<Symbol, double>> Spans;
      bool Dense = false;
      for (auto [Y, Factor] : Taken)
        if (A->uses(Y)) {
          Polynomial Step = (A->Offset + A->Row * (1 << 20)).coefficient(Y);
          if (Step.leading().Coefficient < 0)
            Step = -Step;
          Spans[Step].try_emplace(Y, 1).first->second *= Factor;
          Dense |= IsDense(A, Y);
        }
      double Size = double(Dense ? A->size() : CacheLine);
      for (const auto &Sliding : make_second_range(Spans))
        Size *= *max_element(make_second_range(Sliding));
      Bytes += Size * (A->Arr->Written ? 2 : 1);
    }
    if (Bytes > double(M.L2Bytes))
      return Bytes / Count / StreamBandwidth;
  }
  return 0;
}

/// Whether LLVM's loop vectoriser takes the loop \p X around \p Run.
bool CostModel::wouldVectorize(const Statements &Run, Symbol X) {
  auto IsReduction = [&](const Statement *S) {
    const auto *I = dyn_cast_or_null<Instruction>(S->Value->V);
    return !S->Target->uses(X) && S->Value->Kind == Expr::Operation &&
           (!S->Target->Ty->isFloatingPointTy() ||
            (isa<FPMathOperator>(I) && I->hasAllowReassoc()));
  };
  for (const Statement *Writer : Run) {
    if (!Writer->Target->uses(X) && !IsReduction(Writer))
      return false;
    for (const Statement *Reader : Run)
      for (const Access *A : Reader->reads()) {
        if (A->Arr != Writer->Target->Arr || A == Writer->Target)
          continue;
        SmallVector<Symbol, 4> Others = Writer->Loops;
        erase(Others, X);
        if (Reader->Order <= Writer->Order &&
            !N.Solve.isEmpty(Writer->Domain & primed(Reader->Domain) &
                             sameIteration(Others) & less(X, primed(X)) &
                             sameElement(*Writer->Target, *A)))
          return false;
      }
  }
  bool Calls = false;
  walk(rootsOf(Run), [&](const Expr &E) {
    return !(Calls |=
             E.Kind == Expr::Product || is_contained(N.ErrnoCalls, E.V));
  });
  return !Calls;
}

bool CostModel::waitsOnItself(const Statements &Body, const Statement &S) {
  Statements Run;
  copy_if(Body, std::back_inserter(Run),
          [&](const Statement *O) { return O->Loops == S.Loops; });
  Symbol X = S.Loops.back();
  return recurrenceCycles(Run, X) > 0 && !wouldVectorize(Run, X);
}

/// The most statements of \p Run that write one element each of a short row.
static unsigned sideBySide(const Statements &Run) {
  unsigned Most = 1;
  for (const Statement *S : Run) {
    const Access &A = *S->Target;
    unsigned Count = 1;
    while (!A.isScalar() && any_of(Run, [&](const Statement *O) {
      return O->Target->Arr == A.Arr && O->Target->Row == A.Row &&
             O->Target->Offset == A.Offset + Count * A.size();
    }))
      ++Count;
    Most = std::max(Most, Count);
  }
  return bit_floor(Most);
}

double CostModel::bodyCycles(const Statements &Run, Context C,
                             bool IsInnermost) {
  if (C.Loops.empty())
    return codeSize(Run) * iterations(*Run[0]);
  Symbol X = C.Loops.back();
  double Points = double(C.Rows) * C.Lanes * C.Vectors;
  double Issue = issueCycles(Run, C) / Points, Chain = 0;
  if (IsInnermost && X != C.Lane && X != C.Row)
    Chain = recurrenceCycles(Run, X) / Points *
            std::min(1.0, trips(*Run[0], X, C) / LongChain);
  // LLVM packs the copies of a loop that it has unrolled into vectors.
  if (Points == 1)
    Issue /= std::min(sideBySide(Run), lanes(Run));
  double Time = std::max(Issue, Chain);
  if (IsInnermost && Points == 1 && wouldVectorize(Run, X)) {
    Context Vector = C;
    Vector.Lane = X;
    Vector.Lanes = lanes(Run);
    Vector.ByLLVM = true;
    double Used = std::min<double>(Vector.Lanes, trips(*Run[0], X, C));
    Time = std::min(Time, issueCycles(Run, Vector) / Used);
  }
  if (!C.InCache) {
    double Stalls = 0, Traffic = memoryCycles(Run, C, Stalls);
    Time = std::max(Time, Traffic) + Stalls + 0.1 * std::min(Time, Traffic);
  }
  double Count = 0;
  for (const Statement *S : Run)
    Count = std::max(Count, iterations(*S));
  return Time * Count;
}

double CostModel::cycles(const Plan &P, Context C) {
  if (P.Kind == Plan::Leaf)
    return bodyCycles(P.Body, C, false);
  C.InCache |= P.IsResident;
  if (P.Kind == Plan::Tile)
    C.Tiles.push_back(&P);
  if (P.Kind == Plan::Loop)
    C.Loops.push_back(P.Counter);
  if (P.Rows > 1) {
    C.Row = P.Counter;
    C.Rows = P.Rows;
  }
  if (P.Lanes > 1) {
    C.Lane = P.Counter;
    C.Lanes = P.Lanes;
    C.Vectors = P.Vectors;
  }

  double Total = 0;
  Statements Run;
  for (const Plan *Child : P.Children) {
    if (Child->Kind == Plan::Leaf) {
      Run.push_back(Child->Body[0]);
      continue;
    }
    Context Inner = C;
    if (P.Blocked)
      for (const Kernel &K : P.Blocked->Kernels)
        if (K.Loops == Child)
          Inner.Packed = K.Packed;
    Total += cycles(*Child, Inner);
  }
  if (!Run.empty())
    Total += bodyCycles(Run, C, P.isInnermost());
  // The last step of a short loop is partly idle.
  if (P.Lanes > 1) {
    double Count = trips(*P.Body[0], P.Counter, C);
    Total *= std::max(1.0, P.Lanes / Count);
  }
  return Total * P.Weight;
}

double CostModel::cycles(const Plan &P, bool InCache) {
  return cycles(P, Context{InCache});
}

} // namespace polly::nest
