// A rank-one update.
//
// sizes: n m
// writes: f64[n][m]
// reads: f64[n] f64[m]
// small: 6 8
// cache: 150 161
// large: 2000 2001

void kernel(int n, int m, double *a, const double *x, const double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] += x[i] * y[j];
}
