//===- ValueBytes.h - Values as bytes in memory ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where LLVM puts a value in memory, and how to convert between the value and
// those bytes. A type has three sizes, which DataLayout does not tell apart:
//
//   type             bit width   store size   allocation size
//   i17              17          3            4
//   f80              80          10           16
//   vector<3xf32>    96          12           16
//   vector<8xi1>     8           1            1
//
// "Scalar" here means anything but a struct or an array, so vectors count.
//
//===----------------------------------------------------------------------===//

#ifndef MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_VALUEBYTES_H
#define MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_VALUEBYTES_H

#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/Support/Alignment.h"

namespace mlir::LLVM::detail {

bool isAggregate(Type type);

/// Returns whether `type` has a fixed layout. ByteLayout and ByteBuilder accept
/// only such types.
bool hasKnownLayout(Type type);

/// Returns whether `type` is made of at most `limit` scalars.
bool hasAtMostScalars(Type type, uint64_t limit);

/// A part of an aggregate, and its distance in bytes from the start.
struct Field {
  Type type;
  uint64_t offset;
};

class ByteLayout {
public:
  explicit ByteLayout(const DataLayout &dataLayout) : dataLayout(dataLayout) {}

  uint64_t getBitWidth(Type scalar) const;
  uint64_t getStoreSize(Type type) const;
  uint64_t getAllocSize(Type type) const;
  llvm::Align getAlignment(Type type) const;
  bool isBigEndian() const;

  /// Returns all direct fields of `aggregate`, one for each array element.
  SmallVector<Field> getFields(Type aggregate) const;

  /// Returns the direct field of `aggregate` whose stored bytes include
  /// `offset`, with its index. There is none for padding.
  std::optional<std::pair<uint64_t, Field>> findField(Type aggregate,
                                                      uint64_t offset) const;

  /// Returns whether any bytes, loaded as `type` and stored again, come back
  /// the same. Padding does not, nor do the spare bits of an i1, nor the
  /// encodings of f80 that constant folding normalizes.
  bool preservesBytes(Type type) const;

  /// Returns whether a slot of `type` can also be accessed in part.
  bool isDivisible(Type type) const;

private:
  const DataLayout &dataLayout;
};

/// Builds conversions between scalars and "bytes": the integer that a load of
/// the same memory would give. Offsets count in memory order on either
/// endianness.
class ByteBuilder {
public:
  ByteBuilder(OpBuilder &builder, Location loc, ByteLayout layout)
      : builder(builder), loc(loc), layout(layout) {}

  IntegerType getBytesType(uint64_t size);
  Value toBytes(Value scalar);
  Value fromBytes(Value bytes, Type scalar);

  /// Reinterprets `scalar` as another type of the same store size.
  Value convert(Value scalar, Type type);

  /// Returns `size` of the `bytes`, starting at `offset`.
  Value extract(Value bytes, uint64_t offset, uint64_t size);

  /// Returns `size` bytes that are zero but for `part` at `offset`.
  Value place(Value part, uint64_t offset, uint64_t size);

  /// Returns `bytes` with its first bytes replaced by `prefix`.
  Value replacePrefix(Value bytes, Value prefix);

  /// Returns `size` bytes of the endless repetition of the scalar `pattern`,
  /// starting at `offset`.
  Value repeat(Value pattern, uint64_t offset, uint64_t size);

private:
  Value createConstant(const APInt &value);

  /// Returns the bit at which `size` bytes at `offset` lie among `total` bytes.
  uint64_t getShift(uint64_t offset, uint64_t size, uint64_t total) const;

  OpBuilder &builder;
  Location loc;
  ByteLayout layout;
};

} // namespace mlir::LLVM::detail

#endif // MLIR_LIB_DIALECT_LLVMIR_IR_MEMORYSLOT_VALUEBYTES_H
