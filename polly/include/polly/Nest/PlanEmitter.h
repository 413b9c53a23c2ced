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

#ifndef POLLY_NEST_PLANEMITTER_H
#define POLLY_NEST_PLANEMITTER_H

#include "polly/Nest/Machine.h"
#include "polly/Nest/StatementEmitter.h"

namespace polly::nest {

/// Writes the loops of a plan. A loop's bounds are the shadow of its
/// statements' domains on its counter, and each statement tests whatever the
/// loops around it have not established. The plan has separated the full tiles
/// already, so this needs none of the case analysis of isl's AST generator.
class PlanEmitter {
public:
  PlanEmitter(Writer &W, const Machine &M)
      : W(W), N(W.N), B(W.B), M(M), Code(W, M), Known(N.Test.Known) {}

  /// Writes the whole nest, and returns its results.
  llvm::SmallVector<llvm::Value *, 2> run(const Plan &P);

private:
  using RangeUser = llvm::function_ref<void(llvm::Value *, llvm::Value *)>;

  // PlanEmitter.cpp
  void emit(const Plan &P);
  void emitChildren(const Plan &P);
  /// Calls \p Use with the first and last value of \p X, if it has any. \p X is
  /// a counter of \p Body, or stands for its \p Coordinates.
  void withRange(const Statements &Body, Symbol X,
                 llvm::ArrayRef<Polynomial> Coordinates, RangeUser Use);
  void emitLoop(const Plan &P, llvm::Value *First, llvm::Value *Last);
  void emitSerial(const Plan &P, llvm::Value *First, llvm::Value *Last);
  void prefetchRows(const Plan &P);
  void emitRows(const Plan &P, llvm::Value *First, llvm::Value *Last);
  void emitLanes(const Plan &P, llvm::Value *First, llvm::Value *Last);
  void emitTiles(const Plan &P, llvm::Value *First, llvm::Value *Last);
  void withBuffers(llvm::ArrayRef<Buffer> Buffers,
                   llvm::function_ref<void()> Body);
  bool isBound(Symbol S) const { return W.Values.contains(S); }

  // RegisterPromotion.cpp
  /// Runs \p Body, the loop \p P, with what that does not move in registers.
  void withInvariants(const Plan &P, llvm::function_ref<void()> Body);
  void carryRecurrences(const Plan &P, llvm::Value *First);
  bool mayMeet(const Statement &S, const Access &A, const Statement &T,
               const Access &Other, const System &Also = {});

  // BlockEmitter.cpp
  struct PanelState;
  void emitBlocks(const Plan &P, llvm::Value *First, llvm::Value *Last);
  void emitBlock(const Plan &P, PanelState &Panel);
  void emitKernel(const Plan &P, const Kernel &K, PanelState &Panel);
  void fillPanel(const Plan &P, const Kernel &K, PanelState &Panel);
  /// Calls \p Use with the first and last column of each of the panel's strips.
  void forEachStrip(const Plan &P, const Kernel &K, PanelState &Panel,
                    RangeUser Use);

  // ParallelEmitter.cpp
  /// Has each thread call \p Share with its parts of the range, which start at
  /// multiples of \p Granule from \p First.
  void emitParallel(const Plan &P, llvm::Value *First, llvm::Value *Last,
                    llvm::Value *Granule, RangeUser Share);

  llvm::Value *teamSize();
  /// The runtime sets errno when it starts.
  void keepingErrno(llvm::function_ref<void()> Body);
  /// In a pipeline, runs \p Step, which goes up to \p Last along the trailing
  /// plan \p P, once the tile before has got that far. Otherwise just runs it.
  void inTurn(const Plan &P, llvm::Value *Last,
              llvm::function_ref<void()> Step);
  struct {
    const Plan *Trailing = nullptr;
    /// How far each tile has got, and the number of this one.
    llvm::Value *Progress = nullptr, *Number = nullptr;
  } Pipeline;

  Writer &W;
  Nest &N;
  llvm::IRBuilder<> &B;
  const Machine &M;
  StatementEmitter Code;
  /// What holds of the symbols in scope.
  System Known;
  /// Whether the code being written is rarely run, and better kept small.
  bool IsCold = false;

public:
  /// How many threads a parallel plan asks for. Zero leaves it to OpenMP.
  unsigned Threads = 0;
};

} // namespace polly::nest

#endif // POLLY_NEST_PLANEMITTER_H
