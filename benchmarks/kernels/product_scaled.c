// A scaled update in the loop order that -O3 vectorises.
//
// sizes: n m p
// writes: f64[n][m]
// reads: f64[n][p] f64[p][m] f64[2]
// small: 9 16 10
// cache: 110 97 120
// large: 1100 1203 1150

void kernel(int n, int m, int p, double c[n][m], const double a[n][p],
            const double b[p][m], const double *scale) {
  double keep = scale[0], gain = scale[1];
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      c[i][j] *= keep;
    for (int k = 0; k < p; k++) {
      double factor = gain * a[i][k];
      for (int j = 0; j < m; j++)
        c[i][j] += factor * b[k][j];
    }
  }
}
