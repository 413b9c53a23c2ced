// The plain product of floats, to set against OpenBLAS.
//
// sizes: n
// writes: f32[n][n]
// reads: f32[n][n] f32[n][n]
// 200: 200
// 256: 256
// 500: 500
// 512: 512
// 1000: 1000
// 1024: 1024
// 2000: 2000
// 2048: 2048
// 4000: 4000

void kernel(int n, float *c, const float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}
