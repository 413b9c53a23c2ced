// Nested std::array of constant size.
//
// twin: product_fixed

#include <array>
#include <cstddef>

using Square = std::array<std::array<double, 640>, 640>;

void kernel(Square &c, const Square &a, const Square &b) {
  for (size_t i = 0; i < c.size(); i++)
    for (size_t j = 0; j < c.size(); j++)
      for (size_t k = 0; k < c.size(); k++)
        c[i][j] += a[i][k] * b[k][j];
}
