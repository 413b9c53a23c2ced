// Products of any order, shape, type and operator become register tiles.
// RUN: %same_bits
// RUN: FileCheck %s < %t.remarks
// RUN: FileCheck %s --check-prefix=VALUE < %t.expected

#include "Inputs/arrays.h"

KERNEL void plain(int n, int m, int p, double *c, double *a, double *b) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked the loop at line [[#@LINE+1]] and the loop at line [[#@LINE+2]] into 6 x 4 register tiles over the loop at line [[#@LINE+3]] (tested at run time: the nest is large enough, its arrays do not overlap
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++)
        c[i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL void scaled(unsigned n, float *c, float *a, float *b, float keep) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked
  for (unsigned j = 0; j < n; j++)
    for (unsigned i = 0; i < n; i++) {
      float sum = 0;
      for (unsigned k = 0; k < n; k++)
        sum += a[k * n + i] * b[j * n + k];
      c[i * n + j] = keep * c[i * n + j] + sum;
    }
}

KERNEL void triangular(int n, double *c, double *l, double *b) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k <= i; k++)
        c[i * n + j] += l[i * n + k] * b[k * n + j];
}

KERNEL void symmetric(int n, double *c, double *a) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      c[i * n + j] = 0;
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * a[j * n + k];
      c[j * n + i] = c[i * n + j];
    }
}

KERNEL void narrow(int n, int16_t *c, int8_t *a, int8_t *b) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int32_t sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = (int16_t)(sum >> 7);
    }
}

KERNEL void min_plus(int n, float *c, float *a, float *b) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        if (a[i * n + k] + b[k * n + j] < c[i * n + j])
          c[i * n + j] = a[i * n + k] + b[k * n + j];
}

KERNEL void by_vector(int n, double *y, double *a, double *x) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: {{interleaved|vectorised}}
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[i * n + j] * x[j];
}

int main(void) {
  volatile int size = 251;
  int n = size, all = n * n;
  double *a = ARRAY(double, all), *b = ARRAY(double, all);
  double *c = ARRAY(double, all);
  float *x = ARRAY(float, all), *y = ARRAY(float, all), *z = ARRAY(float, all);
  int16_t *words = ARRAY(int16_t, all);
  plain(n, n, n, c, a, b);
  plain(n - 200, n - 3, n - 100, c, a, b);
  plain(0, n, n, 0, 0, 0);
  plain(n, -n, n, 0, 0, 0);
  triangular(n, c, a, b);
  by_vector(n, c, a, b);
  DIGEST(c, all);
  symmetric(n, c, a);
  DIGEST(c, all);
  min_plus(n, z, x, y);
  scaled(n, z, x, y, 0.3f);
  DIGEST(z, all);
  narrow(n, words, ARRAY(int8_t, all), ARRAY(int8_t, all));
  DIGEST(words, all);

  // Row i of a lower triangle of ones, times twos.
  // VALUE: 2 202 502
  for (int i = 0; i < all; i++)
    a[i] = 1, b[i] = 2, c[i] = 0;
  triangular(n, c, a, b);
  printf("%g %g %g\n", c[7], c[100 * n + 250], c[all - 1]);
}
