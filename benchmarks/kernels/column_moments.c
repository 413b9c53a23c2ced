// The mean and standard deviation of every column.
//
// sizes: n m
// writes: f64[m] f64[m]
// reads: f64[n][m]
// small: 15 6
// cache: 301 120
// large: 7001 2000

#include <math.h>

void kernel(int n, int m, double *mean, double *deviation,
            const double *table) {
  for (int j = 0; j < m; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++)
      sum += table[i * m + j];
    mean[j] = sum / n;
    double squares = 0;
    for (int i = 0; i < n; i++) {
      double gap = table[i * m + j] - mean[j];
      squares += gap * gap;
    }
    deviation[j] = sqrt(squares / n);
  }
}
