// Two images mixed by a mask.
//
// sizes: h w
// writes: u8[h][w]
// reads: u8[h][w] u8[h][w] u8[h][w]
// small: 8 8
// cache: 200 301
// large: 2160 3840

#include <stdint.h>

void kernel(int h, int w, uint8_t *out, const uint8_t *a, const uint8_t *b,
            const uint8_t *mask) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int at = y * w + x;
      out[at] = (uint8_t)((a[at] * mask[at] + b[at] * (255 - mask[at])) >> 8);
    }
}
