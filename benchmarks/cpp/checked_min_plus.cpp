// Every access goes through at(), which may throw.
//
// twin: min_plus

#include <algorithm>
#include <cstddef>
#include <vector>

void kernel(size_t n, std::vector<int> &c, const std::vector<int> &a,
            const std::vector<int> &b) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      for (size_t k = 0; k < n; k++)
        c.at(i * n + j) =
            std::min(c.at(i * n + j), a.at(i * n + k) + b.at(k * n + j));
}
