// Standard containers whose elements lie in the driver's guarded memory. No
// constructor can put them there, so these functions write the words that
// libstdc++ would. The containers are never destroyed.

#ifndef CONURE_FUZZING_CONTAINERS_H
#define CONURE_FUZZING_CONTAINERS_H

#include "prelude.h"
#include <array>
#include <span>
#include <valarray>
#include <vector>

template <typename T> struct Matrix {
  T &operator()(size_t i, size_t j) { return cells[i * columns + j]; }
  const T &operator()(size_t i, size_t j) const {
    return cells[i * columns + j];
  }
  std::vector<T> cells;
  size_t columns;
};

struct VectorWords {
  VectorWords(void *data, size_t bytes)
      : begin(static_cast<char *>(data)), end(begin + bytes), limit(end) {}
  char *begin, *end, *limit;
};
static_assert(sizeof(VectorWords) == sizeof(std::vector<int>));

[[clang::noinline]] inline void *vector(const Array &array, size_t width) {
  return new VectorWords(array.data, array.length * width);
}

[[clang::noinline]] inline void *matrix(const Array &array, size_t width,
                                        size_t columns) {
  struct Words {
    VectorWords cells;
    size_t columns;
  };
  return new Words{{array.data, array.length * width}, columns};
}

[[clang::noinline]] inline void *nested(const Array &array, size_t width) {
  auto *rows = static_cast<VectorWords *>(array.tableEnd) - array.rowCount;
  for (size_t i = 0; i < array.rowCount; i++)
    rows[i] = {array.rows[i], array.rowLengths[i] * width};
  return new VectorWords(rows, array.rowCount * sizeof(VectorWords));
}

[[clang::noinline]] inline void *valarray(const Array &array) {
  struct Words {
    size_t size;
    void *data;
  };
  static_assert(sizeof(Words) == sizeof(std::valarray<int>));
  return new Words{array.length, array.data};
}

#endif
