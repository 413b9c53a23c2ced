//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The instructions that a nest may hold.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_OPERATIONS_H
#define POLLY_NEST_OPERATIONS_H

namespace llvm {
class CallInst;
class Instruction;
class MemoryLocation;
class Type;
class Value;
} // namespace llvm

namespace polly::nest {

/// Why \p I pins the order of the loops around it, or null if it does not.
const char *obstacle(const llvm::Instruction &I);

/// What the load, store, memset or memcpy \p I may touch in any iteration: all
/// of its object, as the type that it has. For a memcpy, that is the
/// destination.
llvm::MemoryLocation wholeObject(const llvm::Instruction &I);

/// Whether statements can compute with values of type \p Ty.
bool isDataType(const llvm::Type *Ty);

/// Whether \p I is a function of its operands that can be repeated elsewhere.
bool isRepeatable(const llvm::Instruction &I);

/// The one value to which \p Call may set errno, or zero if it is no such call.
/// The order of calls with the same value cannot be observed.
int errnoOf(const llvm::CallInst &Call);

/// The library call that puts a complex product right when the plain formula
/// has given NaNs, if \p Part is the real or imaginary part of its result.
llvm::CallInst *complexProductOf(const llvm::Value *Part);

/// Whether \p I is a square root, of the library or an intrinsic.
bool isSquareRoot(const llvm::Instruction &I);

/// Whether \p I has no vector form, so that each lane makes its own call.
bool isCalledPerLane(const llvm::Instruction &I);

} // namespace polly::nest

#endif // POLLY_NEST_OPERATIONS_H
