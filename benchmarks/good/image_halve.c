// Each 2x2 block of pixels averaged.
//
// sizes: h w
// writes: u8[h][w]
// reads: u8[2*h][2*w]
// small: 4 16
// cache: 120 161
// large: 1080 1920

#include <stdint.h>

void kernel(int h, int w, uint8_t out[h][w], const uint8_t in[2 * h][2 * w]) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[y][x] =
          (uint8_t)((in[2 * y][2 * x] + in[2 * y][2 * x + 1] +
                     in[2 * y + 1][2 * x] + in[2 * y + 1][2 * x + 1] + 2) >>
                    2);
}
