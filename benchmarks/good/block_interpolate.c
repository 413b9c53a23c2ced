// A video codec's eight-tap filter along rows.
//
// sizes: h w
// writes: u8[h][w]
// reads: u8[h][w+7] i16[8]:32
// small: 8 8
// cache: 64 64
// large: 1080 1920

#include <stdint.h>

void kernel(int h, int w, uint8_t out[h][w], const uint8_t in[h][w + 7],
            const int16_t *taps) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int sum = 64;
      for (int k = 0; k < 8; k++)
        sum += in[y][x + k] * taps[k];
      out[y][x] = (uint8_t)(sum >> 7 > 255 ? 255 : sum >> 7);
    }
}
