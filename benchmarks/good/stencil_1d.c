// A three-point stencil with a time loop.
//
// sizes: steps n
// writes: f64[n] f64[n]
// small: 3 20
// cache: 50 2001
// large: 100 50000

void kernel(int steps, int n, double *u, double *v) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      v[i] = 0.25 * (u[i - 1] + u[i + 1]) + 0.5 * u[i];
    for (int i = 1; i < n - 1; i++)
      u[i] = 0.25 * (v[i - 1] + v[i + 1]) + 0.5 * v[i];
  }
}
