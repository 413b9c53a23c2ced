// An element-wise sum.
//
// sizes: n m
// writes: f64[n][m]
// reads: f64[n][m] f64[n][m]
// small: 5 7
// cache: 100 121
// large: 1500 1501

void kernel(int n, int m, double c[n][m], const double a[n][m],
            const double b[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      c[i][j] = a[i][j] + b[i][j];
}
