//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the host compilation of a kernel, for both built-in devices.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_LIB_NATIVE_KERNEL_H
#define SYCL_LIB_NATIVE_KERNEL_H

#include "scheduler.h"

namespace sycl::detail {

/// Runs the work-items or work-groups from \p begin up to \p end.
void run_box(const kernel_launch &launch, const triple &begin,
             const triple &end);

/// The instance of a device_global on a built-in device.
char *global_on(const device_impl &where, const void *variable, size_t size,
                size_t alignment);

} // namespace sycl::detail

#endif // SYCL_LIB_NATIVE_KERNEL_H
