//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which functions and nests the optimiser may touch.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_CANDIDATES_H
#define POLLY_NEST_CANDIDATES_H

namespace llvm {
class Function;
class LoopInfo;
class TargetLibraryInfo;
} // namespace llvm

namespace polly::nest {

class Nest;
struct Machine;

constexpr unsigned MaxStatements = 64;

bool isEligible(const llvm::Function &F);

/// The quick tests on \p N's IR, before it is modelled. Rejects it if one
/// fails.
bool isCandidate(Nest &N, llvm::LoopInfo &LI,
                 const llvm::TargetLibraryInfo &TLI);

/// Whether the original loop rounds as the statements of \p N say. May add to
/// the guard, or reject the nest.
bool keepsRounding(Nest &N, const Machine &M);

} // namespace polly::nest

#endif // POLLY_NEST_CANDIDATES_H
