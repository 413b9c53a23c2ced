// Stores under a condition on the data.
// RUN: %same_bits
// RUN: FileCheck %s < %t.remarks
// RUN: FileCheck %s --check-prefix=VALUE < %t.expected

// AVX2's store under a mask is slow, so it is avoided where it can be.
// RUN: %clang --target=x86_64-linux-gnu -O3 -march=x86-64-v3 -DNO_MAIN -S %s -o - \
// RUN:   | FileCheck %s --check-prefix=AVX2

// The second store's test must not read `square` back from `kept`, which holds
// it only if the test has passed.
// AVX2-LABEL: keep_large.polly:
// AVX2: vtestpd
// AVX2: vmaskmovpd
__attribute__((noinline)) void keep_large(long n, double *restrict kept,
                                          double *restrict counts, double *a) {
  // CHECK: .c:[[#@LINE+1]]:3: remark:
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) {
      double square = a[i * n + j] * a[i * n + j];
      if (square > 2500) {
        kept[i * n + j] = square;
        counts[j] += 1;
      }
    }
}

// AVX2-LABEL: best_step.polly:
// AVX2-NOT: vmaskmov
// AVX2: .Lfunc_end
__attribute__((noinline)) void best_step(long n, float *restrict to,
                                         float *from, float *move) {
  // CHECK: .c:[[#@LINE+1]]:3: remark:
  for (long j = 0; j < n; j++) {
    float best = 0;
    for (long i = 0; i < n; i++)
      if (from[i] + move[i * n + j] > best)
        best = from[i] + move[i * n + j];
    to[j] = best;
  }
}

#ifndef NO_MAIN
#include "Inputs/arrays.h"

int main(void) {
  volatile long size = 203;
  long n = size, all = n * n;
  double *kept = ARRAY(double, all), *a = ARRAY(double, all);
  double *counts = guarded(n * sizeof(double));
  for (long i = 0; i < all; i++) {
    kept[i] = 1e6;
    a[i] = i / n < 70 ? 60 : 1;
  }
  // VALUE: 70 large
  keep_large(n, kept, counts, a);
  printf("%g large\n", counts[0]);
  DIGEST(kept, all);

  float *to = ARRAY(float, n);
  best_step(n, to, ARRAY(float, n), ARRAY(float, all));
  DIGEST(to, n);
}
#endif
