; RUN: mlir-translate --import-llvm %s | mlir-opt -o %t.mlir
; RUN: FileCheck %s --check-prefix=MLIR --implicit-check-not=call_intrinsic < %t.mlir
; RUN: mlir-translate --mlir-to-llvmir %t.mlir | FileCheck %s --check-prefix=LLVM

; MLIR: llvm.mlir.global {{.*}}@vtable{{.*}}llvm.metadata = {type = {{\[}}[16, "Base"], [16, distinct[0]<>]], vcall_visibility = {{\[}}[2]]}
; LLVM: @vtable = {{.*}}!type ![[NAMED:[0-9]+]], !type ![[LOCAL:[0-9]+]], !vcall_visibility
@vtable = constant [4 x ptr] zeroinitializer, !type !0, !type !1, !vcall_visibility !3

define void @memory(ptr %p, <2 x float> %pattern, i64 %n) {
  ; MLIR: "llvm.intr.experimental.memset.pattern"{{.*}}llvm.align = 4{{.*}}isVolatile = true
  ; LLVM: call void @llvm.experimental.memset.pattern.p0.v2f32.i64(ptr align 4 %0, <2 x float> %1, i64 %2, i1 true)
  call void @llvm.experimental.memset.pattern(ptr align 4 %p, <2 x float> %pattern, i64 %n, i1 true)
  ; MLIR: llvm.intr.objectsize(%arg0) {dynamic = false, min = true, null_is_unknown = false}
  ; LLVM: call i64 @llvm.objectsize.i64.p0(ptr %0, i1 true, i1 false, i1 false)
  call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 false, i1 false)
  ; MLIR: llvm.intr.load.relative(%arg0, %arg2)
  ; LLVM: call ptr @llvm.load.relative.i64(ptr %0, i64 %2)
  call ptr @llvm.load.relative(ptr %p, i64 %n)
  ; MLIR: llvm.intr.frameaddress 1
  ; LLVM: call ptr @llvm.frameaddress.p0(i32 1)
  call ptr @llvm.frameaddress.p0(i32 1)
  ; MLIR: llvm.intr.returnaddress 0
  ; LLVM: call ptr @llvm.returnaddress(i32 0)
  call ptr @llvm.returnaddress(i32 0)
  ret void
}

define void @floats(double %x, <2 x float> %a, <2 x float> %b) {
  ; MLIR: llvm.intr.modf(%arg0)
  ; LLVM: call { double, double } @llvm.modf.f64(double %0)
  call { double, double } @llvm.modf(double %x)
  ; MLIR: llvm.intr.minimumnum(%arg1, %arg2) {fastmathFlags = #llvm.fastmath<nsz>}
  ; LLVM: call nsz <2 x float> @llvm.minimumnum.v2f32(<2 x float> %1, <2 x float> %2)
  call nsz <2 x float> @llvm.minimumnum(<2 x float> %a, <2 x float> %b)
  ; MLIR: llvm.intr.maximumnum(%arg1, %arg2)
  ; LLVM: call fast <2 x float> @llvm.maximumnum.v2f32(<2 x float> %1, <2 x float> %2)
  call fast <2 x float> @llvm.maximumnum(<2 x float> %a, <2 x float> %b)
  ; MLIR: llvm.intr.canonicalize(%arg0)
  ; LLVM: call double @llvm.canonicalize.f64(double %0)
  call double @llvm.canonicalize(double %x)
  ; MLIR: %[[MODE:.*]] = llvm.intr.get.rounding
  ; LLVM: %[[MODE:.*]] = call i32 @llvm.get.rounding()
  %mode = call i32 @llvm.get.rounding()
  ; MLIR: llvm.intr.set.rounding %[[MODE]]
  ; LLVM: call void @llvm.set.rounding(i32 %[[MODE]])
  call void @llvm.set.rounding(i32 %mode)
  ret void
}

define void @coroutine(ptr %a, ptr %h, ptr %w) {
  ; LLVM: alloca i32, align 4, !coro.outside.frame
  %result = alloca i32, !coro.outside.frame !{}
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  ; MLIR: llvm.intr.coro.alloc
  ; LLVM: call i1 @llvm.coro.alloc(token
  call i1 @llvm.coro.alloc(token %id)
  ; MLIR: llvm.intr.coro.frame
  ; LLVM: call ptr @llvm.coro.frame()
  call ptr @llvm.coro.frame()
  ; MLIR: llvm.intr.coro.noop
  ; LLVM: call ptr @llvm.coro.noop()
  call ptr @llvm.coro.noop()
  ; MLIR: llvm.intr.coro.is_in_ramp
  ; LLVM: call i1 @llvm.coro.is_in_ramp()
  call i1 @llvm.coro.is_in_ramp()
  ; MLIR: llvm.intr.coro.await.suspend.void %arg0, %arg1, %arg2
  ; LLVM: call void @llvm.coro.await.suspend.void(ptr %0, ptr %1, ptr %2)
  call void @llvm.coro.await.suspend.void(ptr %a, ptr %h, ptr %w)
  ; MLIR: llvm.intr.coro.await.suspend.bool %arg0, %arg1, %arg2
  ; LLVM: call i1 @llvm.coro.await.suspend.bool(ptr %0, ptr %1, ptr %2)
  call i1 @llvm.coro.await.suspend.bool(ptr %a, ptr %h, ptr %w)
  ; MLIR: llvm.intr.coro.await.suspend.handle %arg0, %arg1, %arg2
  ; LLVM: call void @llvm.coro.await.suspend.handle(ptr %0, ptr %1, ptr %2)
  call void @llvm.coro.await.suspend.handle(ptr %a, ptr %h, ptr %w)
  ; MLIR: llvm.intr.coro.done %arg1
  ; LLVM: call i1 @llvm.coro.done(ptr %1)
  call i1 @llvm.coro.done(ptr %h)
  ; MLIR: llvm.intr.coro.destroy %arg1
  ; LLVM: call void @llvm.coro.destroy(ptr %1)
  call void @llvm.coro.destroy(ptr %h)
  ret void
}

; MLIR: %[[R:.*]] = llvm.callbr has_side_effects "# $0", "=r,*m,!i" (%arg0) {{.*}} -> i32 to ^bb1 [^bb2(%arg1 : i32)]
; MLIR: ^bb1:
; MLIR-NEXT: llvm.br ^bb2(%[[R]] : i32)
; LLVM: %[[R:.*]] = callbr i32 asm sideeffect "# $0", "=r,*m,!i"(ptr elementtype(i8) %0)
; LLVM: phi i32 [ %[[R]], %{{.*}} ], [ %1, %2 ]
define i32 @asm_goto(ptr %p, i32 %x) {
entry:
  %r = callbr i32 asm sideeffect "# $0", "=r,*m,!i"(ptr elementtype(i8) %p) to label %join [label %taken]
join:
  br label %taken
taken:
  %v = phi i32 [ %x, %entry ], [ %r, %join ]
  ret i32 %v
}

; The result reaches its phi through a block of its own.
; MLIR: %[[R:.*]] = llvm.callbr "", "=r" () : () -> i32 to ^bb1 []
; MLIR: ^bb1:
; MLIR-NEXT: llvm.br ^bb2(%[[R]] : i32)
define i32 @asm_result_in_phi() {
entry:
  %r = callbr i32 asm "", "=r"() to label %next []
next:
  %v = phi i32 [ %r, %entry ]
  ret i32 %v
}

; LLVM-DAG: ![[NAMED]] = !{i64 16, !"Base"}
; LLVM-DAG: ![[LOCAL]] = !{i64 16, ![[ID:[0-9]+]]}
; LLVM-DAG: ![[ID]] = distinct !{}
!0 = !{i64 16, !"Base"}
!1 = !{i64 16, !2}
!2 = distinct !{}
!3 = !{i64 2}
