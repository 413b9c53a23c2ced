// Gauss-Seidel sweeps for Poisson's equation, in place.
//
// sizes: steps n
// writes: f64[n][n]
// reads: f64[n][n]
// small: 2 13
// cache: 5 150
// large: 25 1501

void kernel(int steps, int n, double *u, const double *source) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i * n + j] =
            0.25 * (u[(i - 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1] +
                    u[(i + 1) * n + j] - source[i * n + j]);
}
