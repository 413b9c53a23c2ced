//===- SlotRewriter.cpp - Moves accesses onto pieces ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An intrinsic is repeated for each piece that it touches, and keeps its kind.
// A load that spans pieces loads each and joins them; a store does the reverse.
//
//===----------------------------------------------------------------------===//

#include "SlotRewriter.h"
#include "SlotUses.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::LLVM;
using namespace mlir::LLVM::detail;

Attribute LLVM::detail::getPieceIndex(MLIRContext *context, uint64_t offset) {
  return IntegerAttr::get(IntegerType::get(context, 64), APInt(64, offset));
}

void LLVM::detail::forEachPiece(
    const DestructurableMemorySlot &slot, uint64_t begin, uint64_t end,
    ByteLayout layout, function_ref<void(uint64_t, uint64_t)> callback) {
  while (begin < end) {
    uint64_t size = layout.getStoreSize(
        slot.subelementTypes.at(getPieceIndex(slot.ptr.getContext(), begin)));
    callback(begin, std::min(size, end - begin));
    begin += size;
  }
}

namespace {
class AccessRewriter {
public:
  AccessRewriter(MemoryAccess access, const DestructurableMemorySlot &slot,
                 const DenseMap<Attribute, MemorySlot> &pieces,
                 OpBuilder &builder, ByteLayout layout)
      : access(access), slot(slot), pieces(pieces), builder(builder),
        layout(layout), loc(access.getOperation()->getLoc()),
        bytes(builder, loc, layout) {}

  DeletionKind run();

private:
  /// The bytes that an access shares with one piece.
  struct Part {
    Address piece;
    /// The distance from the start of the access.
    uint64_t offset;
    uint64_t size;
  };

  SmallVector<Part> getParts(uint64_t begin, uint64_t size) const;
  bool areLanes(ArrayRef<Part> parts, Type type) const;
  Value createLaneIndex(const Part &part);
  Value createOffset(Value pointer, uint64_t offset);
  Value createOffsetLikeSlot(Value pointer, const Part &part);

  Value load(Type type, uint64_t begin);
  void store(Value value, uint64_t begin);
  void fill(const Part &part);
  void copy(const Part &part, bool isIntoSlot, bool isFromStart);

  MemoryAccess access;
  const DestructurableMemorySlot &slot;
  const DenseMap<Attribute, MemorySlot> &pieces;
  OpBuilder &builder;
  ByteLayout layout;
  Location loc;
  ByteBuilder bytes;
};
} // namespace

/// Pieces that nothing reads have no storage, and are left out.
SmallVector<AccessRewriter::Part>
AccessRewriter::getParts(uint64_t begin, uint64_t size) const {
  SmallVector<Part> parts;
  forEachPiece(
      slot, begin, begin + size, layout, [&](uint64_t offset, uint64_t shared) {
        auto piece = pieces.find(getPieceIndex(loc.getContext(), offset));
        if (piece == pieces.end())
          return;
        auto [pointer, type] = piece->second;
        llvm::Align alignment = llvm::assumeAligned(
            pointer.getDefiningOp<AllocaOp>().getAlignment().value_or(
                layout.getAlignment(type).value()));
        parts.push_back({{pointer, alignment}, offset - begin, shared});
      });
  return parts;
}

/// Returns whether `type` is a vector with one lane for each of the `parts`.
bool AccessRewriter::areLanes(ArrayRef<Part> parts, Type type) const {
  auto vector = dyn_cast<VectorType>(type);
  return vector && llvm::all_of(parts, [&](const Part &part) {
           return part.size * 8 == layout.getBitWidth(vector.getElementType());
         });
}

Value AccessRewriter::createLaneIndex(const Part &part) {
  return ConstantOp::create(builder, loc, builder.getI32Type(),
                            APInt(32, part.offset / part.size));
}

Value AccessRewriter::createOffset(Value pointer, uint64_t offset) {
  if (offset == 0)
    return pointer;
  Value index =
      ConstantOp::create(builder, loc, builder.getI64Type(), APInt(64, offset));
  return GEPOp::create(builder, loc, pointer.getType(), builder.getI8Type(),
                       pointer, index);
}

/// Offsets a `pointer` to memory that is laid out like the slot, naming the
/// field if `part` is one.
Value AccessRewriter::createOffsetLikeSlot(Value pointer, const Part &part) {
  Type declared = slot.ptr.getDefiningOp<AllocaOp>().getElemType();
  if (!isAggregate(declared))
    return createOffset(pointer, part.offset);
  auto found = layout.findField(declared, part.offset);
  if (!found || found->second.offset != part.offset ||
      layout.getStoreSize(found->second.type) != part.size ||
      isAggregate(found->second.type) ||
      !llvm::isUIntN(kGEPConstantBitWidth - 1, found->first))
    return createOffset(pointer, part.offset);
  return GEPOp::create(builder, loc, pointer.getType(), declared, pointer,
                       ArrayRef<GEPArg>{0, static_cast<int32_t>(found->first)});
}

Value AccessRewriter::load(Type type, uint64_t begin) {
  if (isAggregate(type)) {
    Value aggregate = PoisonOp::create(builder, loc, type);
    int64_t index = 0;
    for (Field field : layout.getFields(type))
      aggregate = InsertValueOp::create(builder, loc, aggregate,
                                        load(field.type, begin + field.offset),
                                        ArrayRef<int64_t>{index++});
    return aggregate;
  }

  uint64_t size = layout.getStoreSize(type);
  SmallVector<Part> parts = getParts(begin, size);
  if (parts.size() == 1)
    return access.createLoad(builder, type, parts.front().piece);

  if (areLanes(parts, type)) {
    Value vector = PoisonOp::create(builder, loc, type);
    for (const Part &part : parts) {
      Value lane = access.createLoad(
          builder, cast<VectorType>(type).getElementType(), part.piece);
      vector = InsertElementOp::create(builder, loc, vector, lane,
                                       createLaneIndex(part));
    }
    return vector;
  }

  Value joined;
  for (const Part &part : parts) {
    Value share =
        access.createLoad(builder, bytes.getBytesType(part.size), part.piece);
    // A poison piece must not spoil the lanes that it is no part of.
    if (isa<VectorType>(type))
      share = FreezeOp::create(builder, loc, share);
    Value placed = bytes.place(share, part.offset, size);
    joined = joined ? OrOp::create(builder, loc, joined, placed) : placed;
  }
  return bytes.fromBytes(joined, type);
}

void AccessRewriter::store(Value value, uint64_t begin) {
  Type type = value.getType();
  if (isAggregate(type)) {
    int64_t index = 0;
    for (Field field : layout.getFields(type))
      store(ExtractValueOp::create(builder, loc, value,
                                   ArrayRef<int64_t>{index++}),
            begin + field.offset);
    return;
  }

  SmallVector<Part> parts = getParts(begin, layout.getStoreSize(type));
  if (parts.size() == 1) {
    access.createStore(builder, value, parts.front().piece);
    return;
  }

  Value whole = areLanes(parts, type) ? Value() : bytes.toBytes(value);
  for (const Part &part : parts) {
    Value share = whole ? bytes.extract(whole, part.offset, part.size)
                        : ExtractElementOp::create(builder, loc, value,
                                                   createLaneIndex(part));
    access.createStore(builder, share, part.piece);
  }
}

/// A pattern of several bytes may be cut anywhere. The piece then gets the
/// rotated pattern as often as it fits, and a store for the rest.
void AccessRewriter::fill(const Part &part) {
  Value pattern = access.getValue();
  uint64_t period = layout.getStoreSize(pattern.getType());
  uint64_t rest = part.size % period;
  uint64_t filled = part.size - rest;
  bool staysInMemory =
      isAggregate(part.piece.pointer.getDefiningOp<AllocaOp>().getElemType());
  if (rest != 0 && !staysInMemory) {
    rest = part.size;
    filled = 0;
  }

  if (filled != 0) {
    Value rotated = pattern;
    if (part.offset % period != 0)
      rotated = bytes.repeat(pattern, part.offset, period);
    access.createFill(builder, part.piece, rotated, filled, layout);
  }
  if (rest != 0)
    access.createStore(builder, bytes.repeat(pattern, part.offset, rest),
                       {createOffset(part.piece.pointer, filled),
                        llvm::commonAlignment(part.piece.alignment, filled)});
}

void AccessRewriter::copy(const Part &part, bool isIntoSlot, bool isFromStart) {
  OpOperand *operand =
      isIntoSlot ? access.getSource() : access.getDestination();
  Address other{
      isFromStart ? createOffsetLikeSlot(operand->get(), part)
                  : createOffset(operand->get(), part.offset),
      llvm::commonAlignment(access.getAlignment(operand), part.offset)};
  if (isIntoSlot)
    access.createCopy(builder, part.piece, other, part.size);
  else
    access.createCopy(builder, other, part.piece, part.size);
}

DeletionKind AccessRewriter::run() {
  auto locate = [&](OpOperand *pointer) {
    return pointer ? getOffsetInSlot(pointer->get(), slot.ptr, layout)
                   : std::nullopt;
  };
  std::optional<int64_t> source = locate(access.getSource());
  std::optional<int64_t> destination = locate(access.getDestination());
  uint64_t begin = source.value_or(destination.value_or(0));
  uint64_t size = access.getSize(layout).value_or(0);
  builder.setInsertionPoint(access.getOperation());

  if (Type type = access.getType()) {
    if (!isAggregate(type)) {
      SmallVector<Part> parts = getParts(begin, size);
      if (parts.size() == 1) {
        (source ? access.getSource() : access.getDestination())
            ->set(parts.front().piece.pointer);
        return DeletionKind::Keep;
      }
    }
    if (source)
      access.getValue().replaceAllUsesWith(load(type, begin));
    else
      store(access.getValue(), begin);
  } else if (source && destination) {
    if (size != 0 && *source != *destination)
      store(load(bytes.getBytesType(size), *source), *destination);
  } else {
    for (const Part &part : getParts(begin, size)) {
      if (access.getKind() == MemoryAccess::Kind::Fill)
        fill(part);
      else
        copy(part, destination.has_value(), begin == 0);
    }
  }
  return DeletionKind::Delete;
}

DeletionKind
LLVM::detail::rewriteAccess(MemoryAccess access,
                            const DestructurableMemorySlot &slot,
                            const DenseMap<Attribute, MemorySlot> &pieces,
                            OpBuilder &builder, ByteLayout layout) {
  return AccessRewriter(access, slot, pieces, builder, layout).run();
}
