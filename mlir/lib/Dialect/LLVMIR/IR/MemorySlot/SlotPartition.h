//===- SlotPartition.h - Where to cut a slot ------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_SLOTPARTITION_H
#define MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_SLOTPARTITION_H

#include "SlotUses.h"

namespace mlir::LLVM::detail {

/// Cuts a slot of type `declared` into adjacent pieces that cover it, so that
/// each of its slices starts where a piece does. Returns no pieces if the slot
/// is best left as it is, which is true of every piece in its turn.
SmallVector<Field> partitionSlot(Type declared, const SlotUses &uses,
                                 ByteLayout layout);

} // namespace mlir::LLVM::detail

#endif // MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_SLOTPARTITION_H
