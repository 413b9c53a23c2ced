// A seven-point average that alternates between two volumes.
//
// sizes: steps n
// writes: f32[2][n][n][n]
// small: 2 7
// cache: 8 33
// large: 40 221

void kernel(int steps, int n, float u[2][n][n][n]) {
  for (int t = 0; t < steps; t++) {
    int from = t % 2, to = 1 - from;
    for (int z = 1; z < n - 1; z++)
      for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
          u[to][z][y][x] =
              0.25f * u[from][z][y][x] +
              0.125f * (u[from][z - 1][y][x] + u[from][z + 1][y][x] +
                        u[from][z][y - 1][x] + u[from][z][y + 1][x] +
                        u[from][z][y][x - 1] + u[from][z][y][x + 1]);
  }
}
