// A saturating add along image rows.
//
// sizes: h w
// writes: u8[h][w]
// reads: u8[h][w]
// small: 4 17
// cache: 240 320
// large: 2160 3841

#include <stdint.h>

void kernel(int h, int w, uint8_t *out, const uint8_t *in) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int value = in[y * w + x] + 40;
      out[y * w + x] = (uint8_t)(value > 255 ? 255 : value);
    }
}
