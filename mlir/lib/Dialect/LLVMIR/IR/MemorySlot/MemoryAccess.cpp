//===- MemoryAccess.cpp - One view of memory operations -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MemoryAccess.h"
#include "mlir/Dialect/LLVMIR/LLVMExtendedOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::LLVM;
using namespace mlir::LLVM::detail;

// Every intrinsic takes the destination, then the source or the pattern, then
// the length. The inline ones have the length in an attribute.
static constexpr unsigned kLengthOperand = 2;
static constexpr StringLiteral kLengthAttr = "len";

/// Longer accesses have no known size, so that offsets cannot overflow.
static constexpr unsigned kMaxLengthBits = 32;

static std::optional<MemoryAccess::Kind> classify(Operation *op) {
  if (isa<LoadOp>(op))
    return MemoryAccess::Kind::Load;
  if (isa<StoreOp>(op))
    return MemoryAccess::Kind::Store;
  if (isa<MemsetOp, MemsetInlineOp, MemsetPatternOp>(op))
    return MemoryAccess::Kind::Fill;
  if (isa<MemcpyOp, MemcpyInlineOp, MemmoveOp>(op))
    return MemoryAccess::Kind::Copy;
  return std::nullopt;
}

bool MemoryAccess::describes(Operation *op) { return classify(op).has_value(); }

MemoryAccess::MemoryAccess(Operation *op)
    : op(op), kind(classify(op).value_or(Kind::Load)) {
  assert(describes(op) && "expected a load, a store or a memory intrinsic");
}

OpOperand *MemoryAccess::getSource() const {
  if (kind == Kind::Store || kind == Kind::Fill)
    return nullptr;
  return &op->getOpOperand(kind == Kind::Load ? 0 : 1);
}

OpOperand *MemoryAccess::getDestination() const {
  if (kind == Kind::Load)
    return nullptr;
  return &op->getOpOperand(kind == Kind::Store ? 1 : 0);
}

Value MemoryAccess::getValue() const {
  assert(kind != Kind::Copy && "a copy has no value");
  if (kind == Kind::Load)
    return op->getResult(0);
  return op->getOperand(kind == Kind::Store ? 0 : 1);
}

Type MemoryAccess::getType() const {
  if (kind == Kind::Load || kind == Kind::Store)
    return getValue().getType();
  return {};
}

bool MemoryAccess::isVolatile() const {
  if (auto load = dyn_cast<LoadOp>(op))
    return load.getVolatile_();
  if (auto store = dyn_cast<StoreOp>(op))
    return store.getVolatile_();
  return !op->getAttrOfType<IntegerAttr>("isVolatile").getValue().isZero();
}

std::optional<uint64_t> MemoryAccess::getSize(ByteLayout layout) const {
  if (Type type = getType()) {
    if (!hasKnownLayout(type))
      return std::nullopt;
    return layout.getStoreSize(type);
  }

  APInt length;
  if (op->getNumOperands() == kLengthOperand)
    length = op->getAttrOfType<IntegerAttr>(kLengthAttr).getValue();
  else if (!matchPattern(op->getOperand(kLengthOperand),
                         m_ConstantInt(&length)))
    return std::nullopt;
  if (!length.isIntN(kMaxLengthBits))
    return std::nullopt;
  if (kind == Kind::Copy)
    return length.getZExtValue();

  // The length of a fill counts patterns, which lie an allocation size apart.
  Type pattern = getValue().getType();
  if (isAggregate(pattern) || !hasKnownLayout(pattern) ||
      layout.getStoreSize(pattern) != layout.getAllocSize(pattern))
    return std::nullopt;
  return length.getZExtValue() * layout.getStoreSize(pattern);
}

llvm::Align MemoryAccess::getAlignment(const OpOperand *pointer) const {
  ArrayAttr argAttrs = cast<ArgAndResultAttrsOpInterface>(op).getArgAttrsAttr();
  unsigned index = pointer - op->getOpOperands().data();
  if (!argAttrs || index >= argAttrs.size())
    return {};
  auto alignment = cast<DictionaryAttr>(argAttrs[index])
                       .getAs<IntegerAttr>(LLVMDialect::getAlignAttrName());
  return llvm::assumeAligned(alignment ? alignment.getInt() : 1);
}

static void copyAliasInfo(Operation *from, Operation *to) {
  auto source = cast<AliasAnalysisOpInterface>(from);
  auto target = cast<AliasAnalysisOpInterface>(to);
  target.setAliasScopes(source.getAliasScopesOrNull());
  target.setNoAliasScopes(source.getNoAliasScopesOrNull());
  target.setTBAATags(source.getTBAATagsOrNull());
  cast<AccessGroupOpInterface>(to).setAccessGroups(
      cast<AccessGroupOpInterface>(from).getAccessGroupsOrNull());
}

Value MemoryAccess::createLoad(OpBuilder &builder, Type type,
                               Address source) const {
  auto load = LoadOp::create(builder, op->getLoc(), type, source.pointer);
  load.setAlignment(source.alignment.value());
  copyAliasInfo(op, load);
  return load;
}

void MemoryAccess::createStore(OpBuilder &builder, Value value,
                               Address destination) const {
  auto store =
      StoreOp::create(builder, op->getLoc(), value, destination.pointer);
  store.setAlignment(destination.alignment.value());
  copyAliasInfo(op, store);
}

Operation *MemoryAccess::cloneWithLength(OpBuilder &builder,
                                         uint64_t length) const {
  if (op->getNumOperands() == kLengthOperand) {
    Type type = op->getAttrOfType<IntegerAttr>(kLengthAttr).getType();
    Operation *clone = builder.clone(*op);
    clone->setAttr(kLengthAttr, builder.getIntegerAttr(type, length));
    return clone;
  }
  Value constant = op->getOperand(kLengthOperand);
  APInt old;
  if (!matchPattern(constant, m_ConstantInt(&old)) || old != length)
    constant = ConstantOp::create(
        builder, constant.getLoc(), constant.getType(),
        APInt(constant.getType().getIntOrFloatBitWidth(), length));
  Operation *clone = builder.clone(*op);
  clone->setOperand(kLengthOperand, constant);
  return clone;
}

/// Points an operand of `intrinsic` at `address`, and takes back what was
/// promised about the old pointer but need not hold for the new one.
static void redirect(Operation *intrinsic, unsigned index, Address address) {
  intrinsic->setOperand(index, address.pointer);
  auto attributed = cast<ArgAndResultAttrsOpInterface>(intrinsic);
  ArrayAttr argAttrs = attributed.getArgAttrsAttr();
  if (!argAttrs || index >= argAttrs.size())
    return;

  Builder builder(intrinsic);
  NamedAttrList attrs(cast<DictionaryAttr>(argAttrs[index]));
  attrs.erase(LLVMDialect::getDereferenceableAttrName());
  attrs.erase(LLVMDialect::getDereferenceableOrNullAttrName());
  attrs.set(LLVMDialect::getAlignAttrName(),
            builder.getI64IntegerAttr(
                static_cast<int64_t>(address.alignment.value())));
  SmallVector<Attribute> updated(argAttrs.getValue());
  updated[index] = attrs.getDictionary(builder.getContext());
  attributed.setArgAttrsAttr(builder.getArrayAttr(updated));
}

void MemoryAccess::createCopy(OpBuilder &builder, Address destination,
                              Address source, uint64_t size) const {
  Operation *copy = cloneWithLength(builder, size);
  redirect(copy, 0, destination);
  redirect(copy, 1, source);
}

void MemoryAccess::createFill(OpBuilder &builder, Address destination,
                              Value pattern, uint64_t size,
                              ByteLayout layout) const {
  Operation *fill =
      cloneWithLength(builder, size / layout.getStoreSize(pattern.getType()));
  redirect(fill, 0, destination);
  fill->setOperand(1, pattern);
}
