// Column sums, already in row order.
//
// sizes: n m
// writes: f32[m]
// reads: f32[n][m]
// small: 7 16
// cache: 200 301
// large: 3000 3001

void kernel(int n, int m, float *sums, const float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      sums[j] += a[i * m + j];
}
