//===- FillPattern.cpp - A program that uses libMLIR ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prints an MLIR module whose function fills an array with one 32-bit value.
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/LLVMIR/LLVMExtendedOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

int main() {
  MLIRContext context;
  context.loadDialect<LLVM::LLVMDialect>();
  OpBuilder builder(&context);
  Location loc = builder.getUnknownLoc();
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);

  auto type =
      LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(&context),
                                  {LLVM::LLVMPointerType::get(&context),
                                   builder.getI32Type(), builder.getI64Type()});
  builder.setInsertionPointToStart(module->getBody());
  auto function = LLVM::LLVMFuncOp::create(builder, loc, "fill", type);
  Block *body = function.addEntryBlock(builder);
  builder.setInsertionPointToStart(body);
  LLVM::MemsetPatternOp::create(builder, loc, body->getArgument(0),
                                body->getArgument(1), body->getArgument(2),
                                /*isVolatile=*/false);
  LLVM::ReturnOp::create(builder, loc, ValueRange());

  if (failed(verify(*module)))
    return 1;
  module->print(llvm::outs());
}
