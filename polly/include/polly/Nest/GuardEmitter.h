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

#ifndef POLLY_NEST_GUARDEMITTER_H
#define POLLY_NEST_GUARDEMITTER_H

#include "polly/Nest/Writer.h"

namespace polly::nest {

/// Writes tests that branch to `Fail`, and binds the parameters on the way. All
/// arithmetic that the nest's safety rests on is checked for overflow.
class GuardEmitter {
public:
  GuardEmitter(Writer &W, llvm::BasicBlock *Fail)
      : W(W), N(W.N), B(W.B), Fail(Fail) {}

  /// Only the test of whether the nest is large enough for one of \p Versions,
  /// and as few steps as make it safe. This part stays in the user's function.
  /// The last version is the one that needs the least work.
  void emitGate(llvm::ArrayRef<Version> Versions);
  /// The whole guard, for a nest that has passed the gate of \p Work.
  void emit(const Threshold &Work);

private:
  /// The bytes from `Low` to `High` past each of some rows' addresses.
  struct Span {
    const Array *Arr;
    llvm::Value *Low, *High, *FirstRow, *LastRow;
  };

  void check(llvm::Value *Condition);
  llvm::Value *checked(llvm::Intrinsic::ID Operation, llvm::Value *L,
                       llvm::Value *R);
  llvm::Value *value(const Polynomial &P);
  llvm::Value *value(const Greatest &G);
  std::pair<llvm::Value *, llvm::Value *> hull(llvm::ArrayRef<Interval> Parts);

  void take(const step::Require &Step);
  void take(const step::Define &Step);
  void take(const step::MeasureRow &Step);
  llvm::Value *rowLength(const step::MeasureRow &Step, llvm::Value *Entry);

  Span span(const Footprint &F);
  llvm::Value *rowAddress(const Span &S, llvm::Value *Row);
  void checkDisjoint(const Span &A, const Span &Other,
                     llvm::AllocaInst *Budget);

  Writer &W;
  Nest &N;
  llvm::IRBuilder<> &B;
  llvm::BasicBlock *Fail;
};

} // namespace polly::nest

#endif // POLLY_NEST_GUARDEMITTER_H
