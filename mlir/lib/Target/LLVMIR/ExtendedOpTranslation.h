//===- ExtendedOpTranslation.h - Export of LLVMExtendedOps ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MLIR_LIB_TARGET_LLVMIR_EXTENDEDOPTRANSLATION_H
#define MLIR_LIB_TARGET_LLVMIR_EXTENDEDOPTRANSLATION_H

#include "mlir/Dialect/LLVMIR/LLVMExtendedOps.h"
#include "mlir/Target/LLVMIR/ModuleTranslation.h"

namespace mlir::LLVM::detail {

/// Remembers the node made for each distinct attribute. One such frame is on
/// the stack while a module is translated.
class DistinctNodeFrame : public StateStackFrameBase<DistinctNodeFrame> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DistinctNodeFrame)

  DenseMap<Attribute, llvm::MDNode *> nodes;
};

/// Translates an operation for which isExtendedOp holds.
LogicalResult translateExtendedOp(Operation &opInst,
                                  llvm::IRBuilderBase &builder,
                                  ModuleTranslation &moduleTranslation);

/// Attaches the `llvm.metadata` attribute of `op`, if it has one, to the global
/// or function or to the `instructions` that `op` became.
LogicalResult
translateAttachedMetadata(Operation *op,
                          ArrayRef<llvm::Instruction *> instructions,
                          ModuleTranslation &moduleTranslation);

} // namespace mlir::LLVM::detail

#endif // MLIR_LIB_TARGET_LLVMIR_EXTENDEDOPTRANSLATION_H
