; RUN: opt -passes=sycl-work-item-loops -pass-remarks=sycl -pass-remarks-missed=sycl \
; RUN:   -S %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t

declare void @__sycl_run_work_group(ptr, ptr, i64, i64, i64)
declare i1 @__sycl_prefers_work_groups(ptr, i32)
declare void @__sycl_barrier() convergent nounwind
declare void @elsewhere()

; The fibres remain for a group whose private values do not fit on the stack.
; CHECK-LABEL: define void @run(
; CHECK:       icmp ule i64 %{{.*}}, 32768
; CHECK:       call void @reverse.loops{{.*}}(ptr %group, i64 1, i64 1, i64 %n)
; CHECK:       call void @__sycl_run_work_group(ptr @reverse,
; CHECK:       call void @__sycl_run_work_group(ptr @some_items_wait,
; CHECK-NEXT:  call void @__sycl_run_work_group(ptr @may_wait_elsewhere,
; REMARK-DAG: run as loops
; REMARK-DAG: one by one: a barrier depends on a condition that may differ
; REMARK-DAG: one by one: it calls a function that is not defined here
define void @run(ptr %group, i64 %n) {
  call void @__sycl_run_work_group(ptr @reverse, ptr %group, i64 1, i64 1, i64 %n)
  call void @__sycl_run_work_group(ptr @some_items_wait, ptr %group, i64 1, i64 1, i64 %n)
  call void @__sycl_run_work_group(ptr @may_wait_elsewhere, ptr %group, i64 1, i64 1, i64 %n)
  ret void
}

; Neighbours read neighbouring columns, but distant rows.
; CHECK-LABEL: define i1 @groups_for_columns(
; CHECK-NEXT:  ret i1 true
define i1 @groups_for_columns() {
  %answer = call i1 @__sycl_prefers_work_groups(ptr @sum_column, i32 1)
  ret i1 %answer
}

; CHECK-LABEL: define i1 @groups_for_rows(
; CHECK-NEXT:  ret i1 false
define i1 @groups_for_rows() {
  %answer = call i1 @__sycl_prefers_work_groups(ptr @sum_row, i32 1)
  ret i1 %answer
}

; The loaded value crosses the barrier in an array. The address is recomputed.
; CHECK-LABEL: define internal void @reverse.loops
; CHECK:       %private = alloca
; CHECK-NOT:   alloca
; CHECK:       %value = load i32
; CHECK:       store i32 %value
; CHECK:       br i1 {{.*}} !llvm.loop
; CHECK-NOT:   __sycl_barrier
; CHECK:       load i32
; CHECK:       sub
; CHECK:       store i32
; CHECK:       br i1 {{.*}} !llvm.loop
define void @reverse(ptr %group, i64 %z, i64 %y, i64 %x) {
  %data = load ptr, ptr %group
  %from = getelementptr i32, ptr %data, i64 %x
  %value = load i32, ptr %from
  %mirror = sub i64 63, %x
  %to = getelementptr i32, ptr %data, i64 %mirror
  call void @wait()
  store i32 %value, ptr %to
  ret void
}

define void @wait() noinline {
  call void @__sycl_barrier()
  ret void
}

define void @some_items_wait(ptr %group, i64 %z, i64 %y, i64 %x) {
  %low = icmp ult i64 %x, 64
  br i1 %low, label %wait, label %done
wait:
  call void @__sycl_barrier()
  br label %done
done:
  ret void
}

define void @may_wait_elsewhere(ptr %group, i64 %z, i64 %y, i64 %x) {
  call void @elsewhere()
  ret void
}

define void @sum_column(ptr %group, i64 %z, i64 %y, i64 %x) {
entry:
  %data = load ptr, ptr %group
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %cell = getelementptr [1000 x float], ptr %data, i64 %k, i64 %x
  %value = load float, ptr %cell
  %more = fadd float %sum, %value
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, 999
  br i1 %again, label %loop, label %done
done:
  %last = getelementptr [1000 x float], ptr %data, i64 999, i64 %x
  store float %more, ptr %last
  ret void
}

define void @sum_row(ptr %group, i64 %z, i64 %y, i64 %x) {
entry:
  %data = load ptr, ptr %group
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %cell = getelementptr [1000 x float], ptr %data, i64 %x, i64 %k
  %value = load float, ptr %cell
  %more = fadd float %sum, %value
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, 999
  br i1 %again, label %loop, label %done
done:
  %last = getelementptr [1000 x float], ptr %data, i64 %x, i64 999
  store float %more, ptr %last
  ret void
}
