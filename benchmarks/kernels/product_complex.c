// A product of complex matrices.
//
// sizes: n
// writes: f64[n][n][2]
// reads: f64[n][n][2] f64[n][n][2]
// small: 7
// cache: 65
// large: 480

void kernel(int n, double _Complex *c, const double _Complex *a,
            const double _Complex *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}
