//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a work-item asks of its device, in SPIR-V and on the host.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_DETAIL_WORK_ITEM_HPP
#define SYCL_DETAIL_WORK_ITEM_HPP

#include <sycl/index_space.hpp>

#ifdef __SYCL_DEVICE_ONLY__

std::size_t __spirv_BuiltInGlobalInvocationId(int);
std::size_t __spirv_BuiltInGlobalSize(int);
std::size_t __spirv_BuiltInLocalInvocationId(int);
std::size_t __spirv_BuiltInNumWorkgroups(int);
std::size_t __spirv_BuiltInWorkgroupId(int);
std::size_t __spirv_BuiltInWorkgroupSize(int);
__attribute__((convergent)) void __spirv_ControlBarrier(int, int, int);
__attribute__((convergent)) void __spirv_MemoryBarrier(int, int);

#else

namespace sycl::detail {
using item_function = void (*)(const void *group, size_t z, size_t y, size_t x);
} // namespace sycl::detail

// The optimiser turns a call to __sycl_run_work_group into loops over the
// work-items. Where it does not, the runtime gives each work-item a fibre.
extern "C" {
SYCL_API void __sycl_run_work_group(sycl::detail::item_function item,
                                    const void *group, std::size_t, std::size_t,
                                    std::size_t);
/// False unless the optimiser finds that it pays to group the work-items.
SYCL_API __attribute__((const)) bool
__sycl_prefers_work_groups(sycl::detail::item_function item,
                           int dimensions) noexcept;
SYCL_API __attribute__((convergent)) void __sycl_barrier() noexcept;
SYCL_API __attribute__((const)) char *__sycl_local_memory() noexcept;
}

#endif

namespace sycl::detail {

#ifdef __SYCL_DEVICE_ONLY__

namespace spirv {
inline constexpr int device_scope = 1;
inline constexpr int work_group_scope = 2;
/// Sequentially consistent, over local and global memory.
inline constexpr int full_fence = 0x10 | 0x100 | 0x200;
} // namespace spirv

/// An nd_range kernel stores its local memory argument here, where every
/// local_accessor can find it. The device linker knows this name, and for
/// OpenCL replaces the variable by the argument.
[[clang::loader_uninitialized]] static
    __attribute__((opencl_local)) std::uintptr_t local_memory_address;

inline char *local_memory() {
  return reinterpret_cast<char *>(local_memory_address);
}
__attribute__((always_inline)) inline void work_group_barrier() {
  __spirv_ControlBarrier(spirv::work_group_scope, spirv::work_group_scope,
                         spirv::full_fence);
}

#else

__attribute__((always_inline)) inline char *local_memory() {
  return __sycl_local_memory();
}
__attribute__((always_inline)) inline void work_group_barrier() {
  __sycl_barrier();
}

#endif

} // namespace sycl::detail

#endif // SYCL_DETAIL_WORK_ITEM_HPP
