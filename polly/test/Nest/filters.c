// Outer loops as the lanes of vectors, whatever happens at the edges.
// RUN: %same_bits
// RUN: FileCheck %s < %t.remarks
// RUN: FileCheck %s --check-prefix=VALUE < %t.expected

#include "Inputs/arrays.h"
#include <errno.h>
#include <math.h>

KERNEL void inside(int n, int k, float *out, float *in, float *w) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: {{moved|vectorised}} the loop at line [[#@LINE+2]]
  for (int y = 0; y <= n - k; y++)
    for (int x = 0; x <= n - k; x++) {
      float sum = 0;
      for (int v = 0; v < k; v++)
        for (int u = 0; u < k; u++)
          sum += in[(y + v) * n + x + u] * w[v * k + u];
      out[y * n + x] = sum;
    }
}

KERNEL void skipping(int n, int r, float *out, float *in, float *w) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: split the ends off the loop at line [[#@LINE+1]]
  for (int x = 0; x < n; x++) {
    float sum = 0;
    for (int u = -r; u <= r; u++)
      if (x + u >= 0 && x + u < n)
        sum += in[x + u] * w[u + r];
    out[x] = sum;
  }
}

static int clamp(int x, int n) { return x < 0 ? 0 : x >= n ? n - 1 : x; }

KERNEL void clamping(int n, int r, float *out, float *in, float *w) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: split the ends off the loop at line [[#@LINE+2]]
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float sum = 0;
      for (int u = -r; u <= r; u++)
        sum += in[y * n + clamp(x + u, n)] * w[u + r];
      out[y * n + x] = sum;
    }
}

KERNEL void all_pairs(int n, double *force, double *x, double bias) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: {{moved|vectorised}}
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      if (i != j)
        sum += sqrt((x[i] - x[j]) * (x[i] - x[j]) - (i == j) + bias);
    force[i] = sum;
  }
}

int main(void) {
  volatile int size = 203;
  int n = size, all = n * n;
  errno = 0;
  float *in = ARRAY(float, all), *out = ARRAY(float, all);
  inside(n, n / 40, out, in, ARRAY(float, 25));
  DIGEST(out, all);
  for (int r = 0; r < 200; r += 37) {
    skipping(all, r, out, in, ARRAY(float, 2 * r + 1));
    DIGEST(out, all);
    clamping(n, r, out, in, ARRAY(float, 2 * r + 1));
    DIGEST(out, all);
  }

  // VALUE: errno at first: 0
  printf("errno at first: %d\n", errno);

  // Only the pairs that the program takes may set errno. Every gap is at least
  // one, but an element's gap to itself is zero.
  // VALUE: errno: 0
  // VALUE: errno: domain
  double *x = ARRAY(double, n), *force = ARRAY(double, n);
  for (int i = 0; i < n; i++)
    x[i] = 1.1 * i;
  for (double bias = -1; bias > -3; bias--) {
    errno = 0;
    all_pairs(n, force, x, bias);
    printf("errno: %s\n", errno == EDOM ? "domain" : errno ? "other" : "0");
    if (bias == -1)
      DIGEST(force, n);
  }
}
