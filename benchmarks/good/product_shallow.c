// A vectorised product with almost no reduction.
//
// sizes: n m p
// writes: f32[n][m]
// reads: f32[n][p] f32[p][m]
// small: 4 32 1
// cache: 200 257 2
// large: 2000 2001 1

void kernel(int n, int m, int p, float c[n][m], const float a[n][p],
            const float b[p][m]) {
  for (int k = 0; k < p; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        c[i][j] += a[i][k] * b[k][j];
}
