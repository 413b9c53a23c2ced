// Minima and maxima of integers over intervals, whose steps may change places.
// RUN: %same_bits
// RUN: %clang -O3 -march=x86-64-v3 %remarks -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=VALUE < %t.expected

#include "Inputs/arrays.h"

static int larger(int a, int b) { return a > b ? a : b; }

KERNEL void by_rows(int n, int *best, const int *gain) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked
  for (int i = n - 2; i >= 0; i--)
    for (int j = i + 1; j < n; j++) {
      best[i * n + j] = larger(best[i * n + j], best[i * n + j - 1] + gain[j]);
      for (int k = i + 1; k < j; k++)
        best[i * n + j] =
            larger(best[i * n + j], best[i * n + k] + best[(k + 1) * n + j]);
    }
}

KERNEL void by_lengths(int n, int cost[n][n], const int *side) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: blocked
  for (int length = 1; length < n; length++)
    for (int i = 0; i < n - length; i++) {
      int j = i + length, least = INT32_MAX;
      for (int k = i; k < j; k++) {
        int total = cost[i][k] + cost[k + 1][j] + side[i] * side[k + 1];
        least = total < least ? total : least;
      }
      cost[i][j] = least;
    }
}

// A sum of floats has to keep its order.
KERNEL void floats(int n, float t[n][n]) {
  // CHECK-NOT: .c:[[#@LINE+1]]:3: remark: blocked
  for (int i = n - 2; i >= 0; i--)
    for (int j = i + 1; j < n; j++)
      for (int k = i; k < j; k++)
        t[i][j] += 1e-6f * t[i][k] / t[k + 1][j];
}

int main(void) {
  volatile int size = 277;
  int n = size, all = n * n;
  int *best = ARRAY(int, all), *side = ARRAY(int, n);
  float *t = ARRAY(float, all);
  by_rows(n, best, side);
  DIGEST(best, all);
  by_lengths(n, (int (*)[n])best, side);
  DIGEST(best, all);
  floats(n, (float (*)[n])t);
  DIGEST(t, all);

  // Each of the 276 joins costs four.
  // VALUE: cost 1104
  for (int i = 0; i < n; i++)
    side[i] = 2, best[i * n + i] = 0;
  by_lengths(n, (int (*)[n])best, side);
  printf("cost %d\n", best[n - 1]);
}
