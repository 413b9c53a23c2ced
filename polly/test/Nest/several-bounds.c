// The tiles of a sum end with its loop, however far off its other bounds are.
// RUN: %same_bits
// RUN: FileCheck %s < %t.remarks

#include "Inputs/arrays.h"
#include <sys/resource.h>

// `k + 5` must not wrap, which is a second bound on k.
__attribute__((noinline)) void windows(unsigned m, unsigned p,
                                       double *restrict a, float *b, short *c) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked
  for (unsigned i = 0; i < m; i++)
    for (unsigned j = 0; j < p; j++) {
      float sum = a[i * p + j];
      for (unsigned k = 0; k < m; k++)
        for (unsigned l = k; l < k + 5; l++)
          sum += b[(i * m + k) * (m + 4) + l] * c[(k * (m + 4) + l) * p + j];
      a[i * p + j] = sum;
    }
}

int main(void) {
  // The work takes milliseconds, and crossing the gaps would pass this limit.
  setrlimit(RLIMIT_CPU, &(struct rlimit){10, 10});
  volatile long size = 70;
  long n = size, cells = n * n, all = cells * (n + 4);
  double *a = ARRAY(double, cells);
  float *b = ARRAY(float, all);
  short *c = ARRAY(short, all);
  for (int i = 0; i < 20; i++)
    windows(n, n, a, b, c);
  DIGEST(a, cells);
}
