// A rectangle copied out of a wider image.
//
// sizes: h w stride
// writes: u32[h][w]
// reads: u32[h][stride]
// small: 4 4 64
// cache: 100 129 640
// large: 2000 2001 4096

#include <stdint.h>

void kernel(int h, int w, int stride, uint32_t *out, const uint32_t *in) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[y * w + x] = in[y * stride + x];
}
