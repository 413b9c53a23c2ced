// Covariances of all pairs of columns about given means.
//
// sizes: n m
// writes: f64[m][m]
// reads: f64[n][m] f64[m]
// small: 15 6
// cache: 161 80
// large: 1200 651

void kernel(int n, int m, double *out, const double *table,
            const double *mean) {
  for (int a = 0; a < m; a++)
    for (int b = 0; b <= a; b++) {
      double sum = 0;
      for (int i = 0; i < n; i++)
        sum += (table[i * m + a] - mean[a]) * (table[i * m + b] - mean[b]);
      out[a * m + b] = sum / (n - 1);
      out[b * m + a] = sum / (n - 1);
    }
}
