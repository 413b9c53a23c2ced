// A change of basis, Q' A Q, through a temporary.
//
// sizes: n m
// writes: f64[m][m] f64[n][m]
// reads: f64[n][n] f64[n][m]
// small: 10 7
// cache: 90 75
// large: 601 530

void kernel(int n, int m, double out[m][m], double aq[n][m],
            const double a[n][n], const double q[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      aq[i][j] = 0;
      for (int k = 0; k < n; k++)
        aq[i][j] += a[i][k] * q[k][j];
    }
  for (int i = 0; i < m; i++)
    for (int j = 0; j < m; j++) {
      out[i][j] = 0;
      for (int k = 0; k < n; k++)
        out[i][j] += q[k][i] * aq[k][j];
    }
}
