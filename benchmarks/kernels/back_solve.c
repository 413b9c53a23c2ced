// Back substitution for one right-hand side, column by column.
//
// sizes: n
// writes: f32[n]
// reads: f32[n][n]:dominant
// small: 15
// cache: 301
// large: 5000

void kernel(int n, float *x, const float u[n][n]) {
  for (int j = n - 1; j >= 0; j--) {
    x[j] /= u[j][j];
    for (int i = 0; i < j; i++)
      x[i] -= u[i][j] * x[j];
  }
}
