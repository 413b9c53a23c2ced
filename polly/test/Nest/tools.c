// Debuggers, sanitizers and coverage see what they saw before.
// RUN: %clang -O2 -g -c %s -o %t.o
// RUN: llvm-dwarfdump --verify %t.o
// RUN: llvm-objdump -dl --disassemble-symbols=columns.polly %t.o | FileCheck %s --check-prefix=LINES
// RUN: %clang -O2 -fsanitize=address -DOVERRUN %s -o %t && not %t 2>&1 | FileCheck %s --check-prefix=ASAN
// RUN: %clang -O2 -fprofile-instr-generate -fcoverage-mapping %s -o %t
// RUN: env LLVM_PROFILE_FILE=%t.raw %t && llvm-profdata merge %t.raw -o %t.data
// RUN: llvm-cov show %t -instr-profile=%t.data | FileCheck %s --check-prefix=COUNTS

#include <stdlib.h>

__attribute__((noinline)) void columns(int n, float *sums, const float *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      // LINES: tools.c:[[#@LINE+3]]{{$}}
      // ASAN: heap-buffer-overflow
      // COUNTS: {{^ *}}[[#@LINE+1]]| 90.0k|
      sums[j] += a[i * n + j];
}

int main(void) {
  volatile int n = 300, missing = 0;
#ifdef OVERRUN
  missing = 1;
#endif
  float *sums = calloc(n, sizeof(float));
  columns(n, sums, calloc(n * n - missing, sizeof(float)));
  return sums[0] != 0;
}
