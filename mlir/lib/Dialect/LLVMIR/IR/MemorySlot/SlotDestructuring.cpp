//===- SlotDestructuring.cpp - sroa for allocas ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Presents an alloca to sroa as an array of bytes whose subelements are the
// pieces that SlotPartition chose, indexed by their offsets. Each direct user
// of the alloca answers for all accesses that are reached through it.
//
//===----------------------------------------------------------------------===//

#include "SlotPartition.h"
#include "SlotRewriter.h"
#include "mlir/Dialect/LLVMIR/LLVMExtendedOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/BinaryFormat/Dwarf.h"

using namespace mlir;
using namespace mlir::LLVM;
using namespace mlir::LLVM::detail;

static Type getByteArrayType(MLIRContext *context, uint64_t size) {
  return LLVMArrayType::get(IntegerType::get(context, 8), size);
}

//===----------------------------------------------------------------------===//
// The alloca
//===----------------------------------------------------------------------===//

/// Spares most allocas the analysis: returns whether `alloca` plainly escapes,
/// or is a scalar that is only loaded and stored as such.
static bool hasNothingToSplit(AllocaOp alloca) {
  Type type = alloca.getElemType();
  bool isPlainScalar = !isAggregate(type);
  for (Operation *user : alloca->getUsers()) {
    if (isa<CallOp, InvokeOp>(user))
      return true;
    if (MemoryAccess::describes(user))
      isPlainScalar &= MemoryAccess(user).getType() == type;
    isPlainScalar &= !isa<GEPOp>(user);
  }
  return isPlainScalar;
}

SmallVector<DestructurableMemorySlot> AllocaOp::getDestructurableSlots() {
  if (hasNothingToSplit(*this) || getInalloca() ||
      !matchPattern(getArraySize(), m_One()) || !hasKnownLayout(getElemType()))
    return {};

  DataLayout dataLayout = DataLayout::closest(*this);
  ByteLayout layout(dataLayout);
  uint64_t size = layout.getAllocSize(getElemType());
  std::optional<SlotUses> uses = SlotUses::collect(getResult(), size, layout);
  if (!uses)
    return {};

  DestructurableMemorySlot slot{
      {getResult(), getByteArrayType(getContext(), size)},
      DenseMap<Attribute, Type>()};
  for (Field piece : partitionSlot(getElemType(), *uses, layout))
    slot.subelementTypes[getPieceIndex(getContext(), piece.offset)] =
        piece.type;
  if (slot.subelementTypes.empty())
    return {};
  return {std::move(slot)};
}

/// Returns the size of a source-level `type`, or zero if it is not recorded.
static uint64_t getSizeInBits(DITypeAttr type) {
  if (auto derived = dyn_cast_if_present<DIDerivedTypeAttr>(type))
    return derived.getSizeInBits() ? derived.getSizeInBits()
                                   : getSizeInBits(derived.getBaseType());
  if (auto composite = dyn_cast_if_present<DICompositeTypeAttr>(type))
    return composite.getSizeInBits();
  if (auto basic = dyn_cast_if_present<DIBasicTypeAttr>(type))
    return basic.getSizeInBits();
  return 0;
}

/// Tells debuggers that `size` bytes at `offset` of what `declare` describes
/// are now in `piece`.
static void declarePiece(DbgDeclareOp declare, Value piece, uint64_t offset,
                         uint64_t size, OpBuilder &builder) {
  uint64_t variableBits = getSizeInBits(declare.getVarInfo().getType());
  uint64_t firstBit = 0;
  uint64_t declaredBits = variableBits;
  ArrayRef<DIExpressionElemAttr> old =
      declare.getLocationExpr().getOperations();
  if (!old.empty()) {
    if (old.size() != 1 ||
        old.front().getOpcode() != llvm::dwarf::DW_OP_LLVM_fragment)
      return;
    firstBit = old.front().getArguments()[0];
    declaredBits = old.front().getArguments()[1];
  }
  if ((offset + size) * 8 > declaredBits)
    return;

  MLIRContext *context = builder.getContext();
  SmallVector<DIExpressionElemAttr, 1> fragment;
  if (size * 8 != variableBits)
    fragment.push_back(
        DIExpressionElemAttr::get(context, llvm::dwarf::DW_OP_LLVM_fragment,
                                  {firstBit + offset * 8, size * 8}));
  DbgDeclareOp::create(builder, declare.getLoc(), piece, declare.getVarInfo(),
                       DIExpressionAttr::get(context, fragment));
}

DenseMap<Attribute, MemorySlot> AllocaOp::destructure(
    const DestructurableMemorySlot &slot,
    const SmallPtrSetImpl<Attribute> &usedIndices, OpBuilder &builder,
    SmallVectorImpl<DestructurableAllocationOpInterface> &newAllocators) {
  DataLayout dataLayout = DataLayout::closest(*this);
  ByteLayout layout(dataLayout);
  llvm::Align wholeAlignment = llvm::assumeAligned(
      getAlignment().value_or(layout.getAlignment(getElemType()).value()));
  SmallVector<Operation *> markers = llvm::filter_to_vector(
      getResult().getUsers(),
      llvm::IsaPred<DbgDeclareOp, LifetimeStartOp, LifetimeEndOp>);

  DenseMap<Attribute, MemorySlot> pieces;
  auto createPiece = [&](uint64_t offset, uint64_t size) {
    Attribute index = getPieceIndex(getContext(), offset);
    if (!usedIndices.contains(index))
      return;
    Type type = slot.subelementTypes.at(index);
    builder.setInsertionPointAfter(*this);
    auto piece =
        AllocaOp::create(builder, getLoc(), getType(), type, getArraySize());
    piece->setDiscardableAttrs((*this)->getDiscardableAttrDictionary());
    // Accesses may count on all the alignment that these bytes had.
    llvm::Align alignment = llvm::commonAlignment(wholeAlignment, offset);
    if (alignment > layout.getAlignment(type))
      piece.setAlignment(alignment.value());
    newAllocators.push_back(piece);
    pieces[index] = {piece, type};

    for (Operation *marker : markers) {
      builder.setInsertionPoint(marker);
      if (auto declare = dyn_cast<DbgDeclareOp>(marker))
        declarePiece(declare, piece, offset, size, builder);
      else if (isAggregate(type))
        builder.clone(*marker)->setOperand(0, piece);
    }
  };
  forEachPiece(slot, 0, layout.getStoreSize(slot.elemType), layout,
               createPiece);
  return pieces;
}

//===----------------------------------------------------------------------===//
// Its users
//===----------------------------------------------------------------------===//

static std::optional<SlotUses>
collectUsesThrough(Operation *root, const MemorySlot &slot, ByteLayout layout) {
  if (!hasKnownLayout(slot.elemType))
    return std::nullopt;
  return SlotUses::collect(slot.ptr, layout.getStoreSize(slot.elemType), layout,
                           root);
}

static bool markUsedPieces(Operation *root,
                           const DestructurableMemorySlot &slot,
                           SmallPtrSetImpl<Attribute> &usedIndices,
                           ByteLayout layout) {
  // Other allocators do not index their subelements by offset.
  if (!slot.ptr.getDefiningOp<AllocaOp>())
    return false;
  std::optional<SlotUses> uses = collectUsesThrough(root, slot, layout);
  if (!uses)
    return false;
  for (const Slice &slice : uses->slices)
    if (slice.needsStorage)
      forEachPiece(
          slot, slice.begin, slice.end, layout, [&](uint64_t offset, uint64_t) {
            usedIndices.insert(getPieceIndex(root->getContext(), offset));
          });
  return true;
}

static DeletionKind rewireUses(Operation *root,
                               const DestructurableMemorySlot &slot,
                               const DenseMap<Attribute, MemorySlot> &pieces,
                               OpBuilder &builder, ByteLayout layout) {
  if (MemoryAccess::describes(root)) {
    DeletionKind deletion =
        rewriteAccess(MemoryAccess(root), slot, pieces, builder, layout);
    // sroa erases `root` only later. Until then, a copy within the slot must
    // not be found again through its other pointer.
    if (deletion == DeletionKind::Delete)
      root->dropAllReferences();
    return deletion;
  }

  SlotUses uses = collectUsesThrough(root, slot, layout).value_or(SlotUses());
  for (Operation *user : uses.users) {
    builder.setInsertionPointAfter(user);
    DeletionKind deletion = DeletionKind::Delete;
    if (MemoryAccess::describes(user))
      deletion =
          rewriteAccess(MemoryAccess(user), slot, pieces, builder, layout);
    else if (auto debugValue = dyn_cast<DbgValueOp>(user))
      deletion =
          debugValue.removeBlockingUses(SmallPtrSet<OpOperand *, 1>(), builder);
    if (deletion == DeletionKind::Delete) {
      // Only invariant.end, which goes too, can still use a result.
      user->dropAllUses();
      user->erase();
    }
  }
  for (Operation *offset : llvm::reverse(uses.offsets))
    if (offset != root)
      offset->erase();
  return DeletionKind::Delete;
}

#define DEFINE_DESTRUCTURING(Op)                                               \
  LogicalResult Op::ensureOnlySafeAccesses(const MemorySlot &slot,             \
                                           SmallVectorImpl<MemorySlot> &,      \
                                           const DataLayout &dataLayout) {     \
    return success(                                                            \
        collectUsesThrough(*this, slot, ByteLayout(dataLayout)).has_value());  \
  }                                                                            \
  bool Op::canRewire(const DestructurableMemorySlot &slot,                     \
                     SmallPtrSetImpl<Attribute> &usedIndices,                  \
                     SmallVectorImpl<MemorySlot> &,                            \
                     const DataLayout &dataLayout) {                           \
    return markUsedPieces(*this, slot, usedIndices, ByteLayout(dataLayout));   \
  }                                                                            \
  DeletionKind Op::rewire(const DestructurableMemorySlot &slot,                \
                          DenseMap<Attribute, MemorySlot> &subslots,           \
                          OpBuilder &builder, const DataLayout &dataLayout) {  \
    return rewireUses(*this, slot, subslots, builder, ByteLayout(dataLayout)); \
  }
FOR_EACH_MEMORY_ACCESS_OP(DEFINE_DESTRUCTURING)
DEFINE_DESTRUCTURING(GEPOp)
