// Nests that look like ones that can be reordered, and are not.
// RUN: %clang -O3 -march=native -fno-polly %s -o %t.off -lm && %t.off > %t.expected
// RUN: %clang -O3 -march=native %s -o %t -lm && %t | diff %t.expected -
// RUN: %clang -O3 -march=native -mllvm -polly-nest-always %s -o %t -lm && %t | diff %t.expected -
// RUN: FileCheck %s < %t.expected

#include "Inputs/arrays.h"
#include <errno.h>
#include <math.h>

// A row starts from the end of the one above it.
KERNEL void running_sum(long n, double *restrict a) {
  for (long i = 1; i < n; i++) {
    double sum = a[i * n - 1];
    for (long j = 0; j < n; j++)
      a[i * n + j] = sum = sum + 1;
  }
}

KERNEL void reads_errno(long n, double *restrict a, int *restrict failed) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) {
      errno = 0;
      a[i * n + j] = sqrt(a[i * n + j]);
      failed[i * n + j] = errno != 0;
    }
}

struct Row {
  double *cells;
  long length;
};

// The table ends at its sentinel, long before `n`.
KERNEL long until_empty(long n, struct Row *rows, double *restrict out) {
  for (long i = 0; i < n; i++) {
    if (rows[i].length <= 0)
      return i;
    double sum = 0;
    for (long j = 0; j < rows[i].length; j++)
      sum += rows[i].cells[j];
    out[i] = sum;
  }
  return n;
}

// The rows are alike only in the range of the first loop.
KERNEL void two_ranges(long n, long h, struct Row *rows, double *restrict out) {
  for (long i = 0; i < n; i++) {
    if (i < h)
      for (long j = 0; j < rows[i].length; j++)
        out[i] += rows[i].cells[j];
    out[i] *= 2;
    if (i >= h - 3)
      for (long j = 0; j < rows[i].length; j++)
        out[i] -= 0.5 * rows[i].cells[j];
  }
}

KERNEL void clamped_parity(long n, double *restrict out, double *in) {
  for (long x = 0; x < n; x++)
    for (long k = 0; k < n; k++)
      out[x] += in[(x & 1) + k < n - 1 ? (x & 1) + k : n - 1];
}

// Being `const` does not make a function safe for every argument.
__attribute__((const)) double look_up(double x) __asm__("from_table");
KERNEL double from_table(double x) {
  static const double table[] = {1, 2, 3, 4};
  return table[(long)x];
}

KERNEL void guarded_call(long n, double *restrict a) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++)
      if (a[i * n + j] < 4)
        a[i * n + j] = look_up(a[i * n + j]);
}

#define PRODUCT_ROW(depth)                                                     \
  for (long j = 0; j < n; j++)                                                 \
    for (long k = 0; k < (depth); k++)                                         \
  c[i * n + j] += a[k * n + j] * a[i * n + k]

KERNEL long until_overflow(long n, long start, double *restrict c, double *a) {
  for (long i = 0, sum; i < n; i++) {
    if (__builtin_saddl_overflow(start, i, &sum))
      return i;
    PRODUCT_ROW(n);
  }
  return n;
}

// Two loads of one address are two values.
KERNEL long count_changes(long n, int *restrict sums, int *restrict a) {
  long changes = 0;
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < n; j++)
      sums[j] ^= i;
    int before = sums[0];
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        sums[j] += a[k * n + j];
    if (sums[0] != before)
      a[n * n - 1] += ++changes;
  }
  return changes;
}

// The index is garbage until the nest has written it.
KERNEL void late_index(long n, int *to, int *from, int *depths, double *c,
                       double *a) {
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < n; j++)
      to[j] = (i + j) & 63;
    int depth = depths[from[3]];
    PRODUCT_ROW(depth);
  }
}

// Only half of the rows are ever used, and the table has no more.
KERNEL void half_the_rows(long n, double *c, double **rows) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k <= i; k++)
      if (k < n - i)
        for (long j = 0; j < n; j++)
          c[i * n + j] += rows[k][j];
}

int main(void) {
  volatile long size = 200;
  long n = size, all = n * n;
  double *a = guarded(all * sizeof(double)), *out = ARRAY(double, n);
  int *failed = ARRAY(int, all);

  // CHECK: sum 39800
  running_sum(n, a);
  printf("sum %g\n", a[all - 1]);

  // CHECK: failed 0 1 0
  a[777] = -1;
  reads_errno(n, a, failed);
  printf("failed %d %d %d\n", failed[776], failed[777], failed[778]);

  // CHECK: rows 2
  a = ARRAY(double, all);
  struct Row *rows = guarded(3 * sizeof(struct Row));
  rows[0] = rows[1] = (struct Row){a, n};
  printf("rows %ld\n", until_empty(n, rows, out));

  rows = guarded(n * sizeof(struct Row));
  for (long i = 0; i < n; i++)
    rows[i] = (struct Row){a + i * n, i < 100 ? n : n / 2};
  two_ranges(n, n / 2, rows, out);
  clamped_parity(n, out, a);
  DIGEST(out, n);

  // CHECK: overflow 6, changes 200
  double *c = ARRAY(double, all), **half = guarded(n / 2 * sizeof(double *));
  int *order = ARRAY(int, n), *numbers = ARRAY(int, all);
  printf("overflow %ld, ", until_overflow(n, INT64_MAX - 5, c, a));
  printf("changes %ld\n", count_changes(n, order, numbers));
  order[3] = INT32_MAX;
  late_index(n, order, order, numbers, c, a);
  for (long i = 0; i < n / 2; i++)
    half[i] = a + i * n;
  half_the_rows(n, c, half);
  DIGEST(c, all);

  a[777] = 1e13;
  guarded_call(n, a);
  DIGEST(a, all);
}
