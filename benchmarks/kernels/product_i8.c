// A quantised product: bytes in, 32-bit sums out.
//
// sizes: n m p
// writes: i32[n][m]
// reads: i8[n][p] i8[p][m]
// small: 9 14 16
// cache: 150 160 131
// large: 800 833 768

#include <stdint.h>

void kernel(int n, int m, int p, int32_t *c, const int8_t *a, const int8_t *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int32_t sum = 0;
      for (int k = 0; k < p; k++)
        sum += a[i * p + k] * b[k * m + j];
      c[i * m + j] = sum;
    }
}
