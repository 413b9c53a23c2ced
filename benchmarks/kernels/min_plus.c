// One squaring step of shortest paths: a product over (min, +).
//
// sizes: n
// writes: i32[n][n]:9999
// reads: i32[n][n]:9999 i32[n][n]:9999
// small: 11
// cache: 129
// large: 750

void kernel(int n, int *c, const int *a, const int *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int best = c[i * n + j];
      for (int k = 0; k < n; k++) {
        int length = a[i * n + k] + b[k * n + j];
        if (length < best)
          best = length;
      }
      c[i * n + j] = best;
    }
}
