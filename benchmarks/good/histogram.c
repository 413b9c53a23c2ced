// Counts of pixel values.
//
// sizes: h w
// writes: u32[256]
// reads: u8[h][w]
// small: 6 11
// cache: 200 300
// large: 1080 1921

#include <stdint.h>

void kernel(int h, int w, uint32_t *count, const uint8_t *in) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      count[in[y * w + x]]++;
}
