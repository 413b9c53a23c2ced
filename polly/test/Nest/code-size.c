// At -O2 a nest is changed only if its gain is worth the code.
// RUN: %clang -O2 -c %s -o %t.o %remarks 2>&1 | FileCheck %s --check-prefixes=CHECK,O2
// RUN: %clang -O3 -c %s -o %t.o %remarks 2>&1 | FileCheck %s --check-prefixes=CHECK,O3

// RUN: %clang -O2 -S -emit-llvm -Xclang -disable-llvm-passes %s -o %t.ll
// RUN: opt -O2 -print-pipeline-passes -disable-output %t.ll | FileCheck %s --check-prefix=PIPELINE
// PIPELINE: polly-nest<frugal>

#define PRODUCT(left, right)                                                   \
  for (long i = 0; i < n; i++)                                                 \
    for (long j = 0; j < n; j++)                                               \
      for (long k = 0; k < n; k++)                                             \
  c[i * n + j] += a[left] * b[right]

void product(long n, double *c, double *a, double *b) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked
  PRODUCT(i * n + k, k * n + j);
}

// Each call gains as much, for six times the code.
// O2-COUNT-6: remark: loop nest left alone: the predicted gain is not worth the added code at -O2
// O3-COUNT-6: remark: blocked
void variants(int which, long n, double *c, double *a, double *b) {
  if (which == 0)
    PRODUCT(i * n + k, k * n + j);
  else if (which == 1)
    PRODUCT(i * n + k, j * n + k);
  else if (which == 2)
    PRODUCT(k * n + i, k * n + j);
  else if (which == 3)
    PRODUCT(k * n + i, j * n + k);
  else if (which == 4)
    PRODUCT(i * n + k + 1, k * n + j);
  else
    PRODUCT(i * n + k + 1, j * n + k);
}
