//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the nest optimiser knows of the target.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_MACHINE_H
#define POLLY_NEST_MACHINE_H

#include <cstdint>

namespace llvm {
class Function;
class TargetTransformInfo;
} // namespace llvm

namespace polly {
struct NestOptions;
} // namespace polly

namespace polly::nest {

constexpr int64_t CacheLine = 64;

struct Machine {
  Machine(const llvm::Function &F, const llvm::TargetTransformInfo &TTI,
          const NestOptions &Options, bool IsFrugal);

  unsigned VectorBytes, Registers;
  /// Whether a vector of words can be loaded and stored under a mask, and
  /// whether any vector can, at no cost.
  bool HasMasks, HasFreeMasks;
  /// Whether LLVM's vectoriser splits the multiply-add of a sum in two, and
  /// whether it can then also gather the sum's operands.
  bool UnfusesSums, HasGathers;
  int64_t L1Bytes, L2Bytes;
  /// The most stack that panels and buffers may take together.
  int64_t BufferBytes;
  /// Whether the edges of tiles, and all else that runs rarely, are to be small
  /// rather than quick.
  bool IsFrugal;
  /// Testing aids: take any legal plan, and make tiles tiny.
  bool IgnoreCost, SmallTiles;
};

} // namespace polly::nest

#endif // POLLY_NEST_MACHINE_H
