// A product whose sizes are constants.
//
// sizes: n
// writes: f64[n][n]
// reads: f64[n][n] f64[n][n]
// large: 640

enum { N = 640 };

void kernel(int n, double c[N][N], const double a[N][N], const double b[N][N]) {
  (void)n;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        c[i][j] += a[i][k] * b[k][j];
}
