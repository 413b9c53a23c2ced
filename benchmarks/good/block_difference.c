// The sum of absolute differences of two blocks.
//
// sizes: h w
// writes: u32[1]
// reads: u8[h][w] u8[h][w]
// small: 8 8
// cache: 64 64
// large: 1080 1921

#include <stdint.h>
#include <stdlib.h>

void kernel(int h, int w, uint32_t *out, const uint8_t *a, const uint8_t *b) {
  uint32_t sum = 0;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      sum += abs(a[y * w + x] - b[y * w + x]);
  *out = sum;
}
