//===- SlotUses.cpp - Which bytes of a slot are used ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SlotUses.h"
#include "MemoryAccess.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::LLVM;
using namespace mlir::LLVM::detail;

/// A load or store of a larger aggregate is not taken apart.
static constexpr uint64_t kMaxScalarsPerAccess = 64;

/// A copy within a slot goes through an integer of at most this many bytes.
static constexpr uint64_t kMaxInnerCopySize = 64;

static std::optional<int64_t>
getConstantIndex(llvm::PointerUnion<IntegerAttr, Value> index) {
  APInt constant;
  if (auto attr = dyn_cast<IntegerAttr>(index))
    constant = attr.getValue();
  else if (!matchPattern(cast<Value>(index), m_ConstantInt(&constant)))
    return std::nullopt;
  return constant.trySExtValue();
}

std::optional<int64_t> LLVM::detail::getConstantOffset(Operation *op,
                                                       ByteLayout layout) {
  auto gep = cast<GEPOp>(op);
  Type type = gep.getElemType();
  if (!isa<LLVMPointerType>(gep.getType()) || !hasKnownLayout(type))
    return std::nullopt;

  int64_t offset = 0;
  bool isFirst = true;
  for (auto operand : gep.getIndices()) {
    std::optional<int64_t> index = getConstantIndex(operand);
    if (!index)
      return std::nullopt;
    int64_t step = 0;
    if (!isFirst && isa<LLVMStructType>(type)) {
      Field field = layout.getFields(type)[*index];
      type = field.type;
      step = static_cast<int64_t>(field.offset);
    } else {
      if (!isFirst) {
        auto array = dyn_cast<LLVMArrayType>(type);
        if (!array)
          return std::nullopt;
        type = array.getElementType();
      }
      auto stride = static_cast<int64_t>(layout.getAllocSize(type));
      if (llvm::MulOverflow(*index, stride, step))
        return std::nullopt;
    }
    if (llvm::AddOverflow(offset, step, offset))
      return std::nullopt;
    isFirst = false;
  }
  return offset;
}

std::optional<int64_t> LLVM::detail::getOffsetInSlot(Value pointer, Value slot,
                                                     ByteLayout layout) {
  // Unreachable code may hold a cycle of offsets.
  SmallPtrSet<Operation *, 4> seen;
  int64_t offset = 0;
  while (pointer != slot) {
    auto gep = pointer.getDefiningOp<GEPOp>();
    if (!gep || !seen.insert(gep).second)
      return std::nullopt;
    std::optional<int64_t> step = getConstantOffset(gep, layout);
    if (!step || llvm::AddOverflow(offset, *step, offset))
      return std::nullopt;
    pointer = gep.getBase();
  }
  return offset;
}

/// Returns whether `op` says something about memory without accessing it.
static bool isMarker(Operation *op) {
  if (isa<InvariantStartOp>(op))
    return llvm::all_of(op->getUsers(), llvm::IsaPred<InvariantEndOp>);
  return isa<LifetimeStartOp, LifetimeEndOp, InvariantEndOp, DbgDeclareOp,
             DbgValueOp>(op);
}

namespace {
class UseCollector {
public:
  UseCollector(Value slot, uint64_t slotSize, ByteLayout layout)
      : slot(slot), slotSize(slotSize), layout(layout) {}

  std::optional<SlotUses> run(Operation *root) && {
    if (!root)
      enqueueUses(slot, 0);
    else
      for (OpOperand &operand : root->getOpOperands())
        if (operand.get() == slot)
          worklist.emplace_back(&operand, 0);
    while (!worklist.empty()) {
      auto [use, offset] = worklist.pop_back_val();
      if (failed(visit(*use, offset)))
        return std::nullopt;
    }
    return std::move(result);
  }

private:
  void enqueueUses(Value pointer, int64_t offset) {
    for (OpOperand &use : pointer.getUses())
      worklist.emplace_back(&use, offset);
  }

  LogicalResult visit(OpOperand &use, int64_t offset) {
    Operation *user = use.getOwner();
    if (isa<GEPOp>(user)) {
      std::optional<int64_t> step = getConstantOffset(user, layout);
      if (!step || llvm::AddOverflow(offset, *step, offset))
        return failure();
      result.offsets.push_back(user);
      result.needsRewrite = true;
      enqueueUses(user->getResult(0), offset);
      return success();
    }
    result.users.insert(user);
    if (!MemoryAccess::describes(user))
      return success(isMarker(user));
    return offset < 0 ? failure() : visitAccess(use, offset);
  }

  LogicalResult visitAccess(OpOperand &use, uint64_t begin) {
    MemoryAccess access(use.getOwner());
    std::optional<uint64_t> size = access.getSize(layout);
    if (!access.accessesThrough(&use) || access.isVolatile() || !size ||
        *size > slotSize || begin > slotSize - *size)
      return failure();

    if (Type type = access.getType()) {
      if (!hasAtMostScalars(type, kMaxScalarsPerAccess))
        return failure();
      result.needsRewrite |= isAggregate(type);
      addScalars(type, begin);
      return success();
    }
    if (*size == 0) {
      result.needsRewrite = true;
      return success();
    }

    bool isRead = &use == access.getSource();
    OpOperand *other = isRead ? access.getDestination() : access.getSource();
    std::optional<int64_t> otherBegin =
        other ? getOffsetInSlot(other->get(), slot, layout) : std::nullopt;
    if (!otherBegin) {
      result.slices.push_back({begin, begin + *size, Type(), isRead});
      return success();
    }

    // A copy onto itself does nothing. Any other copy within the slot becomes
    // a load and then a store, which is right even if the ranges overlap.
    result.needsRewrite = true;
    if (*otherBegin == static_cast<int64_t>(begin))
      return success();
    if (*size > kMaxInnerCopySize)
      return failure();
    addScalars(IntegerType::get(slot.getContext(), *size * 8), begin);
    return success();
  }

  void addScalars(Type type, uint64_t begin) {
    if (!isAggregate(type)) {
      result.slices.push_back(
          {begin, begin + layout.getStoreSize(type), type, true});
      return;
    }
    for (Field field : layout.getFields(type))
      addScalars(field.type, begin + field.offset);
  }

  Value slot;
  uint64_t slotSize;
  ByteLayout layout;
  SmallVector<std::pair<OpOperand *, int64_t>> worklist;
  SlotUses result;
};
} // namespace

std::optional<SlotUses> SlotUses::collect(Value slot, uint64_t size,
                                          ByteLayout layout, Operation *root) {
  return UseCollector(slot, size, layout).run(root);
}
