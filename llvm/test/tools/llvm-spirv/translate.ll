; REQUIRES: spirv
; RUN: llvm-as %s -o %t.bc
; RUN: llvm-spirv %t.bc --spirv-ext=+SPV_INTEL_loop_fuse,+SPV_INTEL_fpga_dsp_control,+SPV_INTEL_kernel_attributes -o %t.spv
; RUN: llvm-spirv -r %t.spv -o - | llvm-dis | FileCheck %s --check-prefix=BACK
; BACK-DAG: !loop_fuse ![[FUSE:[0-9]+]]
; BACK-DAG: !prefer_dsp ![[DSP:[0-9]+]]
; BACK-DAG: !max_work_group_size ![[SIZE:[0-9]+]]
; BACK-DAG: ![[FUSE]] = !{i32 3, i32 1}
; BACK-DAG: ![[DSP]] = !{i32 2}
; BACK-DAG: ![[SIZE]] = !{i32 4, i32 5, i32 6}

; An extension that is not allowed leaves no trace.
; RUN: llvm-spirv -S %s -o - | FileCheck %s --check-prefix=PLAIN --implicit-check-not=INTEL
; PLAIN: OpEntryPoint Kernel

; RUN: llc -O2 -mtriple=spirv64 --spirv-ext=all %s -o - | FileCheck %s --check-prefix=TEXT
; TEXT-COUNT-1: OpExtension "SPV_INTEL_loop_fuse"
; TEXT-DAG: OpDecorate %{{.*}} FuseLoopsInFunctionINTEL 3 1
; TEXT-DAG: OpDecorate %{{.*}} NumbanksINTEL 4
; TEXT-DAG: OpDecorate %{{.*}} MergeINTEL "name" "depth"
; TEXT: OpLoopControlINTEL Unroll|InitiationIntervalINTEL 7
; TEXT-NEXT: OpBranch

; Bad input gets an error, and the output is left alone.
; RUN: echo precious > %t.out
; RUN: not llvm-spirv -r %t.bc -o %t.out 2>&1 | FileCheck %s --check-prefix=FOREIGN
; FOREIGN: llvm-spirv: error: '{{.*}}.bc': not a SPIR-V module
; RUN: head -c 10 %t.spv | not llvm-spirv -r -o %t.out 2>&1 | FileCheck %s --check-prefix=CUT
; RUN: head -c 20 %t.spv | not llvm-spirv -r -o %t.out 2>&1 | FileCheck %s --check-prefix=CUT
; RUN: head -c 400 %t.spv | not llvm-spirv -r -o %t.out 2>&1 | FileCheck %s --check-prefix=CUT
; RUN: head -c -4 %t.spv | not llvm-spirv -r -o %t.out 2>&1 | FileCheck %s --check-prefix=CUT
; CUT: error: '-': truncated SPIR-V module
; RUN: not llvm-spirv %t.spv -o %t.out 2>&1 | FileCheck %s --check-prefix=NOT-IR
; NOT-IR: not LLVM IR
; RUN: echo 'target triple = "x86_64"' | not llvm-spirv -o %t.out 2>&1 | FileCheck %s --check-prefix=HOST
; HOST: the module is for x86_64, not for SPIR or SPIR-V
; RUN: not llvm-spirv %s --spirv-ext=+SPV_NONE -o %t.out 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: Unknown SPIR-V extension
; RUN: grep -x precious %t.out

target triple = "spir64-unknown-unknown"

@items = private addrspace(1) constant [27 x i8] c"{5827:4}{merge:name:depth}\00", section "llvm.metadata"

define spir_kernel void @kernel(ptr addrspace(1) %out, i32 %n) !loop_fuse !0 !prefer_dsp !1 !max_work_group_size !2 {
entry:
  %memory = alloca [8 x i32]
  call void @llvm.var.annotation(ptr %memory, ptr addrspace(1) @items, ptr addrspace(1) null, i32 0, ptr addrspace(1) null)
  store volatile i32 0, ptr %memory
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !3

exit:
  ret void
}

!0 = !{i32 3, i32 1}
!1 = !{i32 2}
!2 = !{i32 4, i32 5, i32 6}
!3 = distinct !{!3, !4, !5}
!4 = !{!"llvm.loop.ii.count", i32 7}
!5 = !{!"llvm.loop.unroll.enable"}
