; One lane of a truncating masked store writes the narrow element alone.
; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512 < %s | FileCheck %s

; CHECK-LABEL: one_byte:
; CHECK: {{(vpmovdb .*\(%rdi\) \{%k|vpextrb .*\(%rdi\)|movb .*\(%rdi\))}}
define void @one_byte(ptr %out, <16 x i32> %wide) {
  %narrow = trunc <16 x i32> %wide to <16 x i8>
  %lanes = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 0, i32 1)
  call void @llvm.masked.store.v16i8.p0(<16 x i8> %narrow, ptr align 1 %out, <16 x i1> %lanes)
  ret void
}
