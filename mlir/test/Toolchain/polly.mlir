// RUN: mlir-opt %s --convert-linalg-to-loops --convert-scf-to-cf --convert-to-llvm \
// RUN:   --reconcile-unrealized-casts | mlir-translate --mlir-to-llvmir -o %t.ll

// Each sum must keep its order, so LLVM's own vectorizer cannot help.
// RUN: %clang -w -O3 -fno-polly -S -emit-llvm %t.ll -o - | FileCheck %s --check-prefix=PLAIN
// RUN: %clang -w -O3 -S -emit-llvm %t.ll -o - | FileCheck %s
// RUN: opt -mtriple=x86_64-linux-gnu -O3 -S %t.ll | FileCheck %s
// PLAIN-NOT: fadd <
// CHECK: fadd <2 x double>

// RUN: %clang -w -O3 -ffp-contract=off %t.ll %S/Inputs/check-product.c -o %t && %t

func.func @product(%a: memref<?x?xf64>, %b: memref<?x?xf64>, %c: memref<?x?xf64>)
    attributes {llvm.emit_c_interface} {
  linalg.matmul ins(%a, %b : memref<?x?xf64>, memref<?x?xf64>) outs(%c : memref<?x?xf64>)
  return
}
