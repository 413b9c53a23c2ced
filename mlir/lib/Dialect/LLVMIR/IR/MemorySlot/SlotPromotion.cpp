//===- SlotPromotion.cpp - mem2reg for memory accesses --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replaces loads, stores and memory intrinsics on a slot by operations on the
// value that the slot holds. An access must start at the first byte of the
// slot, and may end early. sroa brings all other accesses into that form.
//
// The value has the slot's type, which need not keep every byte (see
// ByteLayout::preservesBytes). Such a slot may be overwritten in any way, but
// read only by loads of its own type, which cannot see the difference.
//
//===----------------------------------------------------------------------===//

#include "MemoryAccess.h"
#include "mlir/Dialect/LLVMIR/LLVMExtendedOps.h"

using namespace mlir;
using namespace mlir::LLVM;
using namespace mlir::LLVM::detail;
using Kind = MemoryAccess::Kind;

/// A copy of a larger aggregate makes better code than a load and a store.
static constexpr uint64_t kMaxCopiedScalars = 16;

static bool pointsTo(const OpOperand *pointer, const MemorySlot &slot) {
  return pointer && pointer->get() == slot.ptr;
}

static bool canPromote(MemoryAccess access, const MemorySlot &slot,
                       const SmallPtrSetImpl<OpOperand *> &blockingUses,
                       ByteLayout layout) {
  const OpOperand *use = *blockingUses.begin();
  if (blockingUses.size() != 1 || !pointsTo(use, slot) ||
      !access.accessesThrough(use) || access.isVolatile())
    return false;
  Type type = access.getType();
  if (type == slot.elemType)
    return true;

  std::optional<uint64_t> size = access.getSize(layout);
  if (!size || *size == 0 || !hasKnownLayout(slot.elemType) ||
      (type && isAggregate(type)))
    return false;
  if (isAggregate(slot.elemType) &&
      (access.getKind() != Kind::Copy ||
       !hasAtMostScalars(slot.elemType, kMaxCopiedScalars)))
    return false;

  uint64_t slotSize = layout.getStoreSize(slot.elemType);
  if (*size < slotSize)
    return layout.isDivisible(slot.elemType) &&
           !(isa_and_present<LLVMPointerType>(type) &&
             isa<LLVMPointerType>(slot.elemType));
  if (use == access.getSource())
    return *size == slotSize && layout.preservesBytes(slot.elemType);
  // Nothing can read what an intrinsic writes past the store size.
  return *size == slotSize ||
         (!type && *size <= layout.getAllocSize(slot.elemType));
}

/// Returns whether `access` depends on what `slot` held before it. A partial
/// write does, since it keeps the remaining bytes.
static bool needsOldValue(MemoryAccess access, const MemorySlot &slot) {
  if (pointsTo(access.getSource(), slot))
    return true;
  if (!pointsTo(access.getDestination(), slot) ||
      access.getType() == slot.elemType)
    return false;
  DataLayout dataLayout = DataLayout::closest(access.getOperation());
  ByteLayout layout(dataLayout);
  return !hasKnownLayout(slot.elemType) ||
         access.getSize(layout) < layout.getStoreSize(slot.elemType);
}

/// Returns what a slot that held `old` holds after `access` wrote to it.
static Value promoteWrite(MemoryAccess access, Value old, OpBuilder &builder,
                          ByteLayout layout) {
  Type slotType = old.getType();
  if (access.getType() == slotType)
    return access.getValue();

  ByteBuilder bytes(builder, access.getOperation()->getLoc(), layout);
  uint64_t slotSize = layout.getStoreSize(slotType);
  uint64_t size = std::min(access.getSize(layout).value_or(0), slotSize);
  Value written;
  if (OpOperand *source = access.getSource())
    written = access.createLoad(
        builder, size == slotSize ? slotType : bytes.getBytesType(size),
        {source->get(), access.getAlignment(source)});
  else if (layout.getStoreSize(access.getValue().getType()) == size &&
           (access.getKind() == Kind::Store || size > 1))
    written = access.getValue();
  else
    written = bytes.repeat(access.getValue(), 0, size);

  if (size == slotSize)
    return bytes.convert(written, slotType);
  Value oldBytes = bytes.toBytes(old);
  return bytes.fromBytes(bytes.replacePrefix(oldBytes, bytes.toBytes(written)),
                         slotType);
}

/// Gives `access` what it would have read from a slot that holds `held`.
static void promoteRead(MemoryAccess access, Value held, OpBuilder &builder,
                        ByteLayout layout) {
  ByteBuilder bytes(builder, access.getOperation()->getLoc(), layout);
  if (access.getType() != held.getType()) {
    uint64_t size = access.getSize(layout).value_or(0);
    if (size < layout.getStoreSize(held.getType()))
      held = bytes.extract(bytes.toBytes(held), 0, size);
  }
  if (OpOperand *destination = access.getDestination())
    access.createStore(builder, held,
                       {destination->get(), access.getAlignment(destination)});
  else
    access.getValue().replaceAllUsesWith(bytes.convert(held, access.getType()));
}

#define DEFINE_PROMOTION(Op)                                                   \
  bool Op::loadsFrom(const MemorySlot &slot) {                                 \
    return needsOldValue(MemoryAccess(*this), slot);                           \
  }                                                                            \
  bool Op::storesTo(const MemorySlot &slot) {                                  \
    return pointsTo(MemoryAccess(*this).getDestination(), slot);               \
  }                                                                            \
  Value Op::getStored(const MemorySlot &, OpBuilder &builder,                  \
                      Value reachingDef, const DataLayout &dataLayout) {       \
    return promoteWrite(MemoryAccess(*this), reachingDef, builder,             \
                        ByteLayout(dataLayout));                               \
  }                                                                            \
  bool Op::canUsesBeRemoved(const MemorySlot &slot,                            \
                            const SmallPtrSetImpl<OpOperand *> &blockingUses,  \
                            SmallVectorImpl<OpOperand *> &,                    \
                            const DataLayout &dataLayout) {                    \
    return canPromote(MemoryAccess(*this), slot, blockingUses,                 \
                      ByteLayout(dataLayout));                                 \
  }                                                                            \
  DeletionKind Op::removeBlockingUses(                                         \
      const MemorySlot &slot, const SmallPtrSetImpl<OpOperand *> &,            \
      OpBuilder &builder, Value reachingDef, const DataLayout &dataLayout) {   \
    MemoryAccess access(*this);                                                \
    if (pointsTo(access.getSource(), slot))                                    \
      promoteRead(access, reachingDef, builder, ByteLayout(dataLayout));       \
    return DeletionKind::Delete;                                               \
  }
FOR_EACH_MEMORY_ACCESS_OP(DEFINE_PROMOTION)
