//===- LLVMExtendedOps.h - More LLVM dialect operations -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Declares the operations of the LLVM dialect that LLVMDialect.h does not.
// They are registered whenever the dialect is loaded.
//
//===----------------------------------------------------------------------===//

#ifndef MLIR_DIALECT_LLVMIR_LLVMEXTENDEDOPS_H
#define MLIR_DIALECT_LLVMIR_LLVMEXTENDEDOPS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::LLVM {

/// The state that holds the rounding mode.
struct FloatingPointEnvironmentResource
    : public SideEffects::Resource::Base<FloatingPointEnvironmentResource> {
  StringRef getName() final { return "FloatingPointEnvironment"; }
};

/// The discardable attribute that maps names of metadata kinds to arrays of
/// nodes, to be attached to a global, a function or an instruction.
inline constexpr StringLiteral kMetadataAttrName = "llvm.metadata";

/// Returns whether `op` is declared in this file.
bool isExtendedOp(Operation *op);

namespace detail {
void registerExtendedOps(Dialect &dialect);
} // namespace detail

} // namespace mlir::LLVM

#define GET_OP_CLASSES
#include "mlir/Dialect/LLVMIR/LLVMExtendedOps.h.inc"

#endif // MLIR_DIALECT_LLVMIR_LLVMEXTENDEDOPS_H
