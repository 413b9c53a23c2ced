//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The order in which a nest is to run.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Plan.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace polly::nest {

bool Plan::isInnermost() const {
  return Kind == Loop &&
         all_of(Children, [](const Plan *P) { return P->Kind == Leaf; });
}

void Plan::forEach(function_ref<void(const Plan &)> Visit) const {
  Visit(*this);
  for (const Plan *Child : Children)
    Child->forEach(Visit);
}

bool Plan::isTransformed() const {
  return !Note.empty() || any_of(Children, std::mem_fn(&Plan::isTransformed));
}

const Polynomial &Plan::coordinateOf(const Statement *S) const {
  return Coordinates[find(Body, S) - Body.begin()];
}

void Plan::print(raw_ostream &OS, unsigned Indent) const {
  OS.indent(Indent);
  if (Kind == Leaf)
    OS << *Body[0];
  else if (Kind == Loop)
    OS << "loop " << Polynomial(Counter) << ", rows " << Rows << ", vectors "
       << Vectors << " x " << Lanes;
  else if (Kind == Sequence)
    OS << "sequence";
  else
    OS << (Kind == Tile ? "tile " : "block ") << Polynomial(First) << ", size "
       << Size;
  OS << (IsParallel ? ", parallel\n" : "\n");
  for (const Plan *Child : Children)
    Child->print(OS, Indent + 2);
}

Plan &PlanFactory::sequence(std::vector<const Plan *> Children) {
  Plan &Result = add({Plan::Sequence, {}, std::move(Children)});
  for (const Plan *Child : Result.Children)
    append_range(Result.Body, Child->Body);
  return Result;
}

Plan &PlanFactory::loop(Symbol Counter, const Plan &Inside) {
  bool IsBare = Inside.Kind == Plan::Sequence && Inside.Note.empty();
  return add({Plan::Loop, Inside.Body,
              IsBare ? Inside.Children : std::vector{&Inside}, Counter});
}

const Plan &
PlanFactory::original(const Statements &Body, CounterSet Placed,
                      function_ref<const Plan &(const Plan &)> Innermost) {
  std::vector<const Plan *> Children;
  for (auto &[X, Run] : splitByLoop(Body, Placed)) {
    if (X == Symbol::None) {
      for (const Statement *S : Run)
        Children.push_back(&add({Plan::Leaf, {S}}));
      continue;
    }
    const Plan &Loop = loop(X, original(Run, Placed | setOf(X), Innermost));
    Children.push_back(Innermost && Loop.isInnermost() ? &Innermost(Loop)
                                                       : &Loop);
  }
  return Children.size() == 1 ? *Children[0] : sequence(std::move(Children));
}

Plan &PlanFactory::tile(Statements &Body, ArrayRef<Polynomial> Coordinates,
                        int64_t Size, const Plan *Coarser) {
  Plan &Result = add({Plan::Tile, Body});
  Result.Coordinates.assign(Coordinates.begin(), Coordinates.end());
  Result.First = N.addLocal();
  Result.Last = N.addLocal();
  Result.Size = Size;
  for (auto [S, Coordinate] : zip_equal(Body, Coordinates)) {
    Statement Copy = *S;
    erase_if(Copy.Domain, [&](const Polynomial &P) {
      return Coarser && (P.uses(Coarser->First) || P.uses(Coarser->Last));
    });
    S = N.restricted(Copy, between(Result.First, Coordinate, Result.Last));
  }
  return Result;
}

Plan &PlanFactory::tile(Statements &Body, Symbol Counter, int64_t Size) {
  Plan &Result =
      tile(Body, SmallVector<Polynomial, 8>(Body.size(), Counter), Size);
  Result.Counter = Counter;
  return Result;
}

std::string PlanFactory::name(Symbol Counter) const {
  DebugLoc Loc = N.location(Counter);
  return Loc ? "the loop at line " + std::to_string(Loc.getLine()) : "a loop";
}

std::vector<std::pair<Symbol, Statements>> splitByLoop(const Statements &Body,
                                                       CounterSet Placed) {
  std::vector<std::pair<Symbol, Statements>> Runs;
  for (const Statement *S : Body) {
    const auto *It =
        find_if(S->Loops, [&](Symbol X) { return !(Placed & setOf(X)); });
    Symbol X = It == S->Loops.end() ? Symbol::None : *It;
    if (Runs.empty() || Runs.back().first != X ||
        (S->StartsLoop && X == S->Loops.back()))
      Runs.emplace_back(X, Statements());
    Runs.back().second.push_back(S);
  }
  return Runs;
}

CounterSet outerLoops(const Statement &S, unsigned Depth) {
  CounterSet Set = 0;
  for (Symbol X : ArrayRef(S.Loops).take_front(Depth))
    Set |= setOf(X);
  return Set;
}

} // namespace polly::nest
