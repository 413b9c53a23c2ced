//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The optimizer's settings, from -fpolly= or -polly-options=.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_OPTIONS_H
#define POLLY_NEST_OPTIONS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
} // namespace llvm

namespace polly {

/// The function attribute that switches Polly off, with the value "false".
inline constexpr llvm::StringLiteral SwitchAttribute = "polly";
/// The function attribute that carries an option list through LTO.
inline constexpr llvm::StringLiteral OptionsAttribute = "polly-options";
/// The loop property that switches Polly off for a loop.
inline constexpr llvm::StringLiteral DisableLoopProperty =
    "llvm.loop.polly.disable";

/// Zero stands for the default.
struct NestOptions {
  bool Parallel = false;
  unsigned Threads = 0;
  unsigned L1Bytes = 0, L2Bytes = 0;
  unsigned long Budget = 0;
};

/// Return the command line's settings, overridden by those of \p F.
NestOptions getNestOptions(const llvm::Function &F);

/// Return all of the command line's option lists, joined.
std::string getOptionList();

/// Whether \p F has the attribute that switches Polly off.
bool isSwitchedOff(const llvm::Function &F);

/// Whether Polly is on, which only -polly=false changes.
bool isEnabled();

/// Whether Polly's original pipeline runs in place of the nest optimizer. It
/// does when the user has set an option that only it understands.
bool usesClassicPipeline();

} // namespace polly

#endif // POLLY_NEST_OPTIONS_H
