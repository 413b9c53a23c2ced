//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Integers and pointers as polynomials.
//
// ScalarEvolution gives up at an extension that it cannot prove exact, at a
// bound that is loaded again in each iteration, and at a loop with a side
// exit. Those are what C++ and Rust loops are made of. This analysis goes on
// instead, and lists what must then be tested before the nest runs. It changes
// no IR.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_INDEXANALYSIS_H
#define POLLY_NEST_INDEXANALYSIS_H

#include "polly/Nest/Model.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class AAResults;
class DataLayout;
class DominatorTree;
class ICmpInst;
class LoadInst;
class LoopInfo;
class PHINode;
class User;
} // namespace llvm

namespace polly::nest {

/// A value that equals a polynomial modulo the size of its type, wherever
/// `Needs` holds.
struct Index {
  /// The value is the least of these, or the greatest. There are several only
  /// if the value is exact.
  llvm::SmallVector<Polynomial, 1> Arms;
  bool IsGreatest = false;
  System Needs = {};
  /// Whether the value is exactly the polynomial when read in that way.
  bool Signed = false, Unsigned = false;

  bool isSingle() const { return Arms.size() == 1; }
  const Polynomial &poly() const { return Arms.front(); }
};

/// A branch condition, valid wherever `Needs` holds.
struct Condition {
  /// Where it is false, and where it is true, as unions.
  llvm::SmallVector<System, 2> When[2];
  System Needs;
};

/// The iterations of a loop.
struct LoopShape {
  Symbol Counter;
  /// The only block that leaves the loop when no side exit is taken.
  llvm::BasicBlock *Exiting, *Exit;
  /// The counter starts at the greatest of these.
  llvm::SmallVector<Polynomial, 1> Starts;
  /// Where the loop goes on past `Exiting`. The counter has negative slopes.
  System Stays;
  /// Other ways to stay, which must not open where `Stays` closes.
  llvm::SmallVector<System, 1> Others;
  /// What must hold on entry, and in every iteration.
  System EntryNeeds, Needs;
};

class IndexAnalysis {
public:
  IndexAnalysis(Nest &N, llvm::LoopInfo &LI, llvm::DominatorTree &DT,
                llvm::AAResults &AA);

  /// The value of \p V as seen from within \p Scope, which is null after the
  /// nest.
  std::optional<Index> evaluate(llvm::Value *V, const llvm::Loop *Scope);
  /// As evaluate(), but as one polynomial that is exact when read as signed.
  std::optional<Index> evaluateSigned(llvm::Value *V, const llvm::Loop *Scope);
  /// An unsigned comparison normally needs its operands not to be negative.
  /// With \p MayBeNegative, as in the range test `x - 1u < n`, it does not.
  std::optional<Condition> condition(llvm::Value *V, const llvm::Loop *Scope,
                                     bool MayBeNegative = false);
  std::optional<LoopShape> shape(const llvm::Loop &L);

  /// The one successor of \p BB that is taken when no side exit is and sizes
  /// are large, or null if the choice is real. The guard must confirm it.
  llvm::BasicBlock *assumedSuccessor(llvm::BasicBlock &BB);
  bool isSideExit(llvm::BasicBlock &From, llvm::BasicBlock &To);

  /// From now on, \p Loads read memory that the nest writes, and are just data.
  /// Fails if two of them have been taken for one value already.
  bool exclude(llvm::ArrayRef<const llvm::Value *> Loads);
  /// Whether \p P uses an integer that the nest loads and might write first.
  bool mayBeStale(const Polynomial &P) const;
  /// Takes those of \p Used that are loads of one address to be equal.
  void equateLoads(llvm::ArrayRef<Symbol> Used);

  /// Whether \p P has one value throughout the nest.
  bool isInvariant(const Polynomial &P) const;
  bool isRowField(Symbol S) const;

  /// Pairs of values that have been taken to be equal, such as a bound and a
  /// later load of it. The guard must confirm them.
  std::vector<std::pair<Polynomial, Polynomial>> Equalities;
  /// What must hold in every iteration of a loop for its phis to step evenly.
  std::vector<std::pair<const llvm::Loop *, System>> StepNeeds;
  /// The instructions that compute each Operation and RowField.
  llvm::DenseMap<Symbol, llvm::SmallVector<llvm::Instruction *, 2>> Sources;

private:
  std::optional<Index> evaluateInPlace(llvm::Value *V);
  std::optional<Index> evaluateOperator(llvm::User &U);
  std::optional<Index> evaluateAddress(llvm::User &U);
  std::optional<Index> evaluateChoice(llvm::Instruction &I);
  std::optional<Index> evaluateOpaque(llvm::Value *V);
  std::optional<Index> evaluateRowField(llvm::LoadInst &Load);
  std::optional<Index> evaluateUnchanging(llvm::PHINode &Phi, bool OfLoads);
  std::optional<Index> evaluateMerge(llvm::PHINode &Phi);
  bool isSameOnEdge(const Polynomial &Special, const Polynomial &General,
                    llvm::BasicBlock &From);
  std::optional<Index> evaluateInduction(llvm::PHINode &Phi);
  std::optional<Index> evaluateTrailing(llvm::PHINode &Phi,
                                        const Polynomial &Next,
                                        const Index &Start,
                                        const Polynomial &First);
  const Parameter *loaded(const Polynomial &P) const;
  std::optional<Index> evaluateArithmetic(llvm::User &U, unsigned Opcode,
                                          bool NoSignedWrap,
                                          bool NoUnsignedWrap);
  /// Notes, in the innermost map, what follows from \p V being \p Holds.
  void suppose(llvm::Value *V, bool Holds);
  bool addBound(LoopShape &Shape, const Polynomial &Stay);
  std::optional<Index> operand(llvm::User &U, unsigned Number);
  std::optional<Index> extremum(Index L, Index R, bool Greatest);
  std::optional<Index> withRowLengths(std::optional<Index> I);
  std::optional<Index> collapsed(std::optional<Index> I);
  Symbol derived(Parameter::KindTy Kind, llvm::ArrayRef<Polynomial> Operands);
  Polynomial parity(const Polynomial &P);
  std::optional<Index> turn(llvm::Value *V, const llvm::Loop *Scope);
  std::optional<Index> evaluateParity(llvm::User &U);
  std::optional<Index> evaluateSelect(llvm::Instruction &I);
  std::optional<Condition> compare(llvm::ICmpInst &Compare,
                                   const llvm::Loop *Scope, bool MayBeNegative);
  std::optional<Condition> overflow(llvm::Value *V, const llvm::Loop *Scope);

  /// A loop's counter is `Sign * Phi`, or counts from zero if there is no Phi.
  struct Leader {
    Symbol Counter = Symbol::None;
    llvm::PHINode *Phi = nullptr;
    int64_t Sign = 1;
    bool Settled = false;
  };
  Leader leader(const llvm::Loop &L);
  std::optional<Index> counterStart(const Leader &Lead);
  std::optional<Index> entryValue(llvm::PHINode &Phi);
  llvm::Value *latchValue(llvm::PHINode &Phi);
  std::pair<llvm::BasicBlock *, llvm::BasicBlock *>
  mainExit(const llvm::Loop &L);
  bool mayBeWritten(const llvm::LoadInst &Load, bool ThroughItsBase) const;
  bool isLive(llvm::BasicBlock &From, llvm::BasicBlock &To);
  const llvm::Loop *scopeOf(const llvm::Value *V) const;

  Nest &N;
  llvm::LoopInfo &LI;
  llvm::DominatorTree &DT;
  llvm::AAResults &AA;
  const llvm::DataLayout &DL;
  llvm::DenseMap<const llvm::Loop *, Leader> Leaders;
  llvm::DenseMap<const llvm::Loop *,
                 std::pair<llvm::BasicBlock *, llvm::BasicBlock *>>
      MainExits;
  llvm::DenseMap<llvm::BasicBlock *, llvm::BasicBlock *> Assumed;
  /// Tables from which the nest loads the addresses of rows.
  llvm::SmallVector<Symbol, 4> Tables;
  /// Results so far. While a phi's step is being found it stands for itself,
  /// and what is learnt meanwhile goes in a further map.
  std::deque<llvm::DenseMap<llvm::Value *, std::optional<Index>>> Known;
  llvm::SmallPtrSet<const llvm::Value *, 8> Excluded;
  llvm::SmallVector<llvm::Instruction *, 8> Writes;
  unsigned Fuel = 20000, Depth = 0;
};

/// Whether values of type \p Ty can be indices.
bool isIndexType(const llvm::Type *Ty);
unsigned widthOf(const llvm::Value *V);
Index constantIndex(int64_t C);

/// Makes \p I, of \p Bits bits, exact when read in the given way.
Index exact(Index I, unsigned Bits, bool Signed);

} // namespace polly::nest

#endif // POLLY_NEST_INDEXANALYSIS_H
