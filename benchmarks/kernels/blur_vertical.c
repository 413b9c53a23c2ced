// The vertical half of a separable blur of bytes.
//
// sizes: h w r
// writes: u8[h][w]
// reads: u8[h+r-1][w] u8[r]:16
// small: 10 13 3
// cache: 200 321 7
// large: 3000 4001 17

#include <stdint.h>

void kernel(int h, int w, int r, uint8_t *out, const uint8_t *in,
            const uint8_t *weight) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int sum = 0;
      for (int k = 0; k < r; k++)
        sum += in[(y + k) * w + x] * weight[k];
      out[y * w + x] = (uint8_t)(sum >> 8);
    }
}
