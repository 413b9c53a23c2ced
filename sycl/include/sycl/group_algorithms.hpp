//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Broadcasts, votes, reductions and scans over a group.
///
/// They are built from barriers and local memory, so every device combines the
/// values in the same order.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_GROUP_ALGORITHMS_HPP
#define SYCL_GROUP_ALGORITHMS_HPP

#include <sycl/functional.hpp>
#include <sycl/group.hpp>

namespace sycl {
namespace detail {

/// The bytes of group::scratch() that each work-item has at least.
inline constexpr size_t scratch_slot_size = 16;

template <class Group> using if_group = when<is_group_v<Group>>;

/// Lets the group's leader run \p edit on the array of all the work-items'
/// values, then returns its element \p index.
template <size_t SlotSize = scratch_slot_size, class Group, class T, class Edit>
T share(const Group &members, T value, size_t index, Edit edit) {
  if constexpr (std::is_same_v<Group, sub_group>) {
    edit(&value, 1);
    return value;
  } else {
    static_assert(sizeof(T) <= SlotSize,
                  "group algorithms take values of at most 16 bytes");
    T *values = members.template scratch<T>();
    values[members.get_local_linear_id()] = value;
    work_group_barrier();
    if (members.leader())
      edit(values, members.get_local_linear_range());
    work_group_barrier();
    T result = values[index];
    work_group_barrier();
    return result;
  }
}

template <size_t SlotSize = scratch_slot_size, class Group, class T, class Op>
T fold(const Group &members, T value, Op op) {
  return share<SlotSize>(members, value, 0, [op](T *values, size_t count) {
    T total = values[0];
    for (size_t i = 1; i < count; ++i)
      total = op(total, values[i]);
    values[0] = total;
  });
}

} // namespace detail

template <class Group, class T, detail::if_group<Group> = 0>
T group_broadcast(Group members, T value,
                  typename Group::linear_id_type source = 0) {
  return detail::share(members, value, source, [](T *, size_t) {});
}
template <class Group, class T, detail::if_group<Group> = 0>
T group_broadcast(Group members, T value, typename Group::id_type source) {
  return group_broadcast(
      members, value,
      static_cast<typename Group::linear_id_type>(
          detail::linearize(source, members.get_local_range())));
}

template <class Group, class T, class Op, detail::if_group<Group> = 0>
T reduce_over_group(Group members, T value, Op op) {
  return detail::fold(members, value, op);
}
template <class Group, class V, class T, class Op, detail::if_group<Group> = 0>
T reduce_over_group(Group members, V value, T init, Op op) {
  return op(init, detail::fold(members, static_cast<T>(value), op));
}

template <class Group, class T, class Op, detail::if_group<Group> = 0>
T inclusive_scan_over_group(Group members, T value, Op op) {
  return detail::share(members, value, members.get_local_linear_id(),
                       [op](T *values, size_t count) {
                         for (size_t i = 1; i < count; ++i)
                           values[i] = op(values[i - 1], values[i]);
                       });
}
template <class Group, class V, class Op, class T, detail::if_group<Group> = 0>
T inclusive_scan_over_group(Group members, V value, Op op, T init) {
  return op(init,
            inclusive_scan_over_group(members, static_cast<T>(value), op));
}

template <class Group, class V, class T, class Op, detail::if_group<Group> = 0>
T exclusive_scan_over_group(Group members, V value, T init, Op op) {
  return detail::share(members, static_cast<T>(value),
                       members.get_local_linear_id(),
                       [op, init](T *values, size_t count) {
                         T total = init;
                         for (size_t i = 0; i < count; ++i) {
                           const T next = values[i];
                           values[i] = total;
                           total = op(total, next);
                         }
                       });
}
template <class Group, class T, class Op, detail::if_group<Group> = 0>
T exclusive_scan_over_group(Group members, T value, Op op) {
  return exclusive_scan_over_group(members, value, known_identity_v<Op, T>, op);
}

template <class Group, detail::if_group<Group> = 0>
bool any_of_group(Group members, bool vote) {
  return detail::fold(members, int{vote}, bit_or<int>()) != 0;
}
template <class Group, detail::if_group<Group> = 0>
bool none_of_group(Group members, bool vote) {
  return !any_of_group(members, vote);
}
template <class Group, detail::if_group<Group> = 0>
bool all_of_group(Group members, bool vote) {
  return none_of_group(members, !vote);
}
template <class Group, class T, class Predicate>
bool any_of_group(Group members, T value, Predicate predicate) {
  return any_of_group(members, predicate(value));
}
template <class Group, class T, class Predicate>
bool none_of_group(Group members, T value, Predicate predicate) {
  return none_of_group(members, predicate(value));
}
template <class Group, class T, class Predicate>
bool all_of_group(Group members, T value, Predicate predicate) {
  return all_of_group(members, predicate(value));
}

} // namespace sycl

#endif // SYCL_GROUP_ALGORITHMS_HPP
