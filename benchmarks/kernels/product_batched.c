// Many middling products.
//
// sizes: count n
// writes: f32[count][n][n]
// reads: f32[count][n][n] f32[count][n][n]
// small: 3 7
// cache: 10 40
// large: 400 100

void kernel(int count, int n, float c[count][n][n], const float a[count][n][n],
            const float b[count][n][n]) {
  for (int s = 0; s < count; s++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = 0; k < n; k++)
          sum += a[s][i][k] * b[s][k][j];
        c[s][i][j] = sum;
      }
}
