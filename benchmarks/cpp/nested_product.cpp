// Vectors of vectors, with the bounds read from them.
//
// twin: product_f32

#include <cstddef>
#include <vector>

using Rows = std::vector<std::vector<float>>;

void kernel(Rows &c, const Rows &a, const Rows &b) {
  for (size_t i = 0; i < c.size(); i++)
    for (size_t j = 0; j < c[i].size(); j++) {
      float sum = 0;
      for (size_t k = 0; k < b.size(); k++)
        sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}
