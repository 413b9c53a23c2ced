// Interleaved colour to grey.
//
// sizes: h w
// writes: u8[h][w]
// reads: u8[h][w][3]
// small: 5 19
// cache: 240 320
// large: 1080 1921

#include <stdint.h>

void kernel(int h, int w, uint8_t out[h][w], const uint8_t in[h][w][3]) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[y][x] =
          (uint8_t)((77 * in[y][x][0] + 150 * in[y][x][1] + 29 * in[y][x][2]) >>
                    8);
}
