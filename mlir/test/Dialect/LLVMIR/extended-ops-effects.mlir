// RUN: mlir-opt %s --cse --canonicalize | FileCheck %s

// CHECK-LABEL: @rounding
// CHECK: %[[BEFORE:.*]] = llvm.intr.get.rounding
// CHECK-NEXT: llvm.intr.set.rounding
// CHECK-NEXT: %[[AFTER:.*]] = llvm.intr.get.rounding
// CHECK-NEXT: llvm.call @use(%[[BEFORE]], %[[BEFORE]], %[[AFTER]])
llvm.func @rounding(%mode: i32) {
  %0 = llvm.intr.get.rounding : i32
  %1 = llvm.intr.get.rounding : i32
  llvm.intr.set.rounding %mode : i32
  %2 = llvm.intr.get.rounding : i32
  llvm.call @use(%0, %1, %2) : (i32, i32, i32) -> ()
  llvm.return
}
llvm.func @use(i32, i32, i32)

// CHECK-LABEL: @unused
// CHECK-NEXT: llvm.intr.experimental.memset.pattern
// CHECK-NEXT: llvm.intr.coro.destroy
// CHECK-NEXT: llvm.return
llvm.func @unused(%p: !llvm.ptr, %n: i32, %x: f32) {
  %0 = llvm.intr.canonicalize(%x) : (f32) -> f32
  %1 = llvm.intr.load.relative(%p, %n) : (!llvm.ptr, i32) -> !llvm.ptr
  %2 = llvm.intr.coro.done %p : (!llvm.ptr) -> i1
  %3 = llvm.intr.frameaddress 0 : !llvm.ptr
  "llvm.intr.experimental.memset.pattern"(%p, %x, %n) <{isVolatile = false}> : (!llvm.ptr, f32, i32) -> ()
  llvm.intr.coro.destroy %p : !llvm.ptr
  llvm.return
}
