//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Find the arrays behind a nest's addresses.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_ARRAYS_H
#define POLLY_NEST_ARRAYS_H

#include "polly/Nest/ControlFlow.h"

namespace llvm {
class AAResults;
} // namespace llvm

namespace polly::nest {

/// Gives each of \p Flow's events its element, and each memset and memcpy a
/// loop. Has the guard test that rows do not run into each other, and that
/// arrays do not overlap, where \p AA does not know.
bool findArrays(Nest &N, ControlFlow &Flow, IndexAnalysis &Indices,
                GuardBuilder &Tests, llvm::AAResults &AA);

/// Splits offsets in one array, counted in elements, into affine subscripts:
/// `i * n + j` becomes `[i][j]`, with a test that `j` stays within a row.
std::optional<std::vector<llvm::SmallVector<Polynomial, 2>>>
delinearize(Nest &N, GuardBuilder &Tests, llvm::ArrayRef<Polynomial> Offsets,
            llvm::ArrayRef<MemoryEvent *> Events);

} // namespace polly::nest

#endif // POLLY_NEST_ARRAYS_H
