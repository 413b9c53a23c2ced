// Flat vectors indexed by size_t.
//
// twin: product_f64

#include <cstddef>
#include <vector>

void kernel(size_t n, size_t m, size_t p, std::vector<double> &c,
            const std::vector<double> &a, const std::vector<double> &b) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < m; j++)
      for (size_t k = 0; k < p; k++)
        c[i * m + j] += a[i * p + k] * b[k * m + j];
}
