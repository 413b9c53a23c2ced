// std::complex, whose product calls the runtime library on a NaN.
//
// twin: product_complex

#include <complex>
#include <vector>

using Numbers = std::vector<std::complex<double>>;

void kernel(int n, Numbers &c, const Numbers &a, const Numbers &b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}
