// A product whose result overlaps an operand, so the run-time check fails.
//
// sizes: n
// writes: u32[n+1][n]
// reads: u32[n][n]
// small: 8
// cache: 100
// large: 401

#include <stdint.h>

__attribute__((noinline)) void multiply(int n, uint32_t *c, const uint32_t *a,
                                        const uint32_t *b) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void kernel(int n, uint32_t *rows, const uint32_t *b) {
  multiply(n, rows, rows + n, b);
}
