// RUN: mlir-translate --mlir-to-llvmir --split-input-file --verify-diagnostics %s

// expected-error @below {{expected 'llvm.metadata' to map names to arrays of metadata nodes}}
llvm.mlir.global external @vtable() {llvm.metadata = {type = ["not a node"]}} : i8

// -----

llvm.func @callbr(%x: i32) {
  // expected-error @below {{number of input constraints does not match number of parameters}}
  // expected-error @below {{LLVM Translation failed}}
  llvm.callbr "", "!i" (%x) : (i32) -> () to ^next [^taken]
^next:
  llvm.return
^taken:
  llvm.return
}
