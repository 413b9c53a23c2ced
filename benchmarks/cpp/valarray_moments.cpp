// Valarrays indexed by unsigned, which may wrap.
//
// twin: column_moments

#include <cmath>
#include <valarray>

void kernel(unsigned n, unsigned m, std::valarray<double> &mean,
            std::valarray<double> &deviation,
            const std::valarray<double> &table) {
  for (unsigned j = 0; j < m; j++) {
    double sum = 0;
    for (unsigned i = 0; i < n; i++)
      sum += table[i * m + j];
    mean[j] = sum / n;
    double squares = 0;
    for (unsigned i = 0; i < n; i++) {
      const double gap = table[i * m + j] - mean[j];
      squares += gap * gap;
    }
    deviation[j] = std::sqrt(squares / n);
  }
}
