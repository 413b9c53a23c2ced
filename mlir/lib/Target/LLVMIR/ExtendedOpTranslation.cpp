//===- ExtendedOpTranslation.cpp - Export of LLVMExtendedOps --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ExtendedOpTranslation.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/Error.h"

using namespace mlir;
using namespace mlir::LLVM;
using namespace mlir::LLVM::detail;

/// Returns null if `attr` does not stand for metadata.
static llvm::Metadata *translateMetadata(Attribute attr,
                                         ModuleTranslation &moduleTranslation) {
  llvm::LLVMContext &context = moduleTranslation.getLLVMContext();
  if (auto string = dyn_cast<StringAttr>(attr))
    return llvm::MDString::get(context, string);
  if (auto integer = dyn_cast<IntegerAttr>(attr))
    return llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::get(context, integer.getValue()));

  if (auto tuple = dyn_cast<ArrayAttr>(attr)) {
    SmallVector<llvm::Metadata *> operands;
    for (Attribute element : tuple)
      operands.push_back(translateMetadata(element, moduleTranslation));
    if (llvm::is_contained(operands, nullptr))
      return nullptr;
    return llvm::MDTuple::get(context, operands);
  }

  llvm::MDNode *node = nullptr;
  if (isa<DistinctAttr>(attr))
    moduleTranslation.stackWalk<DistinctNodeFrame>(
        [&](DistinctNodeFrame &frame) {
          llvm::MDNode *&known = frame.nodes[attr];
          if (!known)
            known = llvm::MDTuple::getDistinct(context, {});
          node = known;
          return WalkResult::interrupt();
        });
  return node;
}

LogicalResult LLVM::detail::translateAttachedMetadata(
    Operation *op, ArrayRef<llvm::Instruction *> instructions,
    ModuleTranslation &moduleTranslation) {
  Attribute attr = op->getDiscardableAttr(kMetadataAttrName);
  if (!attr)
    return success();
  auto reject = [&] {
    return op->emitOpError("expected '")
           << kMetadataAttrName << "' to map names to arrays of metadata nodes";
  };
  auto kinds = dyn_cast<DictionaryAttr>(attr);
  if (!kinds)
    return reject();

  auto *object = dyn_cast_or_null<llvm::GlobalObject>(
      isa<LLVMFuncOp>(op)
          ? moduleTranslation.lookupFunction(cast<LLVMFuncOp>(op).getName())
          : moduleTranslation.lookupGlobal(op));
  for (NamedAttribute kind : kinds) {
    auto nodes = dyn_cast<ArrayAttr>(kind.getValue());
    if (!nodes)
      return reject();
    for (Attribute element : nodes) {
      auto *node = dyn_cast_or_null<llvm::MDNode>(
          translateMetadata(element, moduleTranslation));
      if (!node)
        return reject();
      if (object)
        object->addMetadata(kind.getName(), *node);
      for (llvm::Instruction *instruction : instructions)
        instruction->setMetadata(kind.getName(), node);
    }
  }
  return success();
}

static LogicalResult translateCallBr(CallBrOp op, llvm::IRBuilderBase &builder,
                                     ModuleTranslation &moduleTranslation) {
  SmallVector<llvm::Value *> args =
      moduleTranslation.lookupValues(op.getArgs());
  auto *type = llvm::FunctionType::get(
      op.getRes() ? moduleTranslation.convertType(op.getRes().getType())
                  : builder.getVoidTy(),
      llvm::map_to_vector(args,
                          [](llvm::Value *arg) { return arg->getType(); }),
      /*isVarArg=*/false);
  if (llvm::Error error = llvm::InlineAsm::verify(type, op.getConstraints()))
    return op.emitOpError(llvm::toString(std::move(error)));

  auto *assembly =
      llvm::InlineAsm::get(type, op.getAsmString(), op.getConstraints(),
                           op.getHasSideEffects(), op.getIsAlignStack(),
                           op.getIsIntelDialect() ? llvm::InlineAsm::AD_Intel
                                                  : llvm::InlineAsm::AD_ATT);
  SmallVector<llvm::BasicBlock *> dests;
  for (Block *dest : op.getDests())
    dests.push_back(moduleTranslation.lookupBlock(dest));
  llvm::CallBrInst *inst = builder.CreateCallBr(
      type, assembly, dests.front(), ArrayRef(dests).drop_front(), args);
  moduleTranslation.mapBranch(op, inst);
  if (op.getRes())
    moduleTranslation.mapValue(op.getRes(), inst);
  return moduleTranslation.convertArgAndResultAttrs(op, inst);
}

static llvm::FastMathFlags translateFastmath(FastmathFlags flags) {
  llvm::FastMathFlags result;
  result.setNoNaNs(bitEnumContainsAll(flags, FastmathFlags::nnan));
  result.setNoInfs(bitEnumContainsAll(flags, FastmathFlags::ninf));
  result.setNoSignedZeros(bitEnumContainsAll(flags, FastmathFlags::nsz));
  result.setAllowReciprocal(bitEnumContainsAll(flags, FastmathFlags::arcp));
  result.setAllowContract(bitEnumContainsAll(flags, FastmathFlags::contract));
  result.setApproxFunc(bitEnumContainsAll(flags, FastmathFlags::afn));
  result.setAllowReassoc(bitEnumContainsAll(flags, FastmathFlags::reassoc));
  return result;
}

LogicalResult
LLVM::detail::translateExtendedOp(Operation &opInst,
                                  llvm::IRBuilderBase &builder,
                                  ModuleTranslation &moduleTranslation) {
  if (auto callBr = dyn_cast<CallBrOp>(opInst))
    return translateCallBr(callBr, builder, moduleTranslation);
  if (auto metadata = dyn_cast<MetadataOp>(opInst)) {
    moduleTranslation.mapValue(
        metadata,
        llvm::MetadataAsValue::get(
            builder.getContext(),
            translateMetadata(metadata.getValue(), moduleTranslation)));
    return success();
  }

  llvm::IRBuilderBase::FastMathFlagGuard guard(builder);
  if (auto fastmath = dyn_cast<FastmathFlagsInterface>(opInst))
    builder.setFastMathFlags(
        translateFastmath(fastmath.getFastmathAttr().getValue()));
#include "mlir/Dialect/LLVMIR/LLVMExtendedConversions.inc"
  return failure();
}
