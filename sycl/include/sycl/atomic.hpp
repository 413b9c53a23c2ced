//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// atomic_ref. Every operation is sequentially consistent across the device,
/// which satisfies any weaker order or narrower scope that it is asked for.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_ATOMIC_HPP
#define SYCL_ATOMIC_HPP

#include <sycl/detail/work_item.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#define SYCL_ATOMICS(Word)                                                     \
  Word __spirv_AtomicLoad(Word *, int, int);                                   \
  Word __spirv_AtomicExchange(Word *, int, int, Word);                         \
  Word __spirv_AtomicIAdd(Word *, int, int, Word);                             \
  Word __spirv_AtomicCompareExchange(Word *, int, int, int, Word, Word);
SYCL_ATOMICS(std::uint32_t)
SYCL_ATOMICS(std::uint64_t)
#undef SYCL_ATOMICS
#endif

namespace sycl {
namespace detail {

/// The operations that all the others are made of. Each returns the old value.
template <class Word> struct atomic_word {
  Word *address;

#ifdef __SYCL_DEVICE_ONLY__
  static constexpr int scope = spirv::device_scope;
  static constexpr int order = spirv::full_fence;

  Word load() const { return __spirv_AtomicLoad(address, scope, order); }
  Word exchange(Word value) const {
    return __spirv_AtomicExchange(address, scope, order, value);
  }
  Word add(Word value) const {
    return __spirv_AtomicIAdd(address, scope, order, value);
  }
  Word replace(Word expected, Word value) const {
    return __spirv_AtomicCompareExchange(address, scope, order, order, value,
                                         expected);
  }
#else
  Word load() const { return __atomic_load_n(address, __ATOMIC_SEQ_CST); }
  Word exchange(Word value) const {
    return __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST);
  }
  Word add(Word value) const {
    return __atomic_fetch_add(address, value, __ATOMIC_SEQ_CST);
  }
  Word replace(Word expected, Word value) const {
    __atomic_compare_exchange_n(address, &expected, value, false,
                                __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    return expected;
  }
#endif
};

} // namespace detail

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space = access::address_space::generic_space>
class atomic_ref {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) &&
                    (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_ref needs a number or a pointer of 4 or 8 bytes");
  using word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

public:
  using value_type = T;
  using difference_type =
      std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_order default_read_order =
      DefaultOrder == memory_order::acq_rel ? memory_order::acquire
                                            : DefaultOrder;
  static constexpr memory_order default_write_order =
      DefaultOrder == memory_order::acq_rel ? memory_order::release
                                            : DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T &object) : word_{reinterpret_cast<word *>(&object)} {}
  atomic_ref(const atomic_ref &) = default;
  atomic_ref &operator=(const atomic_ref &) = delete;

  bool is_lock_free() const noexcept { return true; }

#define SYCL_ORDERING memory_order = DefaultOrder, memory_scope = DefaultScope
  T load(SYCL_ORDERING) const noexcept { return bit_cast<T>(word_.load()); }
  void store(T value, SYCL_ORDERING) const noexcept { exchange(value); }
  T exchange(T value, SYCL_ORDERING) const noexcept {
    return bit_cast<T>(word_.exchange(bit_cast<word>(value)));
  }
  operator T() const noexcept { return load(); }
  T operator=(T value) const noexcept {
    store(value);
    return value;
  }

  bool compare_exchange_strong(T &expected, T value,
                               SYCL_ORDERING) const noexcept {
    const auto wanted = bit_cast<word>(expected);
    const word found = word_.replace(wanted, bit_cast<word>(value));
    expected = bit_cast<T>(found);
    return found == wanted;
  }
  bool compare_exchange_strong(T &expected, T value, memory_order, memory_order,
                               memory_scope = DefaultScope) const noexcept {
    return compare_exchange_strong(expected, value);
  }
  template <class... Ordering>
  bool compare_exchange_weak(T &expected, T value,
                             Ordering... ordering) const noexcept {
    return compare_exchange_strong(expected, value, ordering...);
  }

  T fetch_add(difference_type n, SYCL_ORDERING) const noexcept {
    if constexpr (std::is_integral_v<T>)
      return static_cast<T>(word_.add(static_cast<word>(n)));
    else
      return update([n](T old) { return old + n; });
  }
  T fetch_sub(difference_type n, SYCL_ORDERING) const noexcept {
    if constexpr (std::is_integral_v<T>)
      return static_cast<T>(word_.add(-static_cast<word>(n)));
    else
      return fetch_add(-n);
  }
  T fetch_and(T n, SYCL_ORDERING) const noexcept {
    return update([n](T old) { return old & n; });
  }
  T fetch_or(T n, SYCL_ORDERING) const noexcept {
    return update([n](T old) { return old | n; });
  }
  T fetch_xor(T n, SYCL_ORDERING) const noexcept {
    return update([n](T old) { return old ^ n; });
  }
  T fetch_min(T n, SYCL_ORDERING) const noexcept {
    return update([n](T old) { return n < old ? n : old; });
  }
  T fetch_max(T n, SYCL_ORDERING) const noexcept {
    return update([n](T old) { return old < n ? n : old; });
  }
#undef SYCL_ORDERING

  T operator+=(difference_type n) const noexcept { return fetch_add(n) + n; }
  T operator-=(difference_type n) const noexcept { return fetch_sub(n) - n; }
  T operator&=(T n) const noexcept { return fetch_and(n) & n; }
  T operator|=(T n) const noexcept { return fetch_or(n) | n; }
  T operator^=(T n) const noexcept { return fetch_xor(n) ^ n; }
  T operator++() const noexcept { return *this += 1; }
  T operator--() const noexcept { return *this -= 1; }
  T operator++(int) const noexcept { return fetch_add(1); }
  T operator--(int) const noexcept { return fetch_sub(1); }

private:
  template <class F> T update(F next) const {
    T old = load();
    while (!compare_exchange_strong(old, next(old))) {
    }
    return old;
  }

  detail::atomic_word<word> word_;
};

} // namespace sycl

#endif // SYCL_ATOMIC_HPP
