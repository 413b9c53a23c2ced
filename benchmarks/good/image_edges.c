// One pass of a 3x3 edge filter.
//
// sizes: h w
// writes: i16[h][w]
// reads: u8[h][w]
// small: 8 18
// cache: 200 257
// large: 2160 3840

#include <stdint.h>

void kernel(int h, int w, int16_t out[h][w], const uint8_t in[h][w]) {
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++)
      out[y][x] = (int16_t)(in[y - 1][x + 1] - in[y - 1][x - 1] +
                            2 * (in[y][x + 1] - in[y][x - 1]) +
                            in[y + 1][x + 1] - in[y + 1][x - 1]);
}
