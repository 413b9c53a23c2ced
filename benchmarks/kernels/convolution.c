// An image filtered by a square mask of any size.
//
// sizes: h w r
// writes: f32[h][w]
// reads: f32[h+r-1][w+r-1] f32[r][r]
// small: 9 12 3
// cache: 120 161 5
// large: 1500 2001 9

void kernel(int h, int w, int r, float *out, const float *in,
            const float *mask) {
  int stride = w + r - 1;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float sum = 0;
      for (int dy = 0; dy < r; dy++)
        for (int dx = 0; dx < r; dx++)
          sum += in[(y + dy) * stride + x + dx] * mask[dy * r + dx];
      out[y * w + x] = sum;
    }
}
