//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Put a planned nest beside the original.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_VERSIONING_H
#define POLLY_NEST_VERSIONING_H

#include "polly/Nest/Plan.h"

namespace llvm {
class DominatorTree;
class Function;
class LoopInfo;
} // namespace llvm

namespace polly::nest {

struct Machine;

/// Leaves the original loop as it is, and adds a way around it:
///
///   if (large enough && f.polly(...))   // the guard and the versions
///     goto after;
///   for (...) ...
///   after:
///
/// A version with a large frame is a further function, `f.polly.nest`. Returns
/// the new functions, or none, with nothing changed, if the nest turns out to
/// be too complex.
llvm::SmallVector<llvm::Function *, 4>
addVersions(Nest &N, llvm::ArrayRef<Version> Versions, const Machine &M,
            unsigned Threads, llvm::LoopInfo &LI, llvm::DominatorTree &DT);

} // namespace polly::nest

#endif // POLLY_NEST_VERSIONING_H
