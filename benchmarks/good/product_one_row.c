// A general product, called with one row.
//
// sizes: n m p
// writes: f64[n][m]
// reads: f64[n][p] f64[p][m]
// small: 1 16 9
// cache: 1 200 201
// large: 1 2001 2000

void kernel(int n, int m, int p, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < p; k++)
      for (int j = 0; j < m; j++)
        c[i * m + j] += a[i * p + k] * b[k * m + j];
}
