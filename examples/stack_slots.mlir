// A pair on the stack is filled by memset and copied by memcpy. Both slots go,
// and the function returns a constant.
//
//   mlir-opt --sroa --mem2reg --canonicalize stack_slots.mlir

!pair = !llvm.struct<(i8, i32)>

llvm.func @second() -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %byte = llvm.mlir.constant(1 : i8) : i8
  %size = llvm.mlir.constant(8 : i32) : i32
  %from = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
  %to = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
  "llvm.intr.memset"(%from, %byte, %size) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
  "llvm.intr.memcpy"(%to, %from, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  %field = llvm.getelementptr %to[0, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
  %value = llvm.load %field : !llvm.ptr -> i32
  llvm.return %value : i32
}
