// Nests whose tiles need each other's results.
// RUN: %same_bits
// RUN: FileCheck %s < %t.remarks

#include "Inputs/arrays.h"
#include <math.h>

KERNEL void lu_by_rows(int n, double a[n][n]) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked
  for (int i = 1; i < n; i++) {
    for (int j = 0; j < i; j++) {
      double sum = a[i][j];
      for (int k = 0; k < j; k++)
        sum -= a[i][k] * a[k][j];
      a[i][j] = sum / a[j][j];
    }
    for (int j = i; j < n; j++)
      for (int k = 0; k < i; k++)
        a[i][j] -= a[i][k] * a[k][j];
  }
}

// The factor's own element is overwritten while the factor is in use.
KERNEL void eliminate(int n, double *a) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      double factor = a[i * n + k] / a[k * n + k];
      for (int j = k; j < n; j++)
        a[i * n + j] -= factor * a[k * n + j];
    }
}

KERNEL void cholesky(int n, double *l) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double sum = l[i * n + j];
      for (int k = 0; k < j; k++)
        sum -= l[i * n + k] * l[j * n + k];
      l[i * n + j] = i == j ? sqrt(sum) : sum / l[j * n + j];
    }
}

KERNEL void substitute(int n, double *x, double *l) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: interleaved 8 iterations
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++)
      x[i] -= l[i * n + j] * x[j];
    x[i] /= l[i * n + i];
  }
}

KERNEL void shortest_paths(int n, float *d) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: vectorised the loop at line [[#@LINE+3]] on either side
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        float via = d[i * n + k] + d[k * n + j];
        d[i * n + j] = via < d[i * n + j] ? via : d[i * n + j];
      }
}

static double *dominant(int n) {
  double *a = ARRAY(double, n *n);
  for (int i = 0; i < n; i++)
    a[i * n + i] += 100 * n;
  return a;
}

int main(void) {
  volatile int size = 259;
  int n = size, all = n * n;
  double *a = dominant(n), *b = dominant(n), *c = dominant(n);
  double *x = ARRAY(double, n);
  float *d = ARRAY(float, all);
  lu_by_rows(n, (double (*)[n])a);
  eliminate(n, b);
  cholesky(n, c);
  substitute(n, x, c);
  // A negative cycle makes the pivot's own update matter.
  d[5 * n + 5] = -0.01f;
  shortest_paths(n, d);
  DIGEST(a, all);
  DIGEST(b, all);
  DIGEST(c, all);
  DIGEST(x, n);
  DIGEST(d, all);
}
