//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Work-groups, sub-groups, nd_item and barriers.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_GROUP_HPP
#define SYCL_GROUP_HPP

#include <sycl/detail/work_item.hpp>

namespace sycl {

/// A sub-group always has one work-item, on every device.
class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group(size_t index, size_t count) : index_(index), count_(count) {}

  id_type get_group_id() const { return index_; }
  id_type get_local_id() const { return 0; }
  range_type get_local_range() const { return 1; }
  range_type get_max_local_range() const { return 1; }
  range_type get_group_range() const { return count_; }
  linear_id_type get_group_linear_id() const { return index_; }
  linear_id_type get_local_linear_id() const { return 0; }
  linear_id_type get_group_linear_range() const { return count_; }
  linear_id_type get_local_linear_range() const { return 1; }
  bool leader() const { return true; }

private:
  linear_id_type index_, count_;
};

template <int Dims = 1> class group {
public:
  using id_type = id<Dims>;
  using range_type = range<Dims>;
  using linear_id_type = size_t;
  static constexpr int dimensions = Dims;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group(id_type index, range_type count, id_type local_index,
        range_type local_count, size_t scratch_offset)
      : index_(index), local_index_(local_index), count_(count),
        local_count_(local_count), scratch_offset_(scratch_offset) {}

  id_type get_group_id() const { return index_; }
  size_t get_group_id(int dimension) const { return index_[dimension]; }
  size_t operator[](int dimension) const { return index_[dimension]; }
  id_type get_local_id() const { return local_index_; }
  size_t get_local_id(int dimension) const { return local_index_[dimension]; }
  range_type get_group_range() const { return count_; }
  size_t get_group_range(int dimension) const { return count_[dimension]; }
  range_type get_local_range() const { return local_count_; }
  size_t get_local_range(int dimension) const {
    return local_count_[dimension];
  }
  range_type get_max_local_range() const { return local_count_; }
  size_t get_group_linear_id() const {
    return detail::linearize(index_, count_);
  }
  size_t get_local_linear_id() const {
    return detail::linearize(local_index_, local_count_);
  }
  size_t get_group_linear_range() const { return count_.size(); }
  size_t get_local_linear_range() const { return local_count_.size(); }
  bool leader() const { return get_local_linear_id() == 0; }

  /// Local memory for the group algorithms, with a slot for each work-item.
  template <class T> T *scratch() const {
    return reinterpret_cast<T *>(detail::local_memory() + scratch_offset_);
  }

private:
  id_type index_, local_index_;
  range_type count_, local_count_;
  size_t scratch_offset_;
};

template <class T> struct is_group : std::is_same<T, sub_group> {};
template <int Dims> struct is_group<group<Dims>> : std::true_type {};
template <class T> inline constexpr bool is_group_v = is_group<T>::value;

inline void atomic_fence(memory_order order, memory_scope scope) {
  if (order == memory_order::relaxed || scope == memory_scope::work_item)
    return;
#ifdef __SYCL_DEVICE_ONLY__
  __spirv_MemoryBarrier(detail::spirv::device_scope, detail::spirv::full_fence);
#else
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

template <class Group, detail::when<is_group_v<Group>> = 0>
__attribute__((always_inline)) inline void
group_barrier(const Group &, memory_scope scope = Group::fence_scope) {
  if (scope > memory_scope::work_group)
    atomic_fence(memory_order::seq_cst, scope);
  if constexpr (!std::is_same_v<Group, sub_group>)
    detail::work_group_barrier();
}

template <int Dims = 1> class nd_item {
public:
  static constexpr int dimensions = Dims;

  explicit nd_item(const group<Dims> &where) : group_(where) {}

  id<Dims> get_global_id() const {
    return group_.get_group_id() * id<Dims>(get_local_range()) + get_local_id();
  }
  size_t get_global_id(int dimension) const {
    return get_group(dimension) * get_local_range(dimension) +
           get_local_id(dimension);
  }
  size_t get_global_linear_id() const {
    return detail::linearize(get_global_id(), get_global_range());
  }
  id<Dims> get_local_id() const { return group_.get_local_id(); }
  size_t get_local_id(int dimension) const {
    return group_.get_local_id(dimension);
  }
  size_t get_local_linear_id() const { return group_.get_local_linear_id(); }
  group<Dims> get_group() const { return group_; }
  size_t get_group(int dimension) const { return group_[dimension]; }
  size_t get_group_linear_id() const { return group_.get_group_linear_id(); }
  sub_group get_sub_group() const {
    return {get_local_linear_id(), group_.get_local_linear_range()};
  }
  range<Dims> get_group_range() const { return group_.get_group_range(); }
  size_t get_group_range(int dimension) const {
    return group_.get_group_range(dimension);
  }
  range<Dims> get_global_range() const {
    return get_group_range() * get_local_range();
  }
  size_t get_global_range(int dimension) const {
    return get_group_range(dimension) * get_local_range(dimension);
  }
  range<Dims> get_local_range() const { return group_.get_local_range(); }
  size_t get_local_range(int dimension) const {
    return group_.get_local_range(dimension);
  }
  nd_range<Dims> get_nd_range() const {
    return {get_global_range(), get_local_range()};
  }
  id<Dims> get_offset() const { return {}; }

  __attribute__((always_inline)) void
  barrier(access::fence_space = access::fence_space::global_and_local) const {
    detail::work_group_barrier();
  }

private:
  group<Dims> group_;
};

} // namespace sycl

#endif // SYCL_GROUP_HPP
