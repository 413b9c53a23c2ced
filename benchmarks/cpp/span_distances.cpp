// Spans cut into rows.
//
// twin: distances

#include <cstddef>
#include <span>

void kernel(size_t n, size_t m, size_t d, std::span<float> out,
            std::span<const float> points, std::span<const float> centres) {
  for (size_t i = 0; i < n; i++) {
    auto point = points.subspan(i * d, d);
    for (size_t j = 0; j < m; j++) {
      auto centre = centres.subspan(j * d, d);
      float sum = 0;
      for (size_t k = 0; k < point.size(); k++) {
        const float gap = point[k] - centre[k];
        sum += gap * gap;
      }
      out[i * m + j] = sum;
    }
  }
}
