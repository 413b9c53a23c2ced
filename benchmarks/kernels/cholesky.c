// Cholesky factorisation, row by row.
//
// sizes: n
// writes: f64[n][n]
// reads: f64[n][n]:dominant
// small: 13
// cache: 150
// large: 1301

#include <math.h>

void kernel(int n, double *l, const double *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double sum = a[i * n + j];
      for (int k = 0; k < j; k++)
        sum -= l[i * n + k] * l[j * n + k];
      if (i == j)
        l[i * n + j] = sqrt(sum);
      else
        l[i * n + j] = sum / l[j * n + j];
    }
}
