// Standard containers whose elements lie in the driver's guarded memory. They
// are never freed, which keeps destructors out of every entry point.

#ifndef CONURE_FUZZING_CONTAINERS_H
#define CONURE_FUZZING_CONTAINERS_H

#include "prelude.h"
#include <array>
#include <span>
#include <vector>

/// Hands out one address, and leaves the values there as they are.
template <typename T> struct Placed {
  using value_type = T;
  T *allocate(size_t) { return static_cast<T *>(address); }
  void deallocate(T *, size_t) {}
  void construct(T *) {}
  bool operator==(const Placed &) const = default;
  void *address;
};

template <typename T> using Vector = std::vector<T, Placed<T>>;
template <typename T> using Nested = std::vector<Vector<T>>;

template <typename T> struct Matrix {
  T &operator()(size_t i, size_t j) { return cells[i * columns + j]; }
  const T &operator()(size_t i, size_t j) const {
    return cells[i * columns + j];
  }
  Vector<T> cells;
  size_t columns;
};

template <typename T> [[clang::optnone]] Vector<T> &vector(const Array &array) {
  return *new Vector<T>(array.length, {array.data});
}

template <typename T>
[[clang::optnone]] Matrix<T> &matrix(const Array &array, size_t columns) {
  return *new Matrix<T>{std::move(vector<T>(array)), columns};
}

template <typename T> [[clang::optnone]] Nested<T> &nested(const Array &array) {
  auto &rows = *new Nested<T>;
  for (size_t i = 0; i < array.rowCount; i++)
    rows.emplace_back(array.rowLengths[i], Placed<T>{array.rows[i]});
  return rows;
}

#endif
