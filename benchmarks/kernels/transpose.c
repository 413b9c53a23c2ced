// A transposed copy.
//
// sizes: n m
// writes: f32[m][n]
// reads: f32[n][m]
// small: 11 14
// cache: 200 257
// large: 4096 4001

void kernel(int n, int m, float *out, const float *in) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      out[j * n + i] = in[i * m + j];
}
