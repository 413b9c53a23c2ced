//===- ExtendedOpImporter.h - Import of LLVMExtendedOps -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MLIR_LIB_TARGET_LLVMIR_EXTENDEDOPIMPORTER_H
#define MLIR_LIB_TARGET_LLVMIR_EXTENDEDOPIMPORTER_H

#include "mlir/Target/LLVMIR/ModuleImport.h"

namespace llvm {
class CallBrInst;
class GlobalObject;
class MetadataAsValue;
} // namespace llvm

namespace mlir::LLVM::detail {

/// The attributes made for metadata nodes. It lasts for a whole module, so that
/// a distinct node keeps its identity.
using MetadataMap = DenseMap<const llvm::MDNode *, Attribute>;

/// Returns whether the intrinsic `id` has an operation in LLVMExtendedOps.td.
bool isExtendedIntrinsic(unsigned id);

LogicalResult importExtendedIntrinsic(OpBuilder &odsBuilder,
                                      llvm::CallInst *inst,
                                      ModuleImport &moduleImport);

/// Collects the values that a branch passes to the phis of a block.
using BranchArgsFn =
    function_ref<LogicalResult(llvm::BasicBlock *, SmallVectorImpl<Value> &)>;

LogicalResult importCallBr(OpBuilder &builder, llvm::CallBrInst *inst,
                           ModuleImport &moduleImport,
                           BranchArgsFn convertBranchArgs);

/// Returns null if `llvm.mlir.metadata` cannot express `operand`.
Value importMetadataOperand(OpBuilder &builder, llvm::MetadataAsValue *operand,
                            MetadataMap &known);

/// Of the metadata attached to `from`, keeps on `to` the kinds that a program's
/// behaviour depends on and that the dialect has no attribute for.
void importAttachedMetadata(llvm::GlobalObject *from, Operation *to,
                            MetadataMap &known);
void importAttachedMetadata(ArrayRef<std::pair<unsigned, llvm::MDNode *>> from,
                            Operation *to, MetadataMap &known);

} // namespace mlir::LLVM::detail

#endif // MLIR_LIB_TARGET_LLVMIR_EXTENDEDOPIMPORTER_H
