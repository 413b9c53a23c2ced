// A product of small matrices whose size is known only at run time.
//
// sizes: n
// writes: f64[n][n]
// reads: f64[n][n] f64[n][n]
// 3x3: 3
// 4x4: 4
// 6x6: 6
// 8x8: 8
// 16x16: 16

void kernel(int n, double c[n][n], const double a[n][n], const double b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i][j] += a[i][k] * b[k][j];
}
