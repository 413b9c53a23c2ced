// Exports a C++ kernel to the timer. Each parameter is built from its type:
// an integer takes the next size, anything else the next array. Containers
// are filled before the clock starts and copied back after it stops.

#ifndef CONURE_BENCHMARKS_ADAPTER_H
#define CONURE_BENCHMARKS_ADAPTER_H

#include "call.h"
#include "matrix.h"
#include <cstring>
#include <span>
#include <tuple>
#include <type_traits>
#include <vector>

namespace adapter {

/// One array of the timer's, seen as rows of T.
template <typename T> struct View {
  explicit View(Call &call)
      : data(static_cast<T *>(call.arrays->data)), rows(call.arrays->rows),
        size(call.arrays->bytes / sizeof(T)), columns(size / rows) {
    call.arrays++;
  }
  T *row(size_t i) const { return data + i * columns; }
  T *data;
  size_t rows, size, columns;
};

/// A flat container: vector or valarray.
template <typename C> struct Holder {
  using T = typename C::value_type;
  explicit Holder(Call &call) : view(call), value(view.size) {
    std::memcpy(&value[0], view.data, view.size * sizeof(T));
  }
  void store() { std::memcpy(view.data, &value[0], view.size * sizeof(T)); }
  View<T> view;
  C value;
};

template <typename T>
  requires std::is_integral_v<T>
struct Holder<T> {
  explicit Holder(Call &call) : value(*call.sizes++) {}
  T value;
};

/// A std::array, which lies in the timer's own memory.
template <typename T>
  requires std::is_aggregate_v<T>
struct Holder<T> {
  explicit Holder(Call &call) : value(*View<T>(call).data) {}
  T &value;
};

template <typename T> struct Holder<T *> {
  explicit Holder(Call &call) : value(View<T>(call).data) {}
  T *value;
};

template <typename T> struct Holder<std::span<T>> {
  explicit Holder(Call &call) : view(call), value(view.data, view.size) {}
  View<T> view;
  std::span<T> value;
};

template <typename T> struct Holder<T **> {
  explicit Holder(Call &call) {
    const View<T> view(call);
    for (size_t i = 0; i < view.rows; i++)
      rows.push_back(view.row(i));
    value = rows.data();
  }
  std::vector<T *> rows;
  T **value;
};

template <typename T> struct Holder<std::vector<std::vector<T>>> {
  explicit Holder(Call &call) : view(call) {
    for (size_t i = 0; i < view.rows; i++)
      value.emplace_back(view.row(i), view.row(i + 1));
  }
  void store() {
    for (size_t i = 0; i < view.rows; i++)
      std::memcpy(view.row(i), value[i].data(), view.columns * sizeof(T));
  }
  View<T> view;
  std::vector<std::vector<T>> value;
};

template <typename T> struct Holder<Matrix<T>> {
  explicit Holder(Call &call) : view(call), value(view.rows, view.columns) {
    std::memcpy(&value(0, 0), view.data, view.size * sizeof(T));
  }
  void store() { std::memcpy(view.data, &value(0, 0), view.size * sizeof(T)); }
  View<T> view;
  Matrix<T> value;
};

template <typename H> void store(H &holder) {
  if constexpr (requires { holder.store(); })
    holder.store();
}

template <typename... Parameters>
void measure(void (*kernel)(Parameters...), Call call) {
  // Nothing about the arguments gets past a volatile pointer.
  auto *volatile opaque = kernel;
  // Braces take the arguments from left to right.
  std::tuple holders{Holder<std::remove_cvref_t<Parameters>>(call)...};
  std::apply(
      [&](auto &...holder) {
        call.tick();
        for (size_t i = 0; i < call.repeats; i++)
          opaque(holder.value...);
        call.tick();
        (store(holder), ...);
      },
      holders);
}

} // namespace adapter

#endif
