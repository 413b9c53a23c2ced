; RUN: opt -passes=print-offload-arrays -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --match-full-lines

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

@g = global [8 x i64] zeroinitializer
@g.pointers = constant [1 x ptr] [ptr @g]
@sizes = constant [2 x i64] [i64 0, i64 64]
@types = constant [2 x i64] [i64 35, i64 281474976710662]
@to = constant [1 x i64] [i64 1]
@use_device_ptr = constant [1 x i64] [i64 64]
@variable = global [1 x i64] [i64 1]
@name = constant [16 x i8] c";a[0:n];f;1;2;;\00"
@names = constant [1 x ptr] [ptr @name]

declare void @__tgt_target_data_begin_mapper(ptr, i64, i32, ptr, ptr, ptr, ptr, ptr, ptr)
declare void @__tgt_target_data_end_mapper(ptr, i64, i32, ptr, ptr, ptr, ptr, ptr, ptr)
declare void @__tgt_target_data_update_nowait_mapper(ptr, i64, i32, ptr, ptr, ptr, ptr, ptr, ptr, i32, ptr, i32, ptr)
declare i32 @__tgt_target_kernel(ptr, i64, i32, i32, ptr, ptr)
declare void @unseen(ptr)

; Sizes come from a memcpy, and one of them from a later store.
; CHECK-LABEL: Offload arrays of 'launch':
; CHECK-NEXT: launch device=-1
; CHECK-NEXT: 0: base=%a pointer=%a size=%n type=to|from|param
; CHECK-NEXT: 1: base=@g pointer=@g size=64 type=from|always|member_of(0)
define void @launch(ptr %a, i64 %n) {
entry:
  %pointers = alloca [2 x ptr]
  %sizes = alloca [2 x i64]
  %args = alloca [104 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %sizes, ptr @sizes, i64 16, i1 false)
  store ptr %a, ptr %pointers
  %second = getelementptr i8, ptr %pointers, i64 8
  store ptr @g, ptr %second
  br label %next
next:
  call void @unseen(ptr %a)
  store i64 %n, ptr %sizes
  call void @llvm.memset.p0.i64(ptr %args, i8 0, i64 104, i1 false)
  %count = getelementptr i8, ptr %args, i64 4
  store i32 2, ptr %count
  %f1 = getelementptr i8, ptr %args, i64 8
  store ptr %pointers, ptr %f1
  %f2 = getelementptr i8, ptr %args, i64 16
  store ptr %pointers, ptr %f2
  %f3 = getelementptr i8, ptr %args, i64 24
  store ptr %sizes, ptr %f3
  %f4 = getelementptr i8, ptr %args, i64 32
  store ptr @types, ptr %f4
  %failed = call i32 @__tgt_target_kernel(ptr null, i64 -1, i32 0, i32 0, ptr @g, ptr %args)
  ret void
}

; CHECK-LABEL: Offload arrays of 'constants':
; CHECK-NEXT: update device=%d maybe-nowait
; CHECK-NEXT: 0: base=@g pointer=@g size=0 type=to name=a[0:n]
; CHECK-NEXT: begin device=0
; CHECK-NEXT: 0: base=@g pointer=unknown size=unknown type=unknown mapper=unknown
; CHECK-NEXT: end device=0
; CHECK-NEXT: unknown
define void @constants(i64 %d, i32 %count, ptr %p) {
  call void @__tgt_target_data_update_nowait_mapper(ptr null, i64 %d, i32 1, ptr @g.pointers, ptr @g.pointers, ptr @sizes, ptr @to, ptr @names, ptr null, i32 0, ptr null, i32 0, ptr null)
  call void @__tgt_target_data_begin_mapper(ptr null, i64 0, i32 1, ptr @g.pointers, ptr %p, ptr @variable, ptr @variable, ptr null, ptr %p)
  call void @__tgt_target_data_end_mapper(ptr null, i64 0, i32 %count, ptr @g.pointers, ptr @g.pointers, ptr @sizes, ptr @to, ptr null, ptr null)
  ret void
}

; The paths agree on the base, differ on the pointer, and one leaves the size unset.
; CHECK-LABEL: Offload arrays of 'paths':
; CHECK-NEXT: begin device=0
; CHECK-NEXT: 0: base=%a pointer=unknown size=unknown type=to
define void @paths(ptr %a, ptr %b, i1 %c) {
entry:
  %bases = alloca ptr
  %pointers = alloca ptr
  %sizes = alloca i64
  br i1 %c, label %left, label %right
left:
  store ptr %a, ptr %bases
  store ptr %a, ptr %pointers
  store i64 8, ptr %sizes
  br label %join
right:
  store ptr %a, ptr %bases
  store ptr %b, ptr %pointers
  br label %join
join:
  call void @__tgt_target_data_begin_mapper(ptr null, i64 0, i32 1, ptr %bases, ptr %pointers, ptr %sizes, ptr @to, ptr null, ptr null)
  ret void
}

; The size is that of the iteration before.
; CHECK-LABEL: Offload arrays of 'loop':
; CHECK-NEXT: begin device=0
; CHECK-NEXT: 0: base=%a pointer=%a size=unknown type=to
define void @loop(ptr %a) {
entry:
  %pointers = alloca ptr
  %sizes = alloca i64
  store ptr %a, ptr %pointers
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  call void @__tgt_target_data_begin_mapper(ptr null, i64 0, i32 1, ptr %pointers, ptr %pointers, ptr %sizes, ptr @to, ptr null, ptr null)
  store i64 %next, ptr %sizes
  br label %loop
}

; An array that escapes, one with a store at an unknown index, and a partial store.
; CHECK-LABEL: Offload arrays of 'clobbered':
; CHECK-NEXT: begin device=0
; CHECK-NEXT: 0: base=unknown pointer=unknown size=unknown type=to
define void @clobbered(ptr %a, i64 %i) {
  %bases = alloca ptr
  %pointers = alloca [2 x ptr]
  %sizes = alloca i64
  store ptr %a, ptr %bases
  call void @unseen(ptr %bases)
  store ptr %a, ptr %pointers
  %any = getelementptr ptr, ptr %pointers, i64 %i
  store ptr null, ptr %any
  store i64 8, ptr %sizes
  store i32 1, ptr %sizes
  call void @__tgt_target_data_begin_mapper(ptr null, i64 0, i32 1, ptr %bases, ptr %pointers, ptr %sizes, ptr @to, ptr null, ptr null)
  ret void
}

; The runtime overwrites the base with the device's pointer.
; CHECK-LABEL: Offload arrays of 'returned':
; CHECK-NEXT: begin device=0
; CHECK-NEXT: 0: base=%a pointer=%a size=0 type=return_param
; CHECK-NEXT: end device=0
; CHECK-NEXT: 0: base=unknown pointer=%a size=0 type=return_param
define void @returned(ptr %a) {
  %bases = alloca ptr
  %pointers = alloca ptr
  store ptr %a, ptr %bases
  call void @llvm.memcpy.p0.p0.i64(ptr %pointers, ptr %bases, i64 8, i1 false)
  call void @__tgt_target_data_begin_mapper(ptr null, i64 0, i32 1, ptr %bases, ptr %pointers, ptr @sizes, ptr @use_device_ptr, ptr null, ptr null)
  call void @__tgt_target_data_end_mapper(ptr null, i64 0, i32 1, ptr %bases, ptr %pointers, ptr @sizes, ptr @use_device_ptr, ptr null, ptr null)
  ret void
}
