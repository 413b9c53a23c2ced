//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// When each part of a nest runs.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_CONTROLFLOW_H
#define POLLY_NEST_CONTROLFLOW_H

#include "polly/Nest/Model.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class BranchInst;
class LoopInfo;
class PHINode;
} // namespace llvm

namespace polly::nest {

class GuardBuilder;
class IndexAnalysis;

/// A point in the nest's text, and when control reaches it.
struct Place : Schedule {
  llvm::BasicBlock *Block = nullptr;
  const llvm::Loop *Scope = nullptr;
  /// Conditions on data that lead here, outermost first.
  llvm::SmallVector<std::pair<llvm::Value *, bool>, 1> Conditions;
};

/// A load, a store, or one side of a memset or memcpy.
struct MemoryEvent {
  llvm::Instruction *Inst;
  Place At;
  bool IsWrite;
  Polynomial Address;
  /// The scalar that is loaded or stored. Null for a memset or memcpy.
  llvm::Value *Data;
  /// The size of a memset or memcpy, in bytes.
  Polynomial Length = {};
  /// If the access takes turns between two buffers: the step whose parity
  /// chooses, and how far the second is from the first.
  Polynomial Turn = {}, Twin = {};
  const Access *Element = nullptr;
};

/// Walks a nest in the order of its text. Finds the iterations in which each
/// block and edge runs, the address of each access, and the run-time tests that
/// all this rests on.
class ControlFlow {
public:
  ControlFlow(Nest &N, llvm::LoopInfo &LI, IndexAnalysis &Indices)
      : N(N), LI(LI), Indices(Indices) {}

  bool analyze(GuardBuilder &Tests);

  /// Whether the walk has passed \p I, and it can run once the guard passes.
  bool reaches(const llvm::Instruction &I) const { return Orders.contains(&I); }
  Place placeOf(const llvm::Instruction &I) const;
  /// The live edges into \p Phi's block, and the value that each brings.
  llvm::SmallVector<std::pair<Place, llvm::Value *>, 2>
  incoming(const llvm::PHINode &Phi) const;
  /// Whether control has always passed \p I when it is at \p P.
  bool precedes(const llvm::Instruction &I, const Place &P) const;
  /// The first iteration of the loop with \p Counter, if that is one bound.
  std::optional<Polynomial> start(Symbol Counter) const;

  std::vector<MemoryEvent> Events;
  llvm::SmallVector<llvm::PHINode *, 8> Phis;
  /// Just after the nest.
  Place End;

private:
  struct Edge {
    Place At;
    /// The share of a loop body's paths that take the edge.
    double Share;
  };
  struct Node {
    Place At;
    double Share = 0;
    llvm::BasicBlock *Dominator = nullptr;
    llvm::SmallVector<Edge, 2> In;
  };

  bool walkLoop(llvm::Loop &L, const Edge &Entry, Edge &Exit,
                llvm::BasicBlock *&ExitBlock);
  std::optional<Edge> merge(llvm::BasicBlock &BB);
  void numberEdges(llvm::BasicBlock &BB, unsigned First);
  bool visit(llvm::Instruction &I);
  bool visitCall(llvm::CallInst &Call);
  bool visitAccess(llvm::Instruction &I);
  bool addEvent(llvm::Instruction &I, llvm::Value *Pointer, bool IsWrite,
                llvm::Value *Length = nullptr);
  bool branch(llvm::BranchInst &Branch, const Edge &From);
  bool confirm(llvm::BranchInst &Branch, bool Holds, const Place &At);

  Nest &N;
  llvm::LoopInfo &LI;
  IndexAnalysis &Indices;
  GuardBuilder *Tests = nullptr;
  std::map<const llvm::BasicBlock *, Node> Nodes;
  llvm::DenseMap<const llvm::Instruction *, unsigned> Orders;
  llvm::DenseMap<Symbol, llvm::SmallVector<Polynomial, 1>> Starts;
  unsigned NextOrder = 0;
};

} // namespace polly::nest

#endif // POLLY_NEST_CONTROLFLOW_H
