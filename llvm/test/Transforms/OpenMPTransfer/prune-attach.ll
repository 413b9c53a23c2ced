; RUN: opt -passes=openmp-prune-attach -S %s | FileCheck %s

@sizes = constant [1 x i64] [i64 8]
@attach = constant [1 x i64] [i64 16384]

declare void @__tgt_target_data_begin_mapper(ptr, i64, i32, ptr, ptr, ptr, ptr, ptr, ptr)
declare void @unseen(ptr)

; CHECK-LABEL: @neverMapped(
; CHECK: store ptr @omp.unmapped_pointer, ptr %bases
define void @neverMapped(ptr %a, ptr %pointers) {
  %p = alloca ptr
  %bases = alloca ptr
  store ptr %a, ptr %p
  store ptr %p, ptr %bases
  call void @__tgt_target_data_begin_mapper(ptr null, i64 0, i32 1, ptr %bases, ptr %pointers, ptr @sizes, ptr @attach, ptr null, ptr null)
  ret void
}

; CHECK-LABEL: @maybeMapped(
; CHECK: store ptr %p, ptr %bases
define void @maybeMapped(ptr %a, ptr %pointers) {
  %p = alloca ptr
  %bases = alloca ptr
  store ptr %a, ptr %p
  call void @unseen(ptr %p)
  store ptr %p, ptr %bases
  call void @__tgt_target_data_begin_mapper(ptr null, i64 0, i32 1, ptr %bases, ptr %pointers, ptr @sizes, ptr @attach, ptr null, ptr null)
  ret void
}
