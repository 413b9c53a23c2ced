; The probing loop overwrites R11, so the prologue must come before a value that
; lives there.
; RUN: llc -mtriple=x86_64-linux-gnu < %s | FileCheck %s

; CHECK-LABEL: large_frame:
; CHECK: cmpq %r11, %rsp
; CHECK: # define %r11
; CHECK: # use %r11
define void @large_frame(i1 %needed) nounwind "probe-stack"="inline-asm" {
  %buffer = alloca [40960 x i8], align 16
  %value = call i64 asm sideeffect "# define $0", "={r11}"()
  br i1 %needed, label %work, label %done

work:
  store volatile i8 0, ptr %buffer
  call void asm sideeffect "# use $0", "{r11}"(i64 %value)
  br label %done

done:
  ret void
}
