// A vector times a matrix, one column at a time.
//
// sizes: n m
// writes: f64[m]
// reads: f64[n][m] f64[n]
// small: 9 14
// cache: 201 190
// large: 4001 3500

void kernel(int n, int m, double *y, const double *a, const double *x) {
  for (int j = 0; j < m; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++)
      sum += x[i] * a[i * m + j];
    y[j] = sum;
  }
}
