// Explicit diffusion on a plate, copied back after every step.
//
// sizes: steps n
// writes: f64[n][n] f64[n][n]
// small: 3 12
// cache: 10 141
// large: 40 2001

void kernel(int steps, int n, double *u, double *next) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        next[i * n + j] = 0.6 * u[i * n + j] +
                          0.1 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                                 u[i * n + j - 1] + u[i * n + j + 1]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i * n + j] = next[i * n + j];
  }
}
