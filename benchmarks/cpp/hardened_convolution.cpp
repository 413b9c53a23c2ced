// An assert in the loop, and libstdc++'s own checks.
//
// twin: convolution
// flags: -D_GLIBCXX_ASSERTIONS

#include <cassert>
#include <cstddef>
#include <vector>

void kernel(size_t h, size_t w, size_t r, std::vector<float> &out,
            const std::vector<float> &in, const std::vector<float> &mask) {
  const size_t stride = w + r - 1;
  for (size_t y = 0; y < h; y++)
    for (size_t x = 0; x < w; x++) {
      float sum = 0;
      for (size_t dy = 0; dy < r; dy++)
        for (size_t dx = 0; dx < r; dx++) {
          assert(x + dx < stride);
          sum += in[(y + dy) * stride + x + dx] * mask[dy * r + dx];
        }
      out[y * w + x] = sum;
    }
}
