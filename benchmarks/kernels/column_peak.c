// The largest sample in every column.
//
// sizes: n m
// writes: u16[m]
// reads: u16[n][m]
// small: 12 17
// cache: 400 333
// large: 8000 5001

#include <stdint.h>

void kernel(int n, int m, uint16_t *peak, const uint16_t *samples) {
  for (int j = 0; j < m; j++) {
    peak[j] = 0;
    for (int i = 0; i < n; i++)
      if (samples[i * m + j] > peak[j])
        peak[j] = samples[i * m + j];
  }
}
