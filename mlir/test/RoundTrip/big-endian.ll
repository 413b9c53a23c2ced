; RUN: mlir-translate --import-llvm %s | mlir-opt --sroa --mem2reg \
; RUN:   | mlir-translate --mlir-to-llvmir | FileCheck %s

; The exporter folds constants, so each function shows the bytes that it read.
target datalayout = "E-i64:64"

; CHECK-LABEL: @join
; CHECK-NEXT: ret i32 [[#0x11223344]]
define i32 @join() {
  %slot = alloca { i8, i8, i16 }
  store { i8, i8, i16 } { i8 u0x11, i8 u0x22, i16 u0x3344 }, ptr %slot
  %v = load i32, ptr %slot
  ret i32 %v
}

; CHECK-LABEL: @middle
; CHECK-NEXT: ret i16 [[#0x2233]]
define i16 @middle() {
  %slot = alloca i32
  store i32 u0x11223344, ptr %slot
  %p = getelementptr i8, ptr %slot, i64 1
  %v = load i16, ptr %p, align 1
  ret i16 %v
}

; CHECK-LABEL: @first_byte_of_float
; CHECK-NEXT: ret i8 [[#0x3f]]
define i8 @first_byte_of_float() {
  %slot = alloca float
  store float 1.0, ptr %slot
  %v = load i8, ptr %slot
  ret i8 %v
}

; CHECK-LABEL: @partial_fill
; CHECK-NEXT: ret i32 [[#0x55555544]]
define i32 @partial_fill() {
  %slot = alloca i32
  store i32 u0x11223344, ptr %slot
  call void @llvm.memset(ptr %slot, i8 u0x55, i64 3, i1 false)
  %v = load i32, ptr %slot
  ret i32 %v
}

; CHECK-LABEL: @rotated_pattern
; CHECK-NEXT: ret i24 [[#0x441122]]
define i24 @rotated_pattern() {
  %slot = alloca [8 x i8]
  call void @llvm.experimental.memset.pattern(ptr %slot, i32 u0x11223344, i64 2, i1 false)
  %p = getelementptr i8, ptr %slot, i64 3
  %v = load i24, ptr %p, align 1
  ret i24 %v
}
