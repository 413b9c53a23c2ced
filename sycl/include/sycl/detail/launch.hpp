//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns a kernel object into something that a device can run.
///
/// The device compilation makes a SPIR-V entry point of each kernel. The host
/// compilation makes a function that runs a box of its work-items, which is
/// what the built-in devices call.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_DETAIL_LAUNCH_HPP
#define SYCL_DETAIL_LAUNCH_HPP

#include <sycl/group_algorithms.hpp>

namespace sycl::detail {

enum class launch_kind { single_task, range, nd_range };

struct launch_shape {
  launch_kind kind;
  int dimensions;
  /// The number of work-items for a range, of work-groups for an nd_range.
  triple count;
  triple group_size;
  /// Where group::scratch() lies in local memory.
  size_t scratch_offset;
};

/// Runs the work-items or work-groups from \p begin up to \p end.
using native_kernel = void (*)(const void *object, const launch_shape &shape,
                               const triple &begin, const triple &end);

struct kernel_code {
  const char *name;
  native_kernel run;
  size_t object_size, object_alignment;
};

/// How many work-items of a range are vectorised together at best.
inline constexpr size_t row_length = 64;

/// Stands for the name of a kernel that was given none.
class auto_name;
template <class Kernel, launch_kind, int Dims> class unnamed_kernel;

#ifdef __SYCL_DEVICE_ONLY__

// SPIR-V counts dimensions from the one that varies fastest.
#define SYCL_QUERY(Index, builtin)                                             \
  (triple{{Dims > 2 ? builtin(2) : 0, Dims > 1 ? builtin(1) : 0, builtin(0)}}  \
       .to<Index>())

template <class Name, class Kernel>
[[clang::sycl_kernel_entry_point(Name)]] void single_task_entry(Kernel kernel) {
  kernel();
}

template <class Name, int Dims, class Kernel>
[[clang::sycl_kernel_entry_point(Name)]] void range_entry(Kernel kernel) {
  kernel(item<Dims>(SYCL_QUERY(id<Dims>, __spirv_BuiltInGlobalInvocationId),
                    SYCL_QUERY(range<Dims>, __spirv_BuiltInGlobalSize)));
}

template <class Name, int Dims, class Kernel>
[[clang::sycl_kernel_entry_point(Name)]] void
nd_range_entry(Kernel kernel, __attribute__((opencl_local)) char *memory,
               size_t scratch_offset) {
  // Every work-item stores the same value.
  local_memory_address =
      reinterpret_cast<std::uintptr_t>(static_cast<char *>(memory));
  kernel(nd_item<Dims>(group<Dims>(
      SYCL_QUERY(id<Dims>, __spirv_BuiltInWorkgroupId),
      SYCL_QUERY(range<Dims>, __spirv_BuiltInNumWorkgroups),
      SYCL_QUERY(id<Dims>, __spirv_BuiltInLocalInvocationId),
      SYCL_QUERY(range<Dims>, __spirv_BuiltInWorkgroupSize), scratch_offset)));
}

#undef SYCL_QUERY

#else

template <class Kernel>
void run_single_task(const void *object, const launch_shape &, const triple &,
                     const triple &) {
  Kernel kernel = *static_cast<const Kernel *>(object);
  kernel();
}

/// Calls \p body for each index in a box, as a plain nest of Dims loops.
template <int Dims, class Body>
__attribute__((always_inline)) inline void
for_each_index(const triple begin, const triple end, Body body) {
  const size_t z_end = Dims > 2 ? end.at[0] : 1;
  const size_t y_end = Dims > 1 ? end.at[1] : 1;
  for (size_t z = Dims > 2 ? begin.at[0] : 0; z < z_end; ++z)
    for (size_t y = Dims > 1 ? begin.at[1] : 0; y < y_end; ++y)
      for (size_t x = begin.at[2]; x < end.at[2]; ++x) [[clang::always_inline]]
        body(triple{{z, y, x}}.to<id<Dims>>());
}

/// Neighbouring work-items of a range, which run as a work-group so that a loop
/// in the kernel is vectorised across them.
template <int Dims, class Kernel> struct row_of_items {
  Kernel kernel;
  range<Dims> extent;
  id<Dims> first;

  static void run_item(const void *address, size_t, size_t, size_t x) {
    const auto &self = *static_cast<const row_of_items *>(address);
    id<Dims> index = self.first;
    index[Dims - 1] += x;
    [[clang::always_inline]] self.kernel(item<Dims>(index, self.extent));
  }

  __attribute__((always_inline)) void run(const triple &begin,
                                          const triple &end) {
    // Going down each strip of columns reuses what depends on the column alone.
    for (size_t x = begin.at[2]; x < end.at[2]; x += row_length) {
      const size_t left = end.at[2] - x;
      for_each_index<Dims>(
          {{begin.at[0], begin.at[1], x}}, {{end.at[0], end.at[1], x + 1}},
          [&](const id<Dims> &index) {
            first = index;
            if (left >= row_length) [[clang::nomerge]]
              __sycl_run_work_group(run_item, this, 1, 1, row_length);
            else
              __sycl_run_work_group(run_item, this, 1, 1, left);
          });
    }
  }
};

template <int Dims, class Kernel>
void run_range(const void *object, const launch_shape &shape,
               const triple &begin, const triple &end) {
  // No store in the kernel can alias this copy, so its members stay in
  // registers.
  const Kernel kernel = *static_cast<const Kernel *>(object);
  const auto extent = shape.count.to<range<Dims>>();
#ifdef __OPTIMIZE__
  using row = row_of_items<Dims, Kernel>;
  if (__sycl_prefers_work_groups(row::run_item, Dims))
    return row{kernel, extent, {}}.run(begin, end);
#endif
  for_each_index<Dims>(begin, end, [&](const id<Dims> &index) {
    [[clang::always_inline]] kernel(item<Dims>(index, extent));
  });
}

template <int Dims, class Kernel> struct work_group {
  Kernel kernel;
  id<Dims> index;
  range<Dims> count, size;
  size_t scratch_offset;

  static void run_item(const void *address, size_t z, size_t y, size_t x) {
    const auto &self = *static_cast<const work_group *>(address);
    const group<Dims> where(self.index, self.count,
                            triple{{z, y, x}}.to<id<Dims>>(), self.size,
                            self.scratch_offset);
    [[clang::always_inline]] self.kernel(nd_item<Dims>(where));
  }
};

template <int Dims, class Kernel>
void run_nd_range(const void *object, const launch_shape &shape,
                  const triple &begin, const triple &end) {
  work_group<Dims, Kernel> current{*static_cast<const Kernel *>(object),
                                   {},
                                   shape.count.to<range<Dims>>(),
                                   shape.group_size.to<range<Dims>>(),
                                   shape.scratch_offset};
  const triple size = shape.group_size;
  for_each_index<Dims>(begin, end, [&](const id<Dims> &index) {
    current.index = index;
    __sycl_run_work_group(work_group<Dims, Kernel>::run_item, &current,
                          Dims > 2 ? size.at[0] : 1, Dims > 1 ? size.at[1] : 1,
                          size.at[2]);
  });
}

#endif

template <class Name, launch_kind Kind, int Dims, class Kernel>
kernel_code compile([[maybe_unused]] const Kernel &kernel) {
  static_assert(std::is_trivially_destructible_v<Kernel> ||
                    is_device_copyable_v<Kernel>,
                "a kernel can capture only device copyable values");
  using name = std::conditional_t<std::is_same_v<Name, auto_name>,
                                  unnamed_kernel<Kernel, Kind, Dims>, Name>;
  native_kernel run = nullptr;
#ifdef __SYCL_DEVICE_ONLY__
  if constexpr (Kind == launch_kind::single_task)
    single_task_entry<name>(kernel);
  else if constexpr (Kind == launch_kind::range)
    range_entry<name, Dims>(kernel);
  else
    nd_range_entry<name, Dims>(kernel, nullptr, 0);
#else
  if constexpr (Kind == launch_kind::single_task)
    run = run_single_task<Kernel>;
  else if constexpr (Kind == launch_kind::range)
    run = run_range<Dims, Kernel>;
  else
    run = run_nd_range<Dims, Kernel>;
#endif
  return {stable_name<name>(), run, sizeof(Kernel), alignof(Kernel)};
}

} // namespace sycl::detail

#endif // SYCL_DETAIL_LAUNCH_HPP
