//===- MemoryAccess.h - One view of memory operations ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// mem2reg and sroa see loads, stores and all memory intrinsics through
// MemoryAccess. No other part of them knows one intrinsic from another.
//
//===----------------------------------------------------------------------===//

#ifndef MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_MEMORYACCESS_H
#define MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_MEMORYACCESS_H

#include "ValueBytes.h"

/// Expands `MACRO` for each operation that MemoryAccess describes.
#define FOR_EACH_MEMORY_ACCESS_OP(MACRO)                                       \
  MACRO(LoadOp)                                                                \
  MACRO(StoreOp)                                                               \
  MACRO(MemsetOp)                                                              \
  MACRO(MemsetInlineOp)                                                        \
  MACRO(MemsetPatternOp)                                                       \
  MACRO(MemcpyOp)                                                              \
  MACRO(MemcpyInlineOp)                                                        \
  MACRO(MemmoveOp)

namespace mlir::LLVM::detail {

/// A pointer, and the alignment that is promised for it.
struct Address {
  Value pointer;
  llvm::Align alignment;
};

class MemoryAccess {
public:
  enum class Kind : uint8_t { Load, Store, Fill, Copy };

  /// Returns whether `op` is one of the operations listed above.
  static bool describes(Operation *op);

  explicit MemoryAccess(Operation *op);

  Operation *getOperation() const { return op; }
  Kind getKind() const { return kind; }

  /// The pointer operands that are read and written through, or null.
  OpOperand *getSource() const;
  OpOperand *getDestination() const;
  bool accessesThrough(const OpOperand *use) const {
    return use == getSource() || use == getDestination();
  }

  /// The value that is loaded or stored, or the pattern of a fill.
  Value getValue() const;

  /// The type that is loaded or stored. It is null for an intrinsic.
  Type getType() const;

  bool isVolatile() const;

  /// Returns the number of bytes accessed, if that is known and has no gaps.
  std::optional<uint64_t> getSize(ByteLayout layout) const;

  /// Returns the alignment that an intrinsic promises for `pointer`.
  llvm::Align getAlignment(const OpOperand *pointer) const;

  /// Build a load or store that does part of this access, and so shares its
  /// alias scopes, TBAA tags and access groups.
  Value createLoad(OpBuilder &builder, Type type, Address source) const;
  void createStore(OpBuilder &builder, Value value, Address destination) const;

  /// Build the same intrinsic over `size` other bytes. For a fill, `size` is a
  /// multiple of the size of `pattern`.
  void createCopy(OpBuilder &builder, Address destination, Address source,
                  uint64_t size) const;
  void createFill(OpBuilder &builder, Address destination, Value pattern,
                  uint64_t size, ByteLayout layout) const;

private:
  Operation *cloneWithLength(OpBuilder &builder, uint64_t length) const;

  Operation *op;
  Kind kind;
};

} // namespace mlir::LLVM::detail

#endif // MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_MEMORYACCESS_H
