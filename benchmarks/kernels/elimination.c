// Gaussian elimination without pivoting, in place.
//
// sizes: n
// writes: f64[n][n]:dominant
// small: 12
// cache: 131
// large: 1500

void kernel(int n, double *a) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      double factor = a[i * n + k] / a[k * n + k];
      a[i * n + k] = factor;
      for (int j = k + 1; j < n; j++)
        a[i * n + j] -= factor * a[k * n + j];
    }
}
