//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_SCALAR_SYCLFUSIONDEPENDENCES_H
#define LLVM_LIB_TRANSFORMS_SCALAR_SYCLFUSIONDEPENDENCES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <array>

namespace llvm {

class AAResults;
class Instruction;
class Loop;
class SCEV;
class ScalarEvolution;

namespace sycl {

/// The bytes from Begin up to End.
struct AddressRange {
  const SCEV *Begin;
  const SCEV *End;

  bool operator==(const AddressRange &Other) const {
    return Begin == Other.Begin && End == Other.End;
  }
};

/// Ranges that must prove to be disjoint at run time.
using OverlapCheck = std::array<AddressRange, 2>;

/// Whether \p I may change places with the instructions of another loop, memory
/// dependences permitting. Barriers, atomics and output may not.
bool isReorderable(const Instruction &I);

/// Whether \p I may write what one of \p Others touches, or the reverse.
bool mayConflict(const Instruction &I, ArrayRef<Instruction *> Others,
                 AAResults &AA);

/// Whether no iteration of \p Second depends on a later one of \p First, given
/// the \p Checks that this appends.
bool keepsDependences(const Loop &First, const Loop &Second, AAResults &AA,
                      ScalarEvolution &SE,
                      SmallVectorImpl<OverlapCheck> &Checks);

} // namespace sycl
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_SCALAR_SYCLFUSIONDEPENDENCES_H
