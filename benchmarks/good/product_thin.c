// A general product, called with one side very short.
//
// sizes: n m p
// writes: f32[n][m]
// reads: f32[n][p] f32[p][m]
// one-column: 1000 1 1001
// two-columns: 20001 2 50
// depth-one: 1000 1001 1
// depth-three: 500 700 3
// dot: 1 1 100000

void kernel(int n, int m, int p, float c[n][m], const float a[n][p],
            const float b[p][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int k = 0; k < p; k++)
        sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}
