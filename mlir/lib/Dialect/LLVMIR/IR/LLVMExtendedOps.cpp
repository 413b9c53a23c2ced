//===- LLVMExtendedOps.cpp - More LLVM dialect operations -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/LLVMIR/LLVMExtendedOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "llvm/IR/InlineAsm.h"

using namespace mlir;
using namespace mlir::LLVM;

template <typename... Ops> static void registerOps(Dialect &dialect) {
  (RegisteredOperationName::insert<Ops>(dialect), ...);
}

void LLVM::detail::registerExtendedOps(Dialect &dialect) {
  registerOps<
#define GET_OP_LIST
#include "mlir/Dialect/LLVMIR/LLVMExtendedOps.cpp.inc"
      >(dialect);
}

bool LLVM::isExtendedOp(Operation *op) {
  return isa<
#define GET_OP_LIST
#include "mlir/Dialect/LLVMIR/LLVMExtendedOps.cpp.inc"
      >(op);
}

SmallVector<Value> MemsetPatternOp::getAccessedOperands() { return {getDst()}; }

LogicalResult ModfOp::verify() {
  Type part = getVal().getType();
  auto expected = LLVMStructType::getLiteral(getContext(), {part, part});
  if (getType() != expected)
    return emitOpError("expected the result type ") << expected;
  return success();
}

//===----------------------------------------------------------------------===//
// MetadataOp
//===----------------------------------------------------------------------===//

static bool isMetadata(Attribute attr) {
  if (auto tuple = dyn_cast<ArrayAttr>(attr))
    return llvm::all_of(tuple, isMetadata);
  if (auto integer = dyn_cast<IntegerAttr>(attr))
    return integer.getType().isSignlessInteger();
  return isa<StringAttr, DistinctAttr>(attr);
}

LogicalResult MetadataOp::verify() {
  if (!isMetadata(getValue()))
    return emitOpError("expected a string, a signless integer, a distinct "
                       "attribute or an array of these");
  return success();
}

//===----------------------------------------------------------------------===//
// CallBrOp
//===----------------------------------------------------------------------===//

SuccessorOperands CallBrOp::getSuccessorOperands(unsigned index) {
  return SuccessorOperands(getDestOperandsMutable()[index]);
}

LogicalResult CallBrOp::verify() {
  if (getDests().empty())
    return emitOpError("needs a successor to fall through to");
  auto labels = static_cast<size_t>(
      llvm::count_if(llvm::InlineAsm::ParseConstraints(getConstraints()),
                     [](const llvm::InlineAsm::ConstraintInfo &constraint) {
                       return constraint.Type == llvm::InlineAsm::isLabel;
                     }));
  if (labels != getDests().size() - 1)
    return emitOpError("has ") << labels << " label constraints for "
                               << getDests().size() - 1 << " labels";
  return success();
}

/// Parses `^fallthrough(operands) [^label(operands), ...]`.
static ParseResult parseDestinations(
    OpAsmParser &parser, SmallVectorImpl<Block *> &dests,
    SmallVectorImpl<SmallVector<OpAsmParser::UnresolvedOperand>> &operands,
    SmallVectorImpl<SmallVector<Type>> &types) {
  auto parseOne = [&]() -> ParseResult {
    operands.emplace_back();
    types.emplace_back();
    if (parser.parseSuccessor(dests.emplace_back()))
      return failure();
    if (parser.parseOptionalLParen())
      return success();
    return failure(parser.parseOperandList(operands.back()) ||
                   parser.parseColonTypeList(types.back()) ||
                   parser.parseRParen());
  };
  return failure(parseOne() || parser.parseCommaSeparatedList(
                                   OpAsmParser::Delimiter::Square, parseOne));
}

static void printDestinations(OpAsmPrinter &printer, CallBrOp,
                              SuccessorRange dests, OperandRangeRange operands,
                              const TypeRangeRange &) {
  auto printOne = [&](size_t index) {
    printer.printSuccessorAndUseList(dests[index], operands[index]);
  };
  printOne(0);
  printer << " [";
  llvm::interleaveComma(llvm::seq<size_t>(1, dests.size()), printer, printOne);
  printer << "]";
}

#define GET_OP_CLASSES
#include "mlir/Dialect/LLVMIR/LLVMExtendedOps.cpp.inc"
