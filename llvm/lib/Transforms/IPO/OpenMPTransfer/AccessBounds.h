//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Bounds the addresses of a host access, at the access or ahead of its loop.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_ACCESSBOUNDS_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_ACCESSBOUNDS_H

#include "HostAccesses.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace llvm::omp {

/// The addresses [Begin, End), as 64-bit integers.
struct Bounds {
  const SCEV *Begin, *End;
};

class BoundsBuilder {
public:
  BoundsBuilder(Function &F, FunctionAnalysisManager &FAM);

  Bounds everywhere() const;

  /// Bounds that hold for the instruction \p At, and can be computed before it.
  /// Nothing if only everywhere() does.
  std::optional<Bounds> of(const HostAccess &Access, Instruction &At);

  /// Bounds that hold for all of \p L, and can be computed before it.
  std::optional<Bounds> over(const HostAccess &Access, Loop &L);

  /// Bounds that cover both, if \p B reaches only a little way out of \p A.
  std::optional<Bounds> merge(Bounds A, Bounds B);

  bool isAvailableAt(const SCEV *S, const Instruction &At) const;
  bool isAvailableAt(Bounds B, const Instruction &At) const {
    return isAvailableAt(B.Begin, At) && isAvailableAt(B.End, At);
  }
  Value *expand(const SCEV *S, Instruction &At);

private:
  std::optional<Bounds> ofObject(Value *Pointer, Instruction &At);
  /// The least and the greatest value of \p S in \p L.
  std::optional<Bounds> extremes(const SCEV *S, Loop &L);

  ScalarEvolution &SE;
  DominatorTree &DT;
  Type *Int64;
  SCEVExpander Expander;
  ObjectSizeOffsetEvaluator Objects;
};

} // namespace llvm::omp

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPTRANSFER_ACCESSBOUNDS_H
