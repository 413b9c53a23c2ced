// Forward substitution for many right-hand sides.
//
// sizes: n m
// writes: f64[n][m]
// reads: f64[n][n]:dominant f64[n][m]
// small: 12 5
// cache: 120 99
// large: 900 801

void kernel(int n, int m, double *x, const double *l, const double *b) {
  for (int r = 0; r < m; r++)
    for (int i = 0; i < n; i++) {
      double sum = b[i * m + r];
      for (int k = 0; k < i; k++)
        sum -= l[i * n + k] * x[k * m + r];
      x[i * m + r] = sum / l[i * n + i];
    }
}
