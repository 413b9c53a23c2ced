// A nest that is too small for its tiles still loses its checks.
// RUN: %clangxx -O3 -fno-polly %s -o %t.off && %t.off > %t.expected
// RUN: %clangxx -O3 %s -o %t && %t | diff %t.expected -
// RUN: FileCheck %s < %t.expected

// The guard is reached at 7, which is less than any tile's depth, but not at 3.
// RUN: %clangxx -O3 -mllvm -polly-nest-trap-on-fallback %s -o %t
// RUN: not --crash %t 7
// RUN: %t 3

#include "Inputs/arrays.h"
#include <cstdlib>
#include <stdexcept>
#include <vector>

KERNEL void product(size_t n, std::vector<int> &c, const std::vector<int> &a) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      for (size_t k = 0; k < n; k++)
        c.at(i * n + j) += a.at(i * n + k) * a.at(k * n + j);
}

static void run(size_t n, size_t missing) {
  std::vector<int> c(n * n - missing), a(n * n, 2);
  try {
    product(n, c, a);
  } catch (const std::out_of_range &) {
    printf("threw, ");
  }
  printf("%zu: %d\n", n, c.back());
}

int main(int count, char **arguments) {
  if (count > 1) {
    run(atoi(arguments[1]), 1);
    return 0;
  }
  // CHECK: {{^}}7: 28
  // CHECK-NEXT: threw, 7: 28
  for (volatile size_t n = 2; n < 20; n = n + 1) {
    run(n, 0);
    run(n, 1);
  }
}
