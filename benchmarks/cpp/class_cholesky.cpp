// A matrix class passed by reference, and sqrt with errno.
//
// twin: cholesky

#include "../harness/matrix.h"
#include <cmath>
#include <cstddef>

void kernel(Matrix<double> &l, const Matrix<double> &a) {
  for (size_t i = 0; i < a.rows(); i++)
    for (size_t j = 0; j <= i; j++) {
      double sum = a(i, j);
      for (size_t k = 0; k < j; k++)
        sum -= l(i, k) * l(j, k);
      l(i, j) = i == j ? std::sqrt(sum) : sum / l(j, j);
    }
}
