// Rows behind pointers.
//
// twin: forward_solve

void kernel(int n, int m, double **x, const double **l, const double **b) {
  for (int r = 0; r < m; r++)
    for (int i = 0; i < n; i++) {
      double sum = b[i][r];
      for (int k = 0; k < i; k++)
        sum -= l[i][k] * x[k][r];
      x[i][r] = sum / l[i][i];
    }
}
