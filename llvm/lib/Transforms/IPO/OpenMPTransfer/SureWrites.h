//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds a range of memory that a kernel is sure to write.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_SUREWRITES_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_SUREWRITES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/Frontend/OpenMP/OMPTransferABI.h"
#include "llvm/IR/PassManager.h"

#include <optional>

namespace llvm {
class Argument;
class BasicBlock;
class DominatorTree;
class Instruction;
class Loop;
class LoopInfo;
class PostDominatorTree;
class SCEV;
class ScalarEvolution;
class Value;

namespace omp {

/// The range comes as formulas over the kernel's scalar parameters. What cannot
/// be proved here, such as that a row is as long as its stride, becomes a
/// condition for the runtime to test at each launch.
class SureWrites {
public:
  SureWrites(Function &Model, FunctionAnalysisManager &FAM);

  /// Sets the Condition, Offset and Size of \p Result if it finds a range.
  bool describe(Argument &Pointer, access_summary::Param &Result);

  ArrayRef<access_summary::Node> nodes() const { return Nodes; }

private:
  /// The index of a node, or nothing if there is no formula.
  using Formula = std::optional<uint64_t>;

  bool describeWrite(Instruction &Write, Argument &Pointer,
                     access_summary::Param &Result);
  const SCEV *offsetFrom(Argument &Pointer, Value *Address);
  const SCEV *signExtendIndex(Value *Index, unsigned Depth);
  Formula whenReached(BasicBlock *BB, Loop *Scope);

  Formula node(access_summary::Opcode Op, uint64_t Bits, Formula LHS,
               Formula RHS);
  Formula constant(uint64_t Bits, uint64_t Value);
  Formula both(Formula A, Formula B);
  Formula negate(Formula A);
  Formula encode(const SCEV *S);
  Formula encodeOperation(const SCEV *S);
  Formula encodeOpaque(Value *V);

  Function &Model;
  ScalarEvolution &SE;
  LoopInfo &Loops;
  DominatorTree &DT;
  PostDominatorTree &PDT;
  SmallVector<access_summary::Node, 0> Nodes;
  DenseMap<const SCEV *, Formula> Encoded;
};

} // namespace omp
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_SUREWRITES_H
