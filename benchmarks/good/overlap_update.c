// A block update inside one matrix, as in a blocked factorisation.
//
// sizes: n p
// writes: f64[n][n]
// small: 12 4
// cache: 130 16
// large: 801 32

__attribute__((noinline)) void update(int n, int p, int stride, double *c,
                                      const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < p; k++)
      for (int j = 0; j < n; j++)
        c[i * stride + j] -= a[i * stride + k] * b[k * stride + j];
}

void kernel(int n, int p, double *a) {
  update(n - p, p, n, &a[p * n + p], &a[p * n], &a[p]);
}
