// Recursive smoothing, there and back along rows and then along columns.
//
// sizes: steps h w
// writes: f32[h][w]
// small: 1 11 14
// cache: 2 180 201
// large: 6 1800 2001

void kernel(int steps, int h, int w, float u[h][w]) {
  for (int t = 0; t < steps; t++) {
    for (int y = 0; y < h; y++) {
      for (int x = 1; x < w; x++)
        u[y][x] = 0.7f * u[y][x] + 0.3f * u[y][x - 1];
      for (int x = w - 2; x >= 0; x--)
        u[y][x] = 0.7f * u[y][x] + 0.3f * u[y][x + 1];
    }
    for (int x = 0; x < w; x++) {
      for (int y = 1; y < h; y++)
        u[y][x] = 0.7f * u[y][x] + 0.3f * u[y - 1][x];
      for (int y = h - 2; y >= 0; y--)
        u[y][x] = 0.7f * u[y][x] + 0.3f * u[y + 1][x];
    }
  }
}
