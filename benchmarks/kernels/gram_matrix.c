// The lower half of A A'.
//
// sizes: n p
// writes: f64[n][n]
// reads: f64[n][p]
// small: 12 9
// cache: 120 101
// large: 1001 800

void kernel(int n, int p, double *gram, const double *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double sum = 0;
      for (int k = 0; k < p; k++)
        sum += a[i * p + k] * a[j * p + k];
      gram[i * n + j] = sum;
    }
}
