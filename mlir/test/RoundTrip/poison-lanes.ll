; RUN: mlir-translate --import-llvm %s | mlir-opt --sroa --mem2reg \
; RUN:   | mlir-translate --mlir-to-llvmir | opt -S -passes=instcombine \
; RUN:   | FileCheck %s

; A poison lane must not reach the bytes of the other lanes.

; CHECK-LABEL: @prefix
; CHECK-NEXT: ret i32 7
define i32 @prefix() {
  %slot = alloca <2 x i32>
  store <2 x i32> <i32 7, i32 poison>, ptr %slot
  %v = load i32, ptr %slot
  ret i32 %v
}

; CHECK-LABEL: @wider_lanes
; CHECK-NEXT: ret i32 458759
define i32 @wider_lanes() {
  %slot = alloca [4 x i16]
  store [4 x i16] [i16 7, i16 7, i16 poison, i16 0], ptr %slot
  %v = load <2 x i32>, ptr %slot, align 2
  %lane = extractelement <2 x i32> %v, i32 0
  ret i32 %lane
}
