//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Structured IR over symbols.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_WRITER_H
#define POLLY_NEST_WRITER_H

#include "polly/Nest/Plan.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"

namespace polly::nest {

/// Writes loops, branches and index arithmetic, and outlines them.
class Writer {
public:
  Writer(Nest &N, llvm::BasicBlock *At) : N(N), B(At) {}

  Nest &N;
  llvm::IRBuilder<> B;
  /// The symbols in scope. A pointer is a pointer, and all else is an i64.
  llvm::DenseMap<Symbol, llvm::Value *> Values;

  /// Gives a symbol a value for as long as it lives.
  class Binding {
  public:
    Binding(Writer &W, Symbol S, llvm::Value *V)
        : W(W), S(S), Old(W.Values.lookup(S)) {
      if (S != Symbol::None)
        W.Values[S] = V;
    }
    Binding(const Binding &) = delete;
    Binding &operator=(const Binding &) = delete;
    ~Binding() { Old ? void(W.Values[S] = Old) : void(W.Values.erase(S)); }

  private:
    Writer &W;
    Symbol S;
    llvm::Value *Old;
  };

  llvm::Value *constant(int64_t C) { return B.getInt64(C); }
  llvm::Value *integer(Symbol S);
  /// A parity, minimum or maximum.
  llvm::Value *derived(const Parameter &P);
  /// The buffer of the pair \p Arr whose turn it is.
  llvm::Value *buffer(const Array &Arr, llvm::Value *Turn);
  /// \p P, modulo 2^64.
  llvm::Value *value(const Polynomial &P);
  /// \p P as a value of the integer or pointer type \p Ty.
  llvm::Value *value(const Polynomial &P, llvm::Type *Ty);
  llvm::Value *holds(const System &S);
  llvm::Value *holds(const Threshold &T);
  llvm::Value *holds(llvm::ArrayRef<Threshold> All);
  llvm::Value *amount(const Threshold &T);
  llvm::Value *least(llvm::Value *L, llvm::Value *R);
  llvm::Value *greatest(llvm::Value *L, llvm::Value *R);
  llvm::Value *plus(llvm::Value *V, int64_t C);
  llvm::Value *floorDiv(llvm::Value *V, llvm::Value *PositiveDivisor);
  /// The first value after the whole steps of \p Span from \p First to \p Last.
  llvm::Value *afterWholeSteps(llvm::Value *First, llvm::Value *Last,
                               int64_t Span);
  /// Conjunction in which null is true, and \p R may be poison unless \p L.
  llvm::Value *both(llvm::Value *L, llvm::Value *R);

  llvm::BasicBlock *block(const llvm::Twine &Name);
  llvm::AllocaInst *variable(llvm::Type *Ty);
  llvm::Value *load(llvm::AllocaInst *Variable);
  void when(llvm::Value *Condition, llvm::function_ref<void()> Then,
            llvm::function_ref<void()> Else = nullptr, bool IsRare = false);

  /// Whether LLVM may still unroll and vectorise a loop.
  enum class Finish : uint8_t { Done, Open };
  /// Runs \p Body from \p First in steps while at most \p Last. The loop must
  /// run at least once.
  void repeat(llvm::Value *First, llvm::Value *Last, llvm::Value *Step,
              llvm::function_ref<void(llvm::Value *)> Body,
              Finish How = Finish::Done);
  /// As repeat(), but the loop may be empty.
  void loop(llvm::Value *First, llvm::Value *Last, int64_t Step,
            llvm::function_ref<void(llvm::Value *)> Body,
            Finish How = Finish::Done);

  /// Stack that is free again once \p Use returns.
  void withStack(int64_t Bytes, llvm::function_ref<void(llvm::Value *)> Use);

  /// Moves what \p Body writes into a new function, and calls it. \p Body gives
  /// the value to return, or null. The values that it uses from outside become
  /// the arguments.
  llvm::CallInst *outline(llvm::StringRef Suffix,
                          llvm::function_ref<llvm::Value *()> Body);
  /// The functions made so far, callees first.
  llvm::SmallVector<llvm::Function *, 4> Outlined;

  /// The instructions in them.
  unsigned Instructions = 0;

  /// Only a loop with at most this many levels of loops in it has its addresses
  /// stepped along with it. The others compute theirs afresh.
  unsigned SteppedLevels = 1;

  /// Sets the line of what follows to one in the original function.
  void locate(const llvm::DebugLoc &Loc);

private:
  llvm::AllocaInst *Stack = nullptr;
  int64_t StackUsed = 0;
  /// The levels of loops so far in the loop that is being written.
  unsigned Levels = 0;
};

} // namespace polly::nest

#endif // POLLY_NEST_WRITER_H
