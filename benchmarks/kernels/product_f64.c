// The textbook product, accumulated in memory.
//
// sizes: n m p
// writes: f64[n][m]
// reads: f64[n][p] f64[p][m]
// small: 11 13 9
// cache: 96 101 87
// large: 701 650 733

void kernel(int n, int m, int p, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++)
        c[i * m + j] += a[i * p + k] * b[k * m + j];
}
