//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// From a loop in IR to its model.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_MODELBUILDER_H
#define POLLY_NEST_MODELBUILDER_H

namespace llvm {
class AAResults;
class DominatorTree;
class LoopInfo;
} // namespace llvm

namespace polly::nest {

class Nest;

/// Fills in \p N from the loop at its root, or rejects it. Changes no IR.
bool buildModel(Nest &N, llvm::LoopInfo &LI, llvm::DominatorTree &DT,
                llvm::AAResults &AA);

/// Brings nests that differ only in how they are written to one form.
void normalize(Nest &N);

} // namespace polly::nest

#endif // POLLY_NEST_MODELBUILDER_H
