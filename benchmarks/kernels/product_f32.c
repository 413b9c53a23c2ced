// The textbook product, accumulated in a scalar.
//
// sizes: n m p
// writes: f32[n][m]
// reads: f32[n][p] f32[p][m]
// small: 12 7 15
// cache: 128 128 128
// large: 750 767 700

void kernel(int n, int m, int p, float *c, const float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int k = 0; k < p; k++)
        sum += a[i * p + k] * b[k * m + j];
      c[i * m + j] = sum;
    }
}
