// A vector of vectors updated in place.
//
// twin: elimination

#include <cstddef>
#include <vector>

void kernel(std::vector<std::vector<double>> &a) {
  const size_t n = a.size();
  for (size_t k = 0; k < n; k++)
    for (size_t i = k + 1; i < n; i++) {
      const double factor = a[i][k] / a[k][k];
      a[i][k] = factor;
      for (size_t j = k + 1; j < n; j++)
        a[i][j] -= factor * a[k][j];
    }
}
