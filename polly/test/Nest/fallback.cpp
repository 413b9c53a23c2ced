// Whatever the guard cannot prove runs in the original loop.
// RUN: %clangxx -O3 -march=native -Rpass=polly -fno-caret-diagnostics %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %clangxx -O3 -march=native -fno-polly %s -o %t.off
// RUN: %t > %t.out && %t.off | diff %t.out - && FileCheck %s < %t.out

#include "Inputs/arrays.h"
#include <stdexcept>
#include <vector>

KERNEL void product(long n, long pitch, double *c, double *a, double *b) {
  // REMARK: .cpp:[[#@LINE+1]]:3: remark: blocked
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        c[i * pitch + j] += a[i * n + k] * b[k * n + j];
}

KERNEL void by_rows(int n, double **c, double *a) {
  // REMARK: .cpp:[[#@LINE+1]]:3: remark: blocked
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i * n + k] * a[k * n + j];
}

KERNEL void checked(size_t n, std::vector<double> &c, double *a) {
  // REMARK: .cpp:[[#@LINE+1]]:3: remark: blocked
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      for (size_t k = 0; k < n; k++)
        c.at(i * n + j) += a[i * n + k] * a[k * n + j];
}

// The assumption is about the low bits, not about `tagged`.
KERNEL void narrowed(int n, long tagged, int *t) {
  __builtin_assume((short)tagged < 300);
  // REMARK: .cpp:[[#@LINE+1]]:3: remark: moved
  for (int j = 0; j < n; j++)
    for (int i = 0; i < (short)tagged; i++)
      t[i * n + j] += 1;
}

KERNEL void wrapping(unsigned n, unsigned start, float *sum, float *ring) {
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = 0; j < n; j++)
      sum[i] += ring[(uint16_t)(start + i + j)];
}

// The step looks fixed, but the nest writes it.
KERNEL void changing_step(int n, int *out, int *steps) {
  for (int j = 0; j < n; j++) {
    int x = 0;
    for (int i = 0; i < n; i++) {
      out[i * n + j] = x;
      x += steps[0];
      steps[j] += 1;
    }
  }
}

KERNEL void lower(int n, float *c, float *a) {
  // REMARK: .cpp:[[#@LINE+1]]:3: remark: blocked
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        if (a[i * n + k] + a[k * n + j] < c[i * n + j])
          c[i * n + j] = a[i * n + k] + a[k * n + j];
}

int main() {
  volatile int size = 128;
  int n = size, all = n * n;
  double *a = ARRAY(double, 2 * all), *c = ARRAY(double, all), *rows[128];
  for (int i = 0; i < 2 * all; i++)
    a[i] /= 1e4;
  product(n, n, a + all - 1, a, a);
  product(n, n - 1, c, a, a);
  product(n, 0, c, a, a);
  product(n, -n, c + all - n, a, a);
  for (int i = 0; i < n; i++)
    rows[i] = c + (i == 100 ? 3 : i) * n;
  by_rows(n, rows, a);
  DIGEST(a, 2 * all);
  DIGEST(c, all);

  // CHECK: threw; last element 128
  std::vector<double> few(all - 5), ones(all, 1);
  try {
    checked(n, few, ones.data());
  } catch (const std::out_of_range &) {
    printf("threw; last element %g\n", few.back());
  }

  // CHECK: last row 1
  int *t = (int *)guarded(200 * n * sizeof(int));
  narrowed(n, (1L << 32) + 72 + n, t);
  printf("last row %d\n", t[200 * n - 1]);

  float *sum = ARRAY(float, n);
  wrapping(n, 65536 - n / 2, sum, ARRAY(float, 65536));
  DIGEST(sum, n);

  // CHECK: column 0: 8001, column 1: 16256
  int *steps = (int *)guarded(n * sizeof(int));
  changing_step(n, t, steps);
  printf("column 0: %d, column 1: %d\n", t[all - n], t[all - n + 1]);

  // Nothing is below zero, so the program writes nothing.
  // CHECK: untouched
  float *zeros = (float *)guarded(all * sizeof(float));
  mprotect(zeros, all * sizeof(float), PROT_READ);
  lower(n, zeros, ARRAY(float, all));
  puts("untouched");
}
