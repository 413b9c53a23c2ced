// The residual and the gradient of a least-squares fit.
//
// sizes: n m
// writes: f64[m] f64[n]
// reads: f64[n][m] f64[m] f64[n]
// small: 14 7
// cache: 220 161
// large: 5000 2801

void kernel(int n, int m, double *gradient, double *residual,
            const double a[n][m], const double *x, const double *b) {
  for (int i = 0; i < n; i++) {
    residual[i] = -b[i];
    for (int j = 0; j < m; j++)
      residual[i] += a[i][j] * x[j];
  }
  for (int j = 0; j < m; j++) {
    gradient[j] = 0;
    for (int i = 0; i < n; i++)
      gradient[j] += a[i][j] * residual[i];
  }
}
