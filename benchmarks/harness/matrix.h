// The matrix class that C++ programs write for themselves.

#ifndef CONURE_BENCHMARKS_MATRIX_H
#define CONURE_BENCHMARKS_MATRIX_H

#include <cstddef>
#include <vector>

template <typename T> class Matrix {
public:
  Matrix(size_t rows, size_t columns)
      : height(rows), width(columns), cells(rows * columns) {}
  size_t rows() const { return height; }
  size_t columns() const { return width; }
  T &operator()(size_t i, size_t j) { return cells[i * width + j]; }
  const T &operator()(size_t i, size_t j) const { return cells[i * width + j]; }

private:
  size_t height, width;
  std::vector<T> cells;
};

#endif
