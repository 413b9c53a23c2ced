// A range-for and a standard algorithm: pointer walks.
//
// twin: fir_f64

#include <numeric>
#include <vector>

void kernel(std::vector<double> &out, const std::vector<double> &in,
            const std::vector<double> &weight) {
  auto window = in.begin();
  for (double &sample : out)
    sample = std::inner_product(weight.begin(), weight.end(), window++, 0.0);
}
