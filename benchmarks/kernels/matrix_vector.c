// A matrix times a vector.
//
// sizes: n m
// writes: f32[n]
// reads: f32[n][m] f32[m]
// small: 13 10
// cache: 250 301
// large: 5000 6001

void kernel(int n, int m, float *y, const float *a, const float *x) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j] * x[j];
    y[i] = sum;
  }
}
