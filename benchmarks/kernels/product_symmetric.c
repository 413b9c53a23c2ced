// A product with a symmetric matrix of which the lower half is stored.
//
// sizes: n m
// writes: f64[n][m]
// reads: f64[n][n] f64[n][m]
// small: 10 11
// cache: 100 93
// large: 680 705

void kernel(int n, int m, double c[n][m], const double s[n][n],
            const double b[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k <= i; k++)
        sum += s[i][k] * b[k][j];
      for (int k = i + 1; k < n; k++)
        sum += s[k][i] * b[k][j];
      c[i][j] = sum;
    }
}
