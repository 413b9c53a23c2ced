; RUN: opt -passes=openmp-defer-transfers -S %s \
; RUN:   | FileCheck %s --implicit-check-not='call i32 @__tgt_host_wait'

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@g = global [1024 x i64] zeroinitializer
@other = global [1024 x i64] zeroinitializer
@pointers = constant [1 x ptr] [ptr @g]
@sizes = constant [1 x i64] [i64 8192]
@from = constant [1 x i64] [i64 2]

declare void @__tgt_target_data_update_mapper(ptr, i64, i32, ptr, ptr, ptr, ptr, ptr, ptr) nounwind
declare void @unseen()
declare void @throws() memory(none)
declare i64 @pure(i64) nounwind memory(none)

; The wait sinks past a loop over another array and a call, to the load.
; CHECK-LABEL: define i64 @sinks(
; CHECK: call void @__tgt_target_data_update_issue(
; CHECK: call i64 @pure(
; CHECK: call i32 @__tgt_host_wait(i64 ptrtoint (ptr @g to i64), i64 add (i64 ptrtoint (ptr @g to i64), i64 8), i32 0)
; CHECK: load i64, ptr @g
; CHECK: call i32 @__tgt_host_wait(i64 0, i64 -1, i32 1)
; CHECK: ret i64
define i64 @sinks() {
entry:
  call void @__tgt_target_data_update_mapper(ptr null, i64 0, i32 1, ptr @pointers, ptr @pointers, ptr @sizes, ptr @from, ptr null, ptr null)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i64, ptr @other, i64 %i
  store i64 %i, ptr %at
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 1024
  br i1 %done, label %exit, label %loop
exit:
  %x = call i64 @pure(i64 1)
  %y = load i64, ptr @g
  ret i64 %y
}

; A loop over memory that may be mapped gets one test, ahead of it.
; CHECK-LABEL: define void @mayOverlap(
; CHECK: %[[BEGIN:.*]] = ptrtoint ptr %p to i64
; CHECK: %[[END:.*]] = add {{.*}}i64 %[[BEGIN]], 800
; CHECK: call i32 @__tgt_host_wait({{.*}}, i32 1)
; CHECK: loop:
; CHECK: exit:
; CHECK: call i32 @__tgt_host_wait(i64 0, i64 -1, i32 1)
define void @mayOverlap(ptr noundef %p) {
entry:
  call void @__tgt_target_data_update_mapper(ptr null, i64 0, i32 1, ptr @pointers, ptr @pointers, ptr @sizes, ptr @from, ptr null, ptr null)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i64, ptr %p, i64 %i
  store i64 %i, ptr %at
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Nothing is pending after any of these, so the return needs no wait.
; CHECK-LABEL: define void @barriers(
; CHECK: call i32 @__tgt_host_wait(i64 0, i64 -1, i32 1)
; CHECK: call void @unseen()
; CHECK: call i32 @__tgt_host_wait(i64 0, i64 -1, i32 1)
; CHECK: call void @throws()
; CHECK: call i32 @__tgt_host_wait(i64 0, i64 -1, i32 1)
; CHECK: store atomic
define void @barriers() {
  call void @__tgt_target_data_update_mapper(ptr null, i64 0, i32 1, ptr @pointers, ptr @pointers, ptr @sizes, ptr @from, ptr null, ptr null)
  call void @unseen()
  call void @__tgt_target_data_update_mapper(ptr null, i64 0, i32 1, ptr @pointers, ptr @pointers, ptr @sizes, ptr @from, ptr null, ptr null)
  call void @throws()
  call void @__tgt_target_data_update_mapper(ptr null, i64 0, i32 1, ptr @pointers, ptr @pointers, ptr @sizes, ptr @from, ptr null, ptr null)
  store atomic i64 1, ptr @other release, align 8
  ret void
}

; The transfer moves above the call, but not above the read of its destination.
; CHECK-LABEL: define void @issuedEarly(
; CHECK: load i64, ptr @g
; CHECK: call void @__tgt_target_data_update_issue(
; CHECK: %after = call i64 @pure(
; CHECK: call i32 @__tgt_host_wait(i64 0, i64 -1, i32 1)
define void @issuedEarly() {
  %before = call i64 @pure(i64 1)
  %old = load i64, ptr @g
  %after = call i64 @pure(i64 %old)
  call void @__tgt_target_data_update_mapper(ptr null, i64 0, i32 1, ptr @pointers, ptr @pointers, ptr @sizes, ptr @from, ptr null, ptr null)
  ret void
}

; Other modules call a version that waits; this one calls a clone that does not.
; CHECK-LABEL: define void @callee(
; CHECK: call i32 @__tgt_host_wait(i64 0, i64 -1, i32 1)
; CHECK-LABEL: define void @caller(
; CHECK: call void @callee.open(
; CHECK: call i32 @__tgt_host_wait(i64 0, i64 -1, i32 1)
; CHECK-LABEL: define internal void @callee.open(ptr %unused)
; CHECK-NEXT: call void @__tgt_target_data_update_issue(
; CHECK-NEXT: ret void
define void @callee(ptr noalias readonly %unused) {
  call void @__tgt_target_data_update_mapper(ptr null, i64 0, i32 1, ptr @pointers, ptr @pointers, ptr @sizes, ptr @from, ptr null, ptr null)
  ret void
}

define void @caller() {
  call void @callee(ptr null)
  ret void
}
