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

#ifndef POLLY_NEST_STATEMENTEMITTER_H
#define POLLY_NEST_STATEMENTEMITTER_H

#include "polly/Nest/Writer.h"

namespace polly::nest {

struct Machine;

/// The iterations that advance together: some rows, each of some vectors.
struct LockStep {
  Symbol Row = Symbol::None, Lane = Symbol::None;
  /// The row counter's value in each row. The lane counter's symbol has its
  /// value in the first lane.
  llvm::SmallVector<llvm::Value *, 8> RowValues = {nullptr};
  unsigned Lanes = 1, Vectors = 1;
  /// If some lanes are idle: the last that is not, and which run in each
  /// vector. There is one list of masks, or one for each row.
  llvm::Value *LastLane = nullptr;
  llvm::SmallVector<llvm::SmallVector<llvm::Value *, 4>, 1> Masks = {};
};

class StatementEmitter {
public:
  StatementEmitter(Writer &W, const Machine &M);

  /// One vector of one row.
  struct Slot {
    unsigned Row = 0, Vector = 0;
  };
  /// Elements on the stack.
  struct Stored {
    llvm::Value *Base;
    Polynomial Offset;
  };

  LockStep Step;
  /// The counter of the innermost loop so far.
  Symbol Innermost = Symbol::None;
  /// Scalars that have an element for each iteration of a tile.
  llvm::DenseMap<const Array *, Stored> Buffers;
  /// Operands that are to be read from a panel.
  llvm::DenseMap<const Expr *, Stored> Panel;
  /// Set to true when a square root has had a negative argument.
  llvm::AllocaInst *DomainError = nullptr;

  void emit(const Statement &S);
  /// Evaluates \p E in every slot, and writes it \p To a panel.
  void pack(const Expr &E, const Stored &To);
  /// Runs \p Body with the elements \p Kept in registers, and the expressions
  /// \p Fixed computed once.
  void withRegisters(llvm::ArrayRef<std::pair<const Access *, bool>> Kept,
                     llvm::ArrayRef<const Expr *> Fixed,
                     llvm::function_ref<void()> Body);
  /// Runs \p Use with new registers for all that \p Body writes, as a thread
  /// needs.
  void withOwnVariables(const Statements &Body, llvm::function_ref<void()> Use);
  /// From here on, \p Read takes its value from a register: first the
  /// element's, and after each call to advance() the last value of \p Written.
  void carry(const Access &Read, const Access &Written);
  void advance();
  void stopCarrying();
  /// The value of a scalar outside all loops.
  llvm::Value *result(const Access &A) { return read(A, {}); }
  llvm::Value *address(const Access &A) { return address(A, nullptr, {}, 0); }
  /// Asks for the cache lines of \p A in every slot.
  void prefetch(const Access &A);
  /// The lane counter's values in the vector \p Number, less its first.
  llvm::Constant *laneNumbers(unsigned Number, llvm::Type *Ty);
  /// Masks off the lanes after \p Last.
  void limitLanes(llvm::Value *Last);
  bool isInRegister(const Access *A) const { return Registers.contains(A); }

private:
  using Key = std::tuple<const void *, unsigned, unsigned>;
  Key keyOf(const void *Thing, CounterSet Uses, Slot At) const;
  llvm::SmallVector<Slot, 24> slotsOf(CounterSet Uses) const;
  llvm::Type *typeOf(llvm::Type *Element, CounterSet Uses) const;
  llvm::Value *maskOf(Slot At) const;
  llvm::Value *spread(llvm::Value *V);

  void emitGuarded(const Statement &S, unsigned Passed, Slot At);
  void assign(const Statement &S, llvm::Value *V, Slot At);
  llvm::Value *value(const Expr &E, Slot At);
  llvm::Value *index(const Polynomial &P, llvm::Type *Ty, Slot At);
  llvm::Value *operation(const Expr &E, Slot At);
  llvm::Value *product(const Expr &E, Slot At);
  llvm::Value *call(llvm::CallInst &Call,
                    llvm::SmallVectorImpl<llvm::Value *> &Operands,
                    llvm::Value *Mask);

  llvm::AllocaInst *registerOf(const Access &A, Slot At);
  llvm::Value *read(const Access &A, Slot At);
  void write(const Access &A, llvm::Value *V, Slot At);
  /// Loads the elements, or stores \p V to them.
  llvm::Value *transfer(const Access &A, const Stored *Place, Slot At,
                        llvm::Value *Mask, llvm::Value *V = nullptr);
  llvm::Value *address(const Access &A, const Stored *Place, Slot At,
                       unsigned Lane);
  llvm::Instruction *tag(llvm::Instruction *I, const Array *Arr);

  Writer &W;
  llvm::IRBuilder<> &B;
  const Machine &M;
  /// The lanes that the current statement's guards leave.
  llvm::Value *GuardMask = nullptr;
  std::map<Key, llvm::Value *> Computed, Pinned;
  llvm::DenseSet<const Access *> Registers;
  struct Carry {
    const Access *Read, *Written;
    std::map<Key, llvm::Value *> Last = {};
  };
  std::vector<Carry> Carries;
  std::map<std::pair<Key, llvm::Type *>, llvm::AllocaInst *> Variables;
  /// An alias scope for each array. Null stands for the stack.
  llvm::SmallVector<std::pair<const Array *, llvm::MDNode *>, 8> Scopes;
};

} // namespace polly::nest

#endif // POLLY_NEST_STATEMENTEMITTER_H
