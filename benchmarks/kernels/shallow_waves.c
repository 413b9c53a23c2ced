// Linear water waves on a staggered grid.
//
// sizes: steps h w
// writes: f64[h][w] f64[h][w] f64[h][w]
// small: 2 9 12
// cache: 10 100 121
// large: 50 1400 1601

void kernel(int steps, int h, int w, double height[h][w], double east[h][w],
            double south[h][w]) {
  for (int t = 0; t < steps; t++) {
    for (int y = 0; y < h - 1; y++)
      for (int x = 0; x < w - 1; x++) {
        east[y][x] -= 0.3 * (height[y][x + 1] - height[y][x]);
        south[y][x] -= 0.3 * (height[y + 1][x] - height[y][x]);
      }
    for (int y = 1; y < h; y++)
      for (int x = 1; x < w; x++)
        height[y][x] -=
            0.3 * (east[y][x] - east[y][x - 1] + south[y][x] - south[y - 1][x]);
  }
}
