//===- SlotRewriter.h - Moves accesses onto pieces ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_SLOTREWRITER_H
#define MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_SLOTREWRITER_H

#include "MemoryAccess.h"
#include "mlir/Interfaces/MemorySlotInterfaces.h"

namespace mlir::LLVM::detail {

/// Returns the index of the piece of an alloca that begins at `offset`.
Attribute getPieceIndex(MLIRContext *context, uint64_t offset);

/// Calls `callback` with the offset and the number of bytes that [begin, end)
/// shares with each piece of `slot`. A piece must begin at `begin`.
void forEachPiece(const DestructurableMemorySlot &slot, uint64_t begin,
                  uint64_t end, ByteLayout layout,
                  function_ref<void(uint64_t, uint64_t)> callback);

/// Makes `access` use the `pieces` of `slot`, and returns whether it is still
/// needed. Each new access starts at the first byte of a piece.
DeletionKind rewriteAccess(MemoryAccess access,
                           const DestructurableMemorySlot &slot,
                           const DenseMap<Attribute, MemorySlot> &pieces,
                           OpBuilder &builder, ByteLayout layout);

} // namespace mlir::LLVM::detail

#endif // MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_SLOTREWRITER_H
