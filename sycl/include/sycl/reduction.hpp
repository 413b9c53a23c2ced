//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reductions.
///
/// A reducing kernel leaves one partial result for each slice of its range, or
/// for each work-group, and a second kernel combines those in order. No atomic
/// operation is involved, so a run always gives the same result.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_REDUCTION_HPP
#define SYCL_REDUCTION_HPP

#include <sycl/handler.hpp>

namespace sycl {

template <class T, class Op, int Dims = 0, bool HasIdentity = true>
class reducer {
public:
  using value_type = T;
  using binary_operation = Op;
  static constexpr int dimensions = Dims;

  reducer(const T &identity, Op op)
      : value_(identity), identity_(identity), op_(op) {}

  reducer &combine(const T &value) {
    if constexpr (!HasIdentity) {
      value_ = empty_ ? value : op_(value_, value);
      empty_ = false;
    } else if constexpr (detail::is_op<std::plus, Op> && detail::is_real<T>) {
      // The order of a reduction is unspecified, which lets it be vectorised.
#pragma clang fp reassociate(on)
      value_ = value_ + value;
    } else {
      value_ = op_(value_, value);
    }
    return *this;
  }
  T identity() const {
    static_assert(HasIdentity, "this reduction has no identity");
    return identity_;
  }

#define SYCL_COMBINE(op, Family)                                               \
  reducer &operator op(const T &value) {                                       \
    static_assert(detail::is_op<Family, Op>,                                   \
                  "the operator is not that of the reduction");                \
    return combine(value);                                                     \
  }
  SYCL_COMBINE(+=, std::plus)
  SYCL_COMBINE(*=, std::multiplies)
  SYCL_COMBINE(&=, std::bit_and)
  SYCL_COMBINE(|=, std::bit_or)
  SYCL_COMBINE(^=, std::bit_xor)
#undef SYCL_COMBINE
  reducer &operator++() { return *this += T(1); }
  void operator++(int) { ++*this; }

  /// What a reducer has gathered so far.
  struct partial {
    T value;
    bool empty;
  };
  partial get_partial() const { return {value_, !HasIdentity && empty_}; }
  void merge(const partial &other) {
    if (!other.empty)
      combine(other.value);
  }

private:
  T value_, identity_;
  Op op_;
  bool empty_ = true;
};

namespace detail {

template <class T, class Op, bool HasIdentity> struct reduction_variable {
  using reducer_type = reducer<T, Op, 0, HasIdentity>;
  using partial = typename reducer_type::partial;

  T *result;
  T identity;
  Op op;
  bool overwrite;
  partial *partials;

  reducer_type make_reducer() const { return {identity, op}; }

  template <int Dims>
  void store_for_group(const group<Dims> &members, partial mine) const {
    const partial total = fold<sizeof(partial)>(
        members, mine, [this](const partial &a, const partial &b) {
          reducer_type both = make_reducer();
          both.merge(a);
          both.merge(b);
          return both.get_partial();
        });
    if (members.leader())
      partials[members.get_group_linear_id()] = total;
  }

  void finish(size_t count) const {
    reducer_type total = make_reducer();
    if (!overwrite)
      total.combine(*result);
    for (size_t i = 0; i < count; ++i)
      total.merge(partials[i]);
    *result = total.get_partial().value;
  }
};

template <class Name> class reduction_finish;

template <class Name> struct reducing_launch {
  template <int Dims, class Kernel, class... Variables>
  static void run(handler &h, const range<Dims> &extent, const Kernel &kernel,
                  Variables... variables) {
    // Enough slices to share out a short range, few enough to combine quickly.
    const size_t size = extent.size();
    const size_t slices = std::min(
        size, std::max<size_t>(64, std::min<size_t>(size / 4096, 4096)));
    (allocate(h, variables, slices), ...);
    h.launch<Name>(range<1>(slices), [=](size_t slice) {
      const auto start_of = [&](size_t n) {
        return size / slices * n + (n < size % slices ? n : size % slices);
      };
      const auto reduce = [&](auto... reducers) {
        const size_t end = start_of(slice + 1);
        for (size_t at = start_of(slice); at < end;) {
          id<Dims> index = delinearize(at, extent);
          const size_t first = index[Dims - 1];
          const size_t left = extent[Dims - 1] - first;
          const size_t run = end - at < left ? end - at : left;
          for (size_t x = first; x < first + run; ++x) {
            index[Dims - 1] = x;
            kernel(item<Dims>(index, extent), reducers...);
          }
          at += run;
        }
        ((variables.partials[slice] = reducers.get_partial()), ...);
      };
      reduce(variables.make_reducer()...);
    });
    finish(h, slices, variables...);
  }

  template <int Dims, class Kernel, class... Variables>
  static void run(handler &h, const nd_range<Dims> &extent,
                  const Kernel &kernel, Variables... variables) {
    const size_t groups = extent.get_group_range().size();
    (allocate(h, variables, groups), ...);
    h.launch<Name>(
        extent,
        [=](const nd_item<Dims> &where) {
          const auto reduce = [&](auto... reducers) {
            kernel(where, reducers...);
            // The kernel may still be reading local memory of its own, but not
            // the scratch space: the group algorithms end with a barrier.
            (variables.store_for_group(where.get_group(),
                                       reducers.get_partial()),
             ...);
          };
          reduce(variables.make_reducer()...);
        },
        (scratch_slot_size + ... + sizeof(typename Variables::partial)));
    finish(h, groups, variables...);
  }

private:
  template <class Variable>
  static void allocate(handler &h, Variable &variable, size_t count) {
    using partial = typename Variable::partial;
    variable.partials = static_cast<partial *>(
        h.allocate_temporary(count * sizeof(partial), alignof(partial)));
  }

  template <class... Variables>
  static void finish(handler &h, size_t count, const Variables &...variables) {
    h.launch<auto_name>([=] { (variables.finish(count), ...); });
  }
};

template <class Op>
using if_not_properties = when<!std::is_convertible_v<Op, property_list>>;

} // namespace detail

template <class T, class Op, detail::if_not_properties<Op> = 0>
auto reduction(T *variable, const detail::same<T> &identity, Op op,
               const property_list &properties = {}) {
  return detail::reduction_variable<T, Op, true>{
      variable, identity, op,
      properties.has_property<property::reduction::initialize_to_identity>(),
      nullptr};
}

template <class T, class Op>
auto reduction(T *variable, Op op, const property_list &properties = {}) {
  if constexpr (has_known_identity_v<Op, T>) {
    return reduction(variable, known_identity_v<Op, T>, op, properties);
  } else {
    if (properties.has_property<property::reduction::initialize_to_identity>())
      detail::fail(errc::invalid,
                   "the reduction has no identity to start from");
    return detail::reduction_variable<T, Op, false>{variable, T(), op, false,
                                                    nullptr};
  }
}

namespace detail {
template <class Buffer>
auto *reduced_element(Buffer &variable, handler &group) {
  if (variable.size() != 1)
    fail(errc::invalid, "the buffer of a reduction must have one element");
  return accessor(variable, group).first();
}
} // namespace detail

template <class T, int Dims, class Allocator, class Op>
auto reduction(buffer<T, Dims, Allocator> variable, handler &group, Op op,
               const property_list &properties = {}) {
  return reduction(detail::reduced_element(variable, group), op, properties);
}

template <class T, int Dims, class Allocator, class Op,
          detail::if_not_properties<Op> = 0>
auto reduction(buffer<T, Dims, Allocator> variable, handler &group,
               const detail::same<T> &identity, Op op,
               const property_list &properties = {}) {
  return reduction(detail::reduced_element(variable, group), identity, op,
                   properties);
}

} // namespace sycl

#endif // SYCL_REDUCTION_HPP
