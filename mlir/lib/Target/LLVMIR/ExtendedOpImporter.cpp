//===- ExtendedOpImporter.cpp - Import of LLVMExtendedOps -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ExtendedOpImporter.h"
#include "mlir/Dialect/LLVMIR/LLVMExtendedOps.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"

using namespace mlir;
using namespace mlir::LLVM;
using namespace mlir::LLVM::detail;

bool LLVM::detail::isExtendedIntrinsic(unsigned id) {
  static const DenseSet<unsigned> ids = {
#include "mlir/Dialect/LLVMIR/LLVMExtendedIntrinsics.inc"
  };
  return ids.contains(id);
}

LogicalResult LLVM::detail::importExtendedIntrinsic(
    OpBuilder &odsBuilder, llvm::CallInst *inst, ModuleImport &moduleImport) {
  // The generated code refers to these by name.
  llvm::Intrinsic::ID intrinsicID = inst->getIntrinsicID();
  SmallVector<llvm::Value *> llvmOperands(inst->args());
  ArrayRef<llvm::OperandBundleUse> llvmOpBundles;
#include "mlir/Dialect/LLVMIR/LLVMExtendedFromLLVMIRConversions.inc"
  return failure();
}

LogicalResult LLVM::detail::importCallBr(OpBuilder &builder,
                                         llvm::CallBrInst *inst,
                                         ModuleImport &moduleImport,
                                         BranchArgsFn convertBranchArgs) {
  Location loc = moduleImport.translateLoc(inst->getDebugLoc());
  auto *assembly = dyn_cast<llvm::InlineAsm>(inst->getCalledOperand());
  if (!assembly)
    return emitError(loc, "callbr is supported only for inline assembly");
  SmallVector<Value> args;
  for (llvm::Value *arg : inst->args()) {
    FailureOr<Value> converted = moduleImport.convertValue(arg);
    if (failed(converted))
      return failure();
    args.push_back(converted.value_or(Value()));
  }

  SmallVector<Block *> dests;
  for (llvm::BasicBlock *dest : llvm::successors(inst))
    dests.push_back(moduleImport.lookupBlock(dest));
  bool hasResult = !inst->getType()->isVoidTy();
  auto op = CallBrOp::create(
      builder, loc,
      hasResult ? moduleImport.convertType(inst->getType()) : Type(), args,
      SmallVector<ValueRange>(dests.size()), assembly->getAsmString(),
      assembly->getConstraintString(), assembly->hasSideEffects(),
      assembly->isAlignStack(),
      assembly->getDialect() == llvm::InlineAsm::AD_Intel,
      /*arg_attrs=*/nullptr, /*res_attrs=*/nullptr, dests);
  moduleImport.convertArgAndResultAttrs(inst, op);
  if (hasResult)
    moduleImport.mapValue(inst, op.getRes());
  else
    moduleImport.mapNoResultOp(inst, op);

  for (auto [index, dest] : llvm::enumerate(dests)) {
    SmallVector<Value> operands;
    if (failed(convertBranchArgs(inst->getSuccessor(index), operands)))
      return failure();
    if (!llvm::is_contained(operands, op.getRes())) {
      op.getSuccessorOperands(index).append(operands);
      continue;
    }
    // An operation cannot use its own result, so a block in between passes it.
    OpBuilder::InsertionGuard guard(builder);
    op->setSuccessor(builder.createBlock(dest), index);
    BrOp::create(builder, loc, operands, dest);
  }
  return success();
}

/// Returns null if no attribute stands for `metadata`.
static Attribute importMetadata(Builder builder, llvm::Metadata *metadata,
                                MetadataMap &known) {
  if (auto *string = dyn_cast_or_null<llvm::MDString>(metadata))
    return builder.getStringAttr(string->getString());
  if (auto *integer =
          llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(metadata))
    return builder.getIntegerAttr(
        builder.getIntegerType(integer->getBitWidth()), integer->getValue());

  auto *tuple = dyn_cast_or_null<llvm::MDTuple>(metadata);
  if (!tuple)
    return {};
  if (tuple->isDistinct()) {
    if (tuple->getNumOperands() != 0)
      return {};
    Attribute &attr = known[tuple];
    if (!attr)
      attr = DistinctAttr::create(builder.getUnitAttr());
    return attr;
  }
  SmallVector<Attribute> elements;
  for (llvm::Metadata *operand : tuple->operands()) {
    // Only a tuple that holds tuples can be part of a cycle.
    auto *inner = dyn_cast_or_null<llvm::MDTuple>(operand);
    if (inner && inner->getNumOperands() != 0)
      return {};
    elements.push_back(importMetadata(builder, operand, known));
  }
  if (llvm::is_contained(elements, nullptr))
    return {};
  return builder.getArrayAttr(elements);
}

Value LLVM::detail::importMetadataOperand(OpBuilder &builder,
                                          llvm::MetadataAsValue *operand,
                                          MetadataMap &known) {
  Attribute attr = importMetadata(builder, operand->getMetadata(), known);
  if (!attr)
    return {};
  return MetadataOp::create(builder, builder.getUnknownLoc(), attr);
}

void LLVM::detail::importAttachedMetadata(llvm::GlobalObject *from,
                                          Operation *to, MetadataMap &known) {
  SmallVector<std::pair<unsigned, llvm::MDNode *>> attached;
  from->getAllMetadata(attached);
  importAttachedMetadata(attached, to, known);
}

void LLVM::detail::importAttachedMetadata(
    ArrayRef<std::pair<unsigned, llvm::MDNode *>> from, Operation *to,
    MetadataMap &known) {
  static constexpr std::pair<unsigned, StringLiteral> keptKinds[] = {
      {llvm::LLVMContext::MD_type, "type"},
      {llvm::LLVMContext::MD_vcall_visibility, "vcall_visibility"},
      {llvm::LLVMContext::MD_coro_outside_frame, "coro.outside.frame"}};

  Builder builder(to);
  SmallVector<NamedAttribute> kinds;
  for (auto [keptKind, name] : keptKinds) {
    SmallVector<Attribute> nodes;
    for (auto [kind, node] : from) {
      if (kind != keptKind)
        continue;
      if (Attribute attr = importMetadata(builder, node, known))
        nodes.push_back(attr);
      else
        to->emitWarning("dropped malformed !") << name << " metadata";
    }
    if (!nodes.empty())
      kinds.push_back(builder.getNamedAttr(name, builder.getArrayAttr(nodes)));
  }
  if (!kinds.empty())
    to->setDiscardableAttr(kMetadataAttrName, builder.getDictionaryAttr(kinds));
}
