//===- ValueBytes.cpp - Values as bytes in memory -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ValueBytes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::LLVM;
using namespace mlir::LLVM::detail;

bool LLVM::detail::isAggregate(Type type) {
  return isa<LLVMStructType, LLVMArrayType>(type);
}

static bool holdsPointers(Type scalar) {
  return isa<LLVMPointerType>(getElementTypeOrSelf(scalar));
}

/// DataLayout gives every lane of a vector whole bytes, whereas LLVM packs
/// them. The layout of an aggregate is known only where the two agree.
static bool hasKnownLayoutAsField(Type type) {
  if (auto vector = dyn_cast<VectorType>(type)) {
    Type lane = vector.getElementType();
    if (lane.isIntOrFloat() &&
        (lane.getIntOrFloatBitWidth() < 8 ||
         !llvm::isPowerOf2_32(lane.getIntOrFloatBitWidth())))
      return false;
  }
  return hasKnownLayout(type);
}

bool LLVM::detail::hasKnownLayout(Type type) {
  if (auto record = dyn_cast<LLVMStructType>(type))
    return !record.isOpaque() &&
           llvm::all_of(record.getBody(), hasKnownLayoutAsField);
  if (auto array = dyn_cast<LLVMArrayType>(type))
    return hasKnownLayoutAsField(array.getElementType());
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getRank() == 1 && !vector.isScalable() &&
           hasKnownLayout(vector.getElementType());
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.isSignless() && integer.getWidth() != 0;
  return isa<LLVMPointerType>(type) ||
         (isa<FloatType>(type) && isCompatibleFloatingPointType(type));
}

/// An empty aggregate counts as one, so that the count bounds a walk.
static uint64_t countScalars(Type type) {
  uint64_t count = 0;
  if (auto array = dyn_cast<LLVMArrayType>(type))
    count = llvm::SaturatingMultiply<uint64_t>(
        array.getNumElements(), countScalars(array.getElementType()));
  if (auto record = dyn_cast<LLVMStructType>(type))
    for (Type field : record.getBody())
      count = llvm::SaturatingAdd(count, countScalars(field));
  return std::max<uint64_t>(count, 1);
}

bool LLVM::detail::hasAtMostScalars(Type type, uint64_t limit) {
  return countScalars(type) <= limit;
}

//===----------------------------------------------------------------------===//
// ByteLayout
//===----------------------------------------------------------------------===//

uint64_t ByteLayout::getBitWidth(Type scalar) const {
  if (auto vector = dyn_cast<VectorType>(scalar))
    return vector.getNumElements() * getBitWidth(vector.getElementType());
  if (scalar.isIntOrFloat())
    return scalar.getIntOrFloatBitWidth();
  return dataLayout.getTypeSizeInBits(scalar);
}

uint64_t ByteLayout::getStoreSize(Type type) const {
  if (isAggregate(type))
    return dataLayout.getTypeSize(type);
  return llvm::divideCeil(getBitWidth(type), 8);
}

uint64_t ByteLayout::getAllocSize(Type type) const {
  return llvm::alignTo(getStoreSize(type), getAlignment(type));
}

llvm::Align ByteLayout::getAlignment(Type type) const {
  if (isa<VectorType>(type))
    return llvm::Align(llvm::PowerOf2Ceil(getStoreSize(type)));
  return llvm::assumeAligned(dataLayout.getTypeABIAlignment(type));
}

bool ByteLayout::isBigEndian() const {
  auto endianness = dyn_cast_or_null<StringAttr>(dataLayout.getEndianness());
  return endianness && endianness == "big";
}

SmallVector<Field> ByteLayout::getFields(Type aggregate) const {
  SmallVector<Field> fields;
  if (auto array = dyn_cast<LLVMArrayType>(aggregate)) {
    uint64_t stride = getAllocSize(array.getElementType());
    for (uint64_t index : llvm::seq<uint64_t>(array.getNumElements()))
      fields.push_back({array.getElementType(), index * stride});
    return fields;
  }
  auto record = cast<LLVMStructType>(aggregate);
  uint64_t offset = 0;
  for (Type type : record.getBody()) {
    if (!record.isPacked())
      offset = llvm::alignTo(offset, getAlignment(type));
    fields.push_back({type, offset});
    offset += getAllocSize(type);
  }
  return fields;
}

std::optional<std::pair<uint64_t, Field>>
ByteLayout::findField(Type aggregate, uint64_t offset) const {
  if (offset >= getStoreSize(aggregate))
    return std::nullopt;
  if (auto array = dyn_cast<LLVMArrayType>(aggregate)) {
    Type type = array.getElementType();
    uint64_t stride = getAllocSize(type);
    if (offset % stride >= getStoreSize(type))
      return std::nullopt;
    return {{offset / stride, {type, offset - offset % stride}}};
  }
  SmallVector<Field> fields = getFields(aggregate);
  for (auto [index, field] : llvm::enumerate(fields))
    if (field.offset <= offset &&
        offset < field.offset + getStoreSize(field.type))
      return {{index, field}};
  return std::nullopt;
}

bool ByteLayout::preservesBytes(Type type) const {
  if (!isAggregate(type))
    return getBitWidth(type) % 8 == 0 && !getElementTypeOrSelf(type).isF80();
  uint64_t preserved = 0;
  for (Field field : getFields(type))
    if (preservesBytes(field.type))
      preserved += getStoreSize(field.type);
  return preserved == getStoreSize(type);
}

bool ByteLayout::isDivisible(Type type) const {
  return !isAggregate(type) && preservesBytes(type) &&
         !(isa<VectorType>(type) && holdsPointers(type));
}

//===----------------------------------------------------------------------===//
// ByteBuilder
//===----------------------------------------------------------------------===//

/// Returns the integer type, or vector of them, that can hold `pointers`.
static Type getAddressType(Type pointers, ByteLayout layout) {
  Type address =
      IntegerType::get(pointers.getContext(),
                       layout.getBitWidth(getElementTypeOrSelf(pointers)));
  if (auto vector = dyn_cast<VectorType>(pointers))
    return vector.clone(address);
  return address;
}

IntegerType ByteBuilder::getBytesType(uint64_t size) {
  return builder.getIntegerType(size * 8);
}

Value ByteBuilder::createConstant(const APInt &value) {
  return ConstantOp::create(builder, loc,
                            builder.getIntegerType(value.getBitWidth()), value);
}

uint64_t ByteBuilder::getShift(uint64_t offset, uint64_t size,
                               uint64_t total) const {
  return 8 * (layout.isBigEndian() ? total - offset - size : offset);
}

/// Returns whether some lanes of `value` may be poison while others are not.
static bool mayBePartlyPoison(Value value) {
  auto vector = dyn_cast<VectorType>(value.getType());
  if (!vector || vector.getNumElements() == 1)
    return false;
  if (auto bitcast = value.getDefiningOp<BitcastOp>())
    return mayBePartlyPoison(bitcast.getArg());
  return !isa_and_present<UndefOp, ZeroOp, ConstantOp>(value.getDefiningOp());
}

Value ByteBuilder::toBytes(Value scalar) {
  // In memory a poison lane spoils only its own bytes. In an integer it would
  // spoil them all.
  if (mayBePartlyPoison(scalar))
    scalar = FreezeOp::create(builder, loc, scalar);
  Type type = scalar.getType();
  Type bitsType = builder.getIntegerType(layout.getBitWidth(type));
  Type bytesType = getBytesType(layout.getStoreSize(type));
  if (holdsPointers(type))
    scalar =
        PtrToIntOp::create(builder, loc, getAddressType(type, layout), scalar);
  if (scalar.getType() != bitsType)
    scalar = builder.createOrFold<BitcastOp>(loc, bitsType, scalar);
  if (bitsType != bytesType)
    scalar = ZExtOp::create(builder, loc, bytesType, scalar);
  return scalar;
}

Value ByteBuilder::fromBytes(Value bytes, Type scalar) {
  bool isPointer = holdsPointers(scalar);
  if (isPointer && matchPattern(bytes, m_Zero()))
    return ZeroOp::create(builder, loc, scalar);
  Type bitsType = builder.getIntegerType(layout.getBitWidth(scalar));
  Type castType = isPointer ? getAddressType(scalar, layout) : scalar;
  if (bytes.getType() != bitsType)
    bytes = TruncOp::create(builder, loc, bitsType, bytes);
  if (bitsType != castType)
    bytes = builder.createOrFold<BitcastOp>(loc, castType, bytes);
  if (isPointer)
    bytes = IntToPtrOp::create(builder, loc, scalar, bytes);
  return bytes;
}

Value ByteBuilder::convert(Value scalar, Type type) {
  if (scalar.getType() == type)
    return scalar;
  // A detour through an integer would lose the provenance.
  if (isa<LLVMPointerType>(scalar.getType()) && isa<LLVMPointerType>(type))
    return builder.createOrFold<AddrSpaceCastOp>(loc, type, scalar);
  return fromBytes(toBytes(scalar), type);
}

Value ByteBuilder::extract(Value bytes, uint64_t offset, uint64_t size) {
  uint64_t total = layout.getStoreSize(bytes.getType());
  if (size == total)
    return bytes;
  if (uint64_t shift = getShift(offset, size, total))
    bytes = LShrOp::create(builder, loc, bytes,
                           createConstant(APInt(total * 8, shift)));
  return TruncOp::create(builder, loc, getBytesType(size), bytes);
}

Value ByteBuilder::place(Value part, uint64_t offset, uint64_t size) {
  uint64_t shift = getShift(offset, layout.getStoreSize(part.getType()), size);
  Value bytes = ZExtOp::create(builder, loc, getBytesType(size), part);
  if (shift == 0)
    return bytes;
  return ShlOp::create(builder, loc, bytes,
                       createConstant(APInt(size * 8, shift)));
}

Value ByteBuilder::replacePrefix(Value bytes, Value prefix) {
  uint64_t total = layout.getStoreSize(bytes.getType());
  uint64_t size = layout.getStoreSize(prefix.getType());
  uint64_t shift = getShift(0, size, total);
  Value placed = place(prefix, 0, total);
  Value mask =
      createConstant(~APInt::getBitsSet(total * 8, shift, shift + size * 8));
  return OrOp::create(builder, loc, AndOp::create(builder, loc, bytes, mask),
                      placed);
}

Value ByteBuilder::repeat(Value pattern, uint64_t offset, uint64_t size) {
  uint64_t period = layout.getStoreSize(pattern.getType());
  offset %= period;
  uint64_t total = llvm::alignTo(offset + size, period);
  Value bytes = toBytes(pattern);

  APInt constant;
  if (matchPattern(bytes, m_ConstantInt(&constant)))
    return createConstant(
        APInt::getSplat(total * 8, constant.sextOrTrunc(period * 8))
            .extractBits(size * 8, getShift(offset, size, total)));

  if (total != period)
    bytes = ZExtOp::create(builder, loc, getBytesType(total), bytes);
  for (uint64_t filled = period; filled < total; filled *= 2) {
    Value shift = createConstant(APInt(total * 8, filled * 8));
    bytes = OrOp::create(builder, loc, bytes,
                         ShlOp::create(builder, loc, bytes, shift));
  }
  return extract(bytes, offset, size);
}
