// Doolittle's LU factorisation into two matrices.
//
// sizes: n
// writes: f32[n][n] f32[n][n]
// reads: f32[n][n]:dominant
// small: 11
// cache: 144
// large: 1001

void kernel(int n, float l[n][n], float u[n][n], const float a[n][n]) {
  for (int i = 0; i < n; i++) {
    for (int j = i; j < n; j++) {
      float sum = a[i][j];
      for (int k = 0; k < i; k++)
        sum -= l[i][k] * u[k][j];
      u[i][j] = sum;
    }
    for (int j = i; j < n; j++) {
      float sum = a[j][i];
      for (int k = 0; k < i; k++)
        sum -= l[j][k] * u[k][i];
      l[j][i] = sum / u[i][i];
    }
  }
}
