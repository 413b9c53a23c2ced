; REQUIRES: clang
; RUN: %clangxx -w -shared -fPIC -fno-rtti -DNDEBUG -I%toolchain/include \
; RUN:   %S/Inputs/four-kinds.cpp -o %t.so
; DEFINE: %{opt} = opt -load-pass-plugin=%t.so -disable-output %s

; RUN: %{opt} -passes='echo-m<one>,cgscc(echo-c<two>),function(echo-f<three>,never<skipped>,loop(echo-l<four>))' \
; RUN:   | FileCheck %s --match-full-lines
; CHECK:      one
; CHECK-NEXT: two
; CHECK-NEXT: three
; CHECK-NEXT: four

; RUN: %{opt} -passes=echo-l -print-after=echo-l 2>&1 | FileCheck %s --check-prefix=AFTER
; AFTER: IR Dump After {{.*}}Echo<{{.*}}Loop>

; RUN: not %{opt} -passes='break<x>' 2>&1 | FileCheck %s --check-prefix=PARAMETER
; PARAMETER: break: this pass takes no parameters

; RUN: not --crash %{opt} -passes=break -disable-symbolication 2>&1 | FileCheck %s --check-prefix=BROKEN
; BROKEN: broken IR after break

; RUN: opt --print-passes | FileCheck %s --check-prefix=LIST
; LIST: Module passes from Conure:
; LIST: polly-mark-disabled Mark the loops
; LIST: Function passes from Conure:
; LIST: polly-mark-finished Mark the nests

define void @f(i1 %again) {
entry:
  br label %loop
loop:
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
