// Two fields of one interlaced image: the ranges overlap, the rows do not.
//
// sizes: h w
// writes: f32[2*h][w]
// small: 4 16
// cache: 100 301
// large: 1080 1920

__attribute__((noinline)) void interpolate(int h, int w, int stride, float *out,
                                           const float *in) {
  for (int y = 0; y < h - 1; y++)
    for (int x = 0; x < w; x++)
      out[y * stride + x] =
          0.5f * (in[y * stride + x] + in[(y + 1) * stride + x]);
}

void kernel(int h, int w, float *image) {
  interpolate(h, w, 2 * w, image + w, image);
}
