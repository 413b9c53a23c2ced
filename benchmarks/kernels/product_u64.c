// A product modulo 2^64, with the reduction outermost and columns first.
//
// sizes: n
// writes: u64[n][n]
// reads: u64[n][n] u64[n][n]
// small: 10
// cache: 83
// large: 555

#include <stdint.h>

void kernel(int n, uint64_t c[n][n], const uint64_t a[n][n],
            const uint64_t b[n][n]) {
  for (int k = 0; k < n; k++)
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        c[i][j] += a[i][k] * b[k][j];
}
