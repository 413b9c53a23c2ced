// Diffusion with a varying coefficient, on data that std::vector holds.
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

static void diffuse(std::vector<double> &to, const std::vector<double> &from,
                    const std::vector<double> &coefficients) {
  double *out = to.data();
  const double *in = from.data(), *k = coefficients.data();
  size_t n = to.size();
#pragma omp target teams distribute parallel for map(out[0 : n])               \
    map(to : in[0 : n], k[0 : n])
  for (size_t i = 0; i < n; ++i)
    out[i] = in[i] + k[i] * (in[i == 0 ? i : i - 1] - 2 * in[i] +
                             in[i == n - 1 ? i : i + 1]);
}

int main(int argc, char **argv) {
  size_t n = argc > 1 ? std::atoi(argv[1]) : 250000;
  std::vector<double> field(n), scratch(n), coefficients(n);
  for (size_t i = 0; i < n; ++i) {
    field[i] = static_cast<double>(i % 97);
    coefficients[i] = 0.1 + 0.01 * static_cast<double>(i % 9);
  }

#ifdef HAND
  double *f = field.data(), *s = scratch.data(), *k = coefficients.data();
#pragma omp target data map(tofrom : f[0 : n]) map(alloc : s[0 : n])           \
    map(to : k[0 : n])
#endif
  for (int step = 0; step < 100; ++step) {
    diffuse(scratch, field, coefficients);
    field.swap(scratch);
  }
  std::printf("total %a\n", std::accumulate(field.begin(), field.end(), 0.0));
}
