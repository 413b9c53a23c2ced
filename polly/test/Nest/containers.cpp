// C++ forms run as fast as plain arrays.
// RUN: %same_bits
// RUN: FileCheck %s < %t.remarks
// RUN: FileCheck %s --check-prefix=VALUE < %t.expected

#include "Inputs/arrays.h"
#include <complex>
#include <vector>

using Rows = std::vector<std::vector<double>>;

struct Grid {
  int width;
  std::vector<int> cells;
  int &operator()(int i, int j) { return cells[i * width + j]; }
};

// A store to a cell might change `width`, so it is loaded again and again.
KERNEL void members(Grid &c, Grid &a, Grid &b) {
  // CHECK: .cpp:[[#@LINE+1]]:3: remark: blocked
  for (int i = 0; i < c.width; i++)
    for (int j = 0; j < b.width; j++)
      for (int k = 0; k < a.width; k++)
        c(i, j) += a(i, k) * b(k, j);
}

KERNEL void checked(Rows &c, const Rows &a, const Rows &b) {
  // CHECK: .cpp:[[#@LINE+1]]:3: remark: blocked {{.*}} no check in it would fail
  for (size_t i = 0; i < c.size(); i++)
    for (size_t j = 0; j < c[i].size(); j++)
      for (size_t k = 0; k < b.size(); k++)
        c.at(i).at(j) += a.at(i).at(k) * b.at(k).at(j);
}

using Complex = std::complex<float>;

KERNEL void complex(int n, Complex *c, Complex *a, Complex *b) {
  // CHECK: .cpp:[[#@LINE+1]]:3: remark:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main() {
  volatile int size = 131;
  int n = size, all = n * n;
  Grid grids[3];
  Rows rows[3];
  for (int which = 0; which < 3; which++) {
    int *cells = ARRAY(int, all);
    double *values = ARRAY(double, all);
    grids[which] = {n, {cells, cells + all}};
    for (int i = 0; i < n; i++)
      rows[which].emplace_back(values + i * n, values + (i + 1) * n);
  }
  members(grids[0], grids[1], grids[2]);
  DIGEST(grids[0].cells.data(), all);
  checked(rows[0], rows[1], rows[2]);
  for (auto &row : rows[0])
    DIGEST(row.data(), n);

  // The plain formula gives NaNs for this product, and the library infinities.
  // VALUE: -inf inf
  auto *a = (Complex *)ARRAY(float, 2 * all);
  auto *b = (Complex *)ARRAY(float, 2 * all);
  auto *c = (Complex *)ARRAY(float, 2 * all);
  a[all - 1] = {INFINITY, INFINITY};
  b[all - 1] = {0, 1};
  complex(n, c, a, b);
  DIGEST(c, all - n);
  printf("%g %g\n", c[all - 1].real(), c[all - 1].imag());
}
