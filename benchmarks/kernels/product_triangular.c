// An upper triangular matrix times a full one.
//
// sizes: n m
// writes: f32[n][m]
// reads: f32[n][n] f32[n][m]
// small: 13 8
// cache: 140 127
// large: 900 911

void kernel(int n, int m, float c[n][m], const float u[n][n],
            const float b[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = i; k < n; k++)
        c[i][j] += u[i][k] * b[k][j];
}
