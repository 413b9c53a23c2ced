// An in-place stencil through a matrix class.
//
// twin: relaxation

#include "../harness/matrix.h"
#include <cstddef>

void kernel(int steps, Matrix<double> &u, const Matrix<double> &source) {
  for (int t = 0; t < steps; t++)
    for (size_t i = 1; i + 1 < u.rows(); i++)
      for (size_t j = 1; j + 1 < u.columns(); j++)
        u(i, j) = 0.25 * (u(i - 1, j) + u(i, j - 1) + u(i, j + 1) +
                          u(i + 1, j) - source(i, j));
}
