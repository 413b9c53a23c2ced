// Modified Gram-Schmidt on the columns of a matrix, in place.
//
// sizes: n m
// writes: f64[n][m]
// small: 14 9
// cache: 130 91
// large: 801 550

#include <math.h>

void kernel(int n, int m, double v[n][m]) {
  for (int c = 0; c < m; c++) {
    double squares = 0;
    for (int i = 0; i < n; i++)
      squares += v[i][c] * v[i][c];
    double length = sqrt(squares);
    for (int i = 0; i < n; i++)
      v[i][c] /= length;
    for (int later = c + 1; later < m; later++) {
      double dot = 0;
      for (int i = 0; i < n; i++)
        dot += v[i][c] * v[i][later];
      for (int i = 0; i < n; i++)
        v[i][later] -= dot * v[i][c];
    }
  }
}
