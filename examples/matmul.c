//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A plain matrix product. It prints the seconds taken and a hash of the
// result's bits, so that builds with and without -fno-polly can be compared.
//
//   clang -O3 -march=native matmul.c && ./a.out [SIZE]
//
//===----------------------------------------------------------------------===//

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void multiply(int n, double c[n][n], double a[n][n], double b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1000;
  size_t count = (size_t)n * n;
  double *a = n > 0 ? calloc(count, 3 * sizeof *a) : NULL;
  if (!a) {
    fprintf(stderr, "cannot make matrices of size %d\n", n);
    return 1;
  }
  double *b = a + count, *c = b + count;
  for (size_t i = 0; i < 3 * count; i++)
    a[i] = 1.0 / (1 + i % 97);

  double start = seconds();
  multiply(n, (void *)c, (void *)a, (void *)b);
  double elapsed = seconds() - start;

  uint64_t hash = 0;
  for (size_t i = 0; i < count; i++) {
    uint64_t bits;
    memcpy(&bits, &c[i], sizeof bits);
    hash = hash * 1099511628211u + bits;
  }
  printf("%f %016" PRIx64 "\n", elapsed, hash);
  free(a);
  return 0;
}
