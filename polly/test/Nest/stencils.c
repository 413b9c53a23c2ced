// Time tiles, wavefronts and sweeps.
// RUN: %same_bits
// RUN: %clang -O3 -march=x86-64-v3 -Rpass=polly -fno-caret-diagnostics -c %s -o %t.o 2>&1 | FileCheck %s

#include "Inputs/arrays.h"

KERNEL double *swapped(int steps, int n, double *a, double *b) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: ran 12 steps
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i * n + j] =
            0.3 * (a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j + 1]);
    double *old = a;
    a = b;
    b = old;
  }
  return a;
}

KERNEL void by_parity(int steps, int n, double u[2][n][n]) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: ran 12 steps
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[(t + 1) % 2][i][j] = 0.4 * (u[t % 2][i + 1][j] + u[t % 2][i][j - 1]);
}

KERNEL void in_place(int n, double **a) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: interleaved 8 iterations of the loop at line [[#@LINE+1]] as a wavefront
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      a[i][j] = (a[i - 1][j + 1] + a[i][j - 1] + a[i + 1][j] + a[i][j]) / 4.1;
}

KERNEL void down_columns(int n, double *a) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: {{moved|vectorised}} the loop at line [[#@LINE+1]]
  for (int j = 0; j < n; j++) {
    double last = 0, before = 0;
    for (int i = n - 1; i >= 0; i--) {
      double next = a[i * n + j] + 0.5 * last - 0.1 * before;
      before = last;
      a[i * n + j] = last = next;
    }
  }
}

KERNEL void transpose(int n, double *out, double *in) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: tiled
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[j * n + i] = in[i * n + j];
}

int main(void) {
  volatile int size = 523;
  int n = size, all = n * n;
  double *a = ARRAY(double, all), *b = ARRAY(double, all);
  double *pair = ARRAY(double, 2 * all), *rows[523];
  DIGEST(swapped(15, n, a, b), all);
  DIGEST(swapped(14, n, b, a), all);
  by_parity(13, n, (double (*)[n][n])pair);
  DIGEST(pair, 2 * all);
  for (int i = 0; i < n; i++)
    rows[i] = a + (n - 1 - i) * n;
  in_place(n, rows);
  down_columns(n, a);
  transpose(n, b, a);
  DIGEST(b, all);
}
