// RUN: mlir-opt %s --split-input-file --verify-diagnostics

llvm.func @modf(%x: f32) {
  // expected-error @below {{expected the result type '!llvm.struct<(f32, f32)>'}}
  %0 = llvm.intr.modf(%x) : (f32) -> !llvm.struct<(f32, f64)>
  llvm.return
}

// -----

llvm.func @minimumnum(%x: f32, %y: f64) {
  // expected-error @below {{requires the same type for all operands and results}}
  %0 = llvm.intr.minimumnum(%x, %y) : (f32, f64) -> f32
  llvm.return
}

// -----

llvm.func @unsized_pattern(%dst: !llvm.ptr, %opaque: !llvm.struct<"hidden", opaque>, %count: i64) {
  // expected-error @below {{operand #1 must be LLVM type with size}}
  "llvm.intr.experimental.memset.pattern"(%dst, %opaque, %count) <{isVolatile = false}> : (!llvm.ptr, !llvm.struct<"hidden", opaque>, i64) -> ()
  llvm.return
}

// -----

llvm.func @metadata() {
  // expected-error @below {{expected a string, a signless integer, a distinct attribute or an array of these}}
  %0 = llvm.mlir.metadata ["fine", 1.0]
  llvm.return
}

// -----

llvm.func @callbr() {
  // expected-error @below {{has 2 label constraints for 1 labels}}
  llvm.callbr "", "!i,!i" () : () -> () to ^done [^done]
^done:
  llvm.return
}
