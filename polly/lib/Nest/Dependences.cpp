//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which orders keep a nest's results.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Dependences.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace polly::nest {

SmallVector<const Dependence *, 8> Dependences::between(const Statement *Source,
                                                        const Statement *Sink,
                                                        unsigned Depth) {
  auto [It, IsNew] = Known.try_emplace({Source, Sink});
  std::deque<Dependence> &All = It->second;
  auto Add = [&](const Access *From, bool Writes, const Access *To,
                 bool SinkWrites) {
    if (From->Arr != To->Arr)
      return;
    System Pairs =
        Source->Domain & primed(Sink->Domain) & sameElement(*From, *To);
    unsigned Shared = Source->sharedLoops(*Sink);
    for (unsigned Level = 0; Level < Shared + (Source->Order < Sink->Order);
         ++Level) {
      System Ordered = Pairs;
      if (Level < Shared) {
        Symbol X = Source->Loops[Level];
        if (is_contained(Pairs, X - primed(X))) {
          Pairs = Pairs & sameIteration(X);
          continue;
        }
        Ordered = Ordered & less(X, primed(X));
        Pairs = Pairs & sameIteration(X);
      }
      if (!N.Solve.isEmpty(Ordered & N.Test.Known))
        All.push_back(
            {Source, Sink, From, To, Writes, SinkWrites, Level, Ordered});
    }
  };
  if (IsNew) {
    Add(Source->Target, true, Sink->Target, true);
    // Reading the target adds no pair that writing it does not.
    for (const Access *Read : Sink->reads())
      if (Read != Sink->Target)
        Add(Source->Target, true, Read, false);
    for (const Access *Read : Source->reads())
      if (Read != Source->Target)
        Add(Read, false, Sink->Target, true);
  }
  SmallVector<const Dependence *, 8> Result;
  for (const Dependence &D : All)
    if (D.Level >= Depth)
      Result.push_back(&D);
  return Result;
}

SmallVector<const Dependence *, 8> Dependences::among(const Statements &Body,
                                                      unsigned Depth) {
  SmallVector<const Dependence *, 8> Result;
  for (const Statement *Source : Body)
    for (const Statement *Sink : Body)
      append_range(Result, between(Source, Sink, Depth));
  return Result;
}

bool Dependences::isForward(const Dependence &D, const Polynomial &AtSource,
                            const Polynomial &AtSink) {
  return N.Solve.implies(D.Pairs & N.Test.Known, AtSink.primed() - AtSource);
}

bool Dependences::canTile(const Plan &T, unsigned Depth) {
  return all_of(among(T.Body, Depth), [&](const Dependence *D) {
    return isForward(*D, T.coordinateOf(D->Source), T.coordinateOf(D->Sink));
  });
}

/// Follows the \p Pairs of \p D that no loop above \p P has put in order.
bool Dependences::keeps(const Plan &P, const Dependence &D, System Pairs,
                        Symbol Row) {
  if (P.Kind == Plan::Leaf) {
    // A statement runs row by row, but all its lanes at once.
    if (Row != Symbol::None)
      Pairs = Pairs & sameIteration(Row);
    return N.Solve.isEmpty(Pairs);
  }
  if (P.Kind == Plan::Loop) {
    Polynomial Distance = primed(P.Counter) - P.Counter;
    if (!N.Solve.implies(Pairs, Distance))
      return false;
    Pairs = Pairs & less(Distance, int64_t(P.Rows) * P.Lanes * P.Vectors);
    if (N.Solve.isEmpty(Pairs))
      return true;
    if (P.Rows > 1)
      Row = P.Counter;
  }
  auto Find = [&](const Statement *S) {
    return find_if(P.Children,
                   [&](const Plan *C) { return is_contained(C->Body, S); });
  };
  auto Source = Find(D.Source), Sink = Find(D.Sink);
  if (Source == Sink)
    return keeps(**Source, D, std::move(Pairs), Row);
  return Source < Sink || N.Solve.isEmpty(Pairs);
}

bool Dependences::isLegal(const Plan &P, CounterSet Placed) {
  if (P.Kind == Plan::Tile)
    return isLegal(*P.Children.front(), Placed);
  SmallVector<Symbol, 4> Outer;
  copy_if(P.Body[0]->Loops, std::back_inserter(Outer),
          [&](Symbol X) { return Placed & setOf(X); });
  unsigned Depth = 0;
  while (Depth < Outer.size() && Outer[Depth] == P.Body[0]->Loops[Depth])
    ++Depth;
  return all_of(among(P.Body, Depth), [&](const Dependence *D) {
    return keeps(P, *D, D->Pairs & sameIteration(Outer) & N.Test.Known,
                 Symbol::None);
  });
}

bool Dependences::feedsNextIteration(const Statement &Writer,
                                     const Statement &Reader,
                                     const Access &Read, Symbol X) {
  if (Writer.Target->Arr != Read.Arr || Writer.Target->uses(X) != Read.uses(X))
    return false;
  if (Writer.Target == &Read)
    return !Read.uses(X);
  SmallVector<Symbol, 4> Others = Writer.Loops;
  erase(Others, X);
  return !N.Solve.isEmpty(Writer.Domain & primed(Reader.Domain) &
                          sameIteration(Others) & equal(X + 1, primed(X)) &
                          sameElement(*Writer.Target, Read));
}

std::vector<Statements> Dependences::components(const Statements &Body,
                                                unsigned Depth) {
  size_t Count = Body.size();
  std::vector<BitVector> Reaches(Count, BitVector(Count));
  for (size_t I : seq(Count))
    for (size_t J : seq(Count)) {
      if (I == J)
        Reaches[I].set(I);
      else
        for (const Dependence *D : between(Body[I], Body[J], Depth)) {
          Reaches[I].set(J);
          // A scalar has room for one iteration only.
          if (D->SourceAccess->Arr->Private.size() > Depth)
            Reaches[J].set(I);
        }
    }
  for (size_t Via : seq(Count))
    for (BitVector &Row : Reaches)
      if (Row[Via])
        Row |= Reaches[Via];

  std::vector<Statements> Result;
  for (BitVector Left(Count, true); Left.any();) {
    size_t Next = *find_if(Left.set_bits(), [&](size_t I) {
      return all_of(Left.set_bits(),
                    [&](size_t J) { return !Reaches[J][I] || Reaches[I][J]; });
    });
    Result.emplace_back();
    for (size_t J : seq(Count))
      if (Reaches[Next][J] && Reaches[J][Next]) {
        Result.back().push_back(Body[J]);
        Left.reset(J);
      }
  }
  return Result;
}

bool isUniform(Nest &N, const Statements &Body, Symbol X, CounterSet Placed) {
  auto IsInner = [&](Symbol Y) {
    return isCounter(Y) && Y != X && !(Placed & setOf(Y));
  };
  System Range;
  for (const Statement *S : Body)
    for (const Polynomial &P : S->Domain)
      if (P.uses(X) && !P.usesAny(IsInner))
        Range = Range & System{P};
  return all_of(Body, [&](const Statement *S) {
    System Rest = S->Domain;
    erase_if(Rest, [&](const Polynomial &P) { return P.uses(X); });
    return N.Solve.implies(S->Domain & N.Test.Known, Range) &&
           N.Solve.implies(Rest & Range & N.Test.Known, S->Domain);
  });
}

} // namespace polly::nest
