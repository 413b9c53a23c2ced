//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Unified shared memory.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_USM_HPP
#define SYCL_USM_HPP

#include <sycl/queue.hpp>

namespace sycl {
namespace detail {
/// Returns null if the memory cannot be had.
SYCL_API void *usm_allocate(size_t alignment, size_t count, size_t element_size,
                            const context &ctx, usm::alloc kind);

template <class T> inline constexpr size_t size_of = sizeof(T);
template <> inline constexpr size_t size_of<void> = 1;
template <class T> inline constexpr size_t align_of = alignof(T);
template <> inline constexpr size_t align_of<void> = 1;
} // namespace detail

// Each function counts in bytes, or in elements when it is given their type.
template <class T = void>
T *aligned_alloc(size_t alignment, size_t count, const device &,
                 const context &ctx, usm::alloc kind,
                 const property_list & = {}) {
  if ((alignment & (alignment - 1)) != 0)
    return nullptr;
  return static_cast<T *>(
      detail::usm_allocate(std::max(alignment, detail::align_of<T>), count,
                           detail::size_of<T>, ctx, kind));
}
template <class T = void>
T *aligned_alloc(size_t alignment, size_t count, const queue &q,
                 usm::alloc kind, const property_list & = {}) {
  return aligned_alloc<T>(alignment, count, q.get_device(), q.get_context(),
                          kind);
}
template <class T = void>
T *malloc(size_t count, const device &dev, const context &ctx, usm::alloc kind,
          const property_list & = {}) {
  return aligned_alloc<T>(0, count, dev, ctx, kind);
}
template <class T = void>
T *malloc(size_t count, const queue &q, usm::alloc kind,
          const property_list & = {}) {
  return aligned_alloc<T>(0, count, q, kind);
}

#define SYCL_USM(kind, arguments, ...)                                         \
  template <class T = void>                                                    \
  T *aligned_alloc_##kind(size_t alignment, size_t count, __VA_ARGS__,         \
                          const property_list & = {}) {                        \
    return aligned_alloc<T>(alignment, count, SYCL_UNWRAP arguments,           \
                            usm::alloc::kind);                                 \
  }                                                                            \
  template <class T = void>                                                    \
  T *malloc_##kind(size_t count, __VA_ARGS__, const property_list & = {}) {    \
    return aligned_alloc<T>(0, count, SYCL_UNWRAP arguments,                   \
                            usm::alloc::kind);                                 \
  }
#define SYCL_UNWRAP(...) __VA_ARGS__
SYCL_USM(device, (q), const queue &q)
SYCL_USM(shared, (q), const queue &q)
SYCL_USM(host, (q), const queue &q)
SYCL_USM(device, (dev, ctx), const device &dev, const context &ctx)
SYCL_USM(shared, (dev, ctx), const device &dev, const context &ctx)
SYCL_USM(host, (ctx.get_devices().front(), ctx), const context &ctx)
#undef SYCL_USM
#undef SYCL_UNWRAP

SYCL_API void free(void *address, const context &ctx);
SYCL_API void free(void *address, const queue &q);
SYCL_API usm::alloc get_pointer_type(const void *address, const context &ctx);
SYCL_API device get_pointer_device(const void *address, const context &ctx);

template <class T, usm::alloc Kind, size_t Alignment = 0> class usm_allocator {
  static_assert(Kind != usm::alloc::device,
                "containers cannot reach device memory");
  template <class, usm::alloc, size_t> friend class usm_allocator;

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;
  template <class U> struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator(const context &ctx, const device &, const property_list & = {})
      : context_(ctx) {}
  usm_allocator(const queue &q, const property_list & = {})
      : context_(q.get_context()) {}
  template <class U>
  usm_allocator(const usm_allocator<U, Kind, Alignment> &other) noexcept
      : context_(other.context_) {}

  T *allocate(size_t count) {
    void *address = detail::usm_allocate(std::max(Alignment, alignof(T)), count,
                                         sizeof(T), context_, Kind);
    if (!address && count != 0)
      detail::fail(errc::memory_allocation, "out of unified shared memory");
    return static_cast<T *>(address);
  }
  void deallocate(T *address, size_t) { free(address, context_); }

  template <class U, usm::alloc OtherKind, size_t OtherAlignment>
  bool
  operator==(const usm_allocator<U, OtherKind, OtherAlignment> &other) const {
    return Kind == OtherKind && Alignment == OtherAlignment &&
           context_ == other.context_;
  }
  template <class U, usm::alloc OtherKind, size_t OtherAlignment>
  bool
  operator!=(const usm_allocator<U, OtherKind, OtherAlignment> &other) const {
    return !(*this == other);
  }

private:
  context context_;
};

} // namespace sycl

#endif // SYCL_USM_HPP
