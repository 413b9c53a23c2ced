//===- SlotUses.h - Which bytes of a slot are used ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Follows a slot's address through constant offsets to the operations that use
// it, and describes each of them as ranges of bytes.
//
//===----------------------------------------------------------------------===//

#ifndef MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_SLOTUSES_H
#define MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_SLOTUSES_H

#include "ValueBytes.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::LLVM::detail {

/// Returns the number of bytes that the getelementptr `op` adds to its base.
std::optional<int64_t> getConstantOffset(Operation *op, ByteLayout layout);

/// Returns how far `pointer` is from `slot`, if it is at a constant distance.
std::optional<int64_t> getOffsetInSlot(Value pointer, Value slot,
                                       ByteLayout layout);

/// The bytes [begin, end) of a slot, as used by one operation.
struct Slice {
  uint64_t begin;
  uint64_t end;
  /// The scalar that is loaded or stored. It is null for an intrinsic.
  Type type;
  /// False if the bytes are only overwritten by an intrinsic.
  bool needsStorage;
};

struct SlotUses {
  /// Follows the uses of `slot`, or only those that start at `root`. Returns
  /// nothing if the address escapes, or if an access is volatile, of unknown
  /// extent or outside the first `size` bytes.
  static std::optional<SlotUses> collect(Value slot, uint64_t size,
                                         ByteLayout layout,
                                         Operation *root = nullptr);

  SmallVector<Slice> slices;
  /// Memory accesses, and markers such as lifetime.start.
  SetVector<Operation *> users;
  /// The getelementptr operations on the way, each after its base.
  SmallVector<Operation *> offsets;
  /// Whether some use is in a form that mem2reg cannot promote.
  bool needsRewrite = false;
};

} // namespace mlir::LLVM::detail

#endif // MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_SLOTUSES_H
