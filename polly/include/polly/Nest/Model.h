//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loop nest as statements over arrays.
//
// The form in which a nest is analysed, planned and emitted. It describes what
// the nest does *provided that its guard passes*: no index wraps, no side exit
// is taken, and different arrays do not overlap.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_MODEL_H
#define POLLY_NEST_MODEL_H

#include "polly/Nest/Polynomial.h"
#include "polly/Nest/Solver.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/Twine.h"
#include "llvm/IR/DebugLoc.h"
#include "llvm/Support/Alignment.h"
#include <deque>
#include <map>
#include <string>
#include <variant>

namespace llvm {
class BasicBlock;
class CallInst;
class Instruction;
class Loop;
class Type;
class Value;
} // namespace llvm

namespace polly::nest {

/// A set of counters, one bit for each.
using CounterSet = uint64_t;
constexpr unsigned MaxCounters = 64;

inline CounterSet setOf(Symbol S) {
  return isCounter(S) ? CounterSet(1) << numberOf(S) : 0;
}
CounterSet countersOf(const Polynomial &P);

/// What a size is taken to be when a choice depends on it. No result does.
constexpr double TypicalSize = 1024;

/// An integer or pointer that is no polynomial. Most are fixed while the nest
/// runs. The last four kinds vary if their operands have counters; they can be
/// part of an address, but not of a bound.
struct Parameter {
  enum KindTy {
    Input,     ///< `V`, which is defined outside the nest.
    Operation, ///< The instruction `V`, perhaps a load, on `Operands`.
    Quotient,  ///< `Operands[0] / Operands[1]`, rounded down.
    RowLength, ///< `Operands[0]`, a sum of RowFields that all rows agree on.
    RowField,  ///< What a table of rows holds at the address `Operands[0]`.
    Parity,    ///< The lowest bit of `Operands[0]`.
    Least,     ///< Of `Operands`.
    Greatest,  ///< Of `Operands`.
  } Kind;
  llvm::Type *Ty;
  llvm::Value *V = nullptr;
  llvm::SmallVector<Polynomial, 2> Operands = {};
  /// The counters that it varies with.
  CounterSet Counters = 0;

  bool isExtremum() const { return Kind == Least || Kind == Greatest; }
};

/// Storage that no other Array overlaps, if either is written.
struct Array {
  enum KindTy {
    Memory, ///< Bytes at offsets from `Base`.
    Rows,   ///< Rows whose addresses are in a table at `Base`.
    Pair,   ///< Two buffers that take turns: an odd row is `Twin` past `Base`.
    Scalar, ///< An SSA value, with one element for each iteration of `Private`.
  } Kind;
  Symbol Base = Symbol::None;
  /// Row R's address is at `Base + R * RowStride + RowField`.
  int64_t RowStride = 0, RowField = 0;
  llvm::SmallVector<Symbol, 4> Private = {};
  Polynomial Twin = {};
  bool Written = false;
};

/// An element of an array, as a function of the counters. Accesses are unique,
/// so two that are spelt alike are one object.
struct Access {
  const Array *Arr;
  llvm::Type *Ty;
  llvm::Align Alignment = {};
  Polynomial Row = {};
  /// In bytes, from the base or from the row's start.
  Polynomial Offset = {};
  /// Affine, and equal for two accesses just if they touch the same element.
  /// Only written arrays have them.
  llvm::SmallVector<Polynomial, 2> Subscripts = {};
  CounterSet Counters = 0;
  /// Those of the counters that go through a minimum or maximum.
  CounterSet Clamped = 0;

  bool uses(Symbol S) const { return Counters & setOf(S); }
  bool isScalar() const { return Arr->Kind == Array::Scalar; }
  int64_t size() const;
  /// The bytes from one iteration of \p S to the next, if that is a constant.
  std::optional<int64_t> stride(Symbol S) const;
  bool isContiguous(Symbol S) const;
  /// Whether an iteration of \p S is known to move it by less than a cache
  /// line.
  bool hasShortStride(Symbol S) const;
};

/// A value computed from memory, counters and values from outside the nest.
/// Expressions are unique too.
struct Expr {
  enum KindTy {
    Input,
    Index,
    Read,
    Operation,
    /// Part `V` of a complex product: the first operand, unless the next two
    /// are both NaN. Then the library computes it from the other four.
    Product,
  } Kind;
  llvm::Type *Ty;
  /// The input, or the instruction to repeat on `Operands`.
  llvm::Value *V = nullptr;
  Polynomial P = {};
  const Access *From = nullptr;
  llvm::SmallVector<const Expr *, 3> Operands = {};
  CounterSet Counters = 0;

  bool uses(Symbol S) const { return Counters & setOf(S); }
};

/// Calls \p Visit once on each node under \p Roots, parents first, but not on
/// the operands of a node for which it returns false.
void walk(llvm::ArrayRef<const Expr *> Roots,
          llvm::function_ref<bool(const Expr &)> Visit);

/// When something runs: in which loops, for which of their iterations, and at
/// which place in the text.
struct Schedule {
  llvm::SmallVector<Symbol, 4> Loops;
  System Domain;
  unsigned Order = 0;

  /// The number of loops that enclose both.
  unsigned sharedLoops(const Schedule &O) const;
};

/// `if (Guards) Target = Value`.
struct Statement : Schedule {
  const Access *Target = nullptr;
  const Expr *Value = nullptr;
  /// Conditions and the value that each must have. Like those of `&&`, each is
  /// evaluated only if the ones before it hold.
  llvm::SmallVector<std::pair<const Expr *, bool>, 1> Guards;
  llvm::DebugLoc Loc;
  /// Of the statements that have the same one, at most one runs in an
  /// iteration.
  const void *Choice = nullptr;
  /// Whether it has a copy of its innermost loop apart from earlier statements.
  bool StartsLoop = false;
  /// Whether the program writes the target even if the guards fail.
  bool OwnsTarget = false;

  llvm::SmallVector<const Expr *, 2> roots() const;
  llvm::SmallVector<const Access *, 8> reads() const;
  /// The target, then the reads.
  llvm::SmallVector<const Access *, 8> accesses() const;
};

using Statements = llvm::SmallVector<const Statement *, 8>;

/// The greatest of some polynomials in the parameters.
using Greatest = llvm::SmallVector<Polynomial, 2>;

/// Bounds on a polynomial over a domain: `max(Low) <= P <= -max(NegatedHigh)`.
struct Interval {
  Greatest Low, NegatedHigh;
};

/// The steps of the run-time test, in the order in which they are safe to take.
namespace step {
/// Fail unless the greatest is at least zero.
struct Require {
  Greatest AnyOf;
};
/// Compute a parameter.
struct Define {
  Symbol Defined;
  /// Whether it is a load that only the earlier steps make safe.
  bool MayFault;
};
/// Define a row length from the entry of its table at the greatest of `Entry`.
struct MeasureRow {
  Symbol Defined, Table;
  Greatest Entry;
  /// The length is the sum of these words of an entry: offset and factor.
  llvm::SmallVector<std::pair<int64_t, int64_t>, 2> Fields;
};
} // namespace step
using GuardStep = std::variant<step::Require, step::Define, step::MeasureRow>;

/// Rows that must have the length of one that has been measured.
struct EvenRows {
  step::MeasureRow Sample;
  /// The offsets of their entries, and the step from one to the next as the
  /// program takes them.
  Interval Entries;
  int64_t Stride;
};

/// The memory that the nest may touch through one array.
struct Footprint {
  const Array *Arr;
  llvm::SmallVector<Interval, 2> Bytes, Rows;
};

struct Guard {
  std::vector<GuardStep> Steps;
  std::vector<EvenRows> Rows;
  std::deque<Footprint> Footprints;
  /// Pairs that must not overlap. One paired with itself must have distinct
  /// rows.
  std::vector<std::pair<const Footprint *, const Footprint *>> Disjoint;
  bool HasSideExits = false;
  /// For each loop, the checks and the loads of bounds and pointers in its own
  /// body that the guard makes needless.
  llvm::DenseMap<Symbol, unsigned> Chores;
  /// What is known of the parameters once the guard has passed.
  System Known;
};

class Nest {
public:
  Nest(llvm::Loop &Root, unsigned long Budget) : Root(Root), Solve(Budget) {}

  llvm::Loop &Root;
  /// The edge by which the nest ends.
  llvm::BasicBlock *Exiting = nullptr, *Exit = nullptr;
  Solver Solve;
  Guard Test;
  /// In the order of the text.
  Statements Body;
  /// Values that are used after the nest, and the scalars that hold them.
  std::vector<std::pair<llvm::Instruction *, const Access *>> Results;
  /// Calls that may set errno, all to the same value.
  llvm::SmallVector<llvm::CallInst *, 1> ErrnoCalls;

  Symbol addCounter(llvm::DebugLoc Loc);
  Symbol addLocal();
  Symbol addParameter(Parameter P);
  const Parameter &parameter(Symbol S) const { return Parameters[numberOf(S)]; }
  /// The counters that \p P varies with through its parameters.
  CounterSet hiddenCounters(const Polynomial &P) const;
  /// Polynomials without varying minima, maxima or parities, the least of which
  /// is at most \p P, provided that those added to \p Needs are at least zero.
  llvm::SmallVector<Polynomial, 2> underestimates(const Polynomial &P,
                                                  System &Needs) const;
  /// The pointer from which \p Address is an offset, or None.
  Symbol baseOf(const Polynomial &Address) const;
  llvm::DebugLoc location(Symbol Counter) const {
    return CounterLocs[numberOf(Counter)];
  }

  Array &addArray(Array A) { return Arrays.emplace_back(std::move(A)); }
  const Access *addScalar(llvm::Type *Ty, llvm::ArrayRef<Symbol> Private);
  const Access *get(Access A);
  const Expr *get(Expr E);
  const Expr *read(const Access *A) {
    return get(Expr{Expr::Read, A->Ty, nullptr, {}, A});
  }
  const Statement *add(Statement S) { return &Pool.emplace_back(std::move(S)); }

  /// Makes each statement's order its position in `Body`.
  void renumber();

  /// A copy of \p S that runs only in \p Part.
  const Statement *restricted(const Statement &S, const System &Part);
  const Access *substitute(const Access *A, Symbol X, const Polynomial &By);
  /// \p S with a new meaning for its counter \p X: the old one is \p By.
  const Statement *substitute(const Statement &S, Symbol X,
                              const Polynomial &By);
  /// \p S with each access and each index replaced.
  Statement rewrite(const Statement &S,
                    llvm::function_ref<const Access *(const Access *)> OnAccess,
                    llvm::function_ref<Polynomial(const Polynomial &)> OnIndex);

  /// Records why the nest is left alone, unless a reason is known already.
  /// Always returns false.
  bool reject(const llvm::Instruction *At, const llvm::Twine &Why);
  bool isRejected() const { return !Reason.empty(); }
  std::string Reason;
  const llvm::Instruction *Culprit = nullptr;

private:
  std::vector<llvm::DebugLoc> CounterLocs;
  unsigned NumLocals = 0;
  std::deque<Parameter> Parameters;
  std::deque<Array> Arrays;
  std::deque<Access> Accesses;
  std::deque<Expr> Exprs;
  std::deque<Statement> Pool;
  /// The accesses and the expressions that have each hash.
  llvm::DenseMap<llvm::hash_code, llvm::SmallVector<Access *, 1>> LikeAccesses;
  llvm::DenseMap<llvm::hash_code, llvm::SmallVector<Expr *, 1>> LikeExprs;
};

/// \p Loc, or its caller's if it is in a standard library's inlined code.
llvm::DebugLoc inUserCode(llvm::DebugLoc Loc);

/// Where the user wrote \p L.
llvm::DebugLoc locationOf(const llvm::Loop &L);

/// The constraints under which \p A and, with primed counters, \p B are the
/// same element.
System sameElement(const Access &A, const Access &B);
/// The constraints that each of \p Counters equals its primed twin.
System sameIteration(llvm::ArrayRef<Symbol> Counters);

llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Statement &S);

} // namespace polly::nest

#endif // POLLY_NEST_MODEL_H
