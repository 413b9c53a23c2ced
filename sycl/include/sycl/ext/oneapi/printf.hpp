//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// printf in kernels.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EXT_ONEAPI_PRINTF_HPP
#define SYCL_EXT_ONEAPI_PRINTF_HPP

#include <cstdio>

namespace sycl::ext::oneapi::experimental {

// Inlining lets the compiler see that the format is a constant.
template <class... Args>
__attribute__((always_inline)) inline int printf(const char *format,
                                                 Args... args) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wformat-security"
  return std::printf(format, args...);
#pragma clang diagnostic pop
}

} // namespace sycl::ext::oneapi::experimental

#endif // SYCL_EXT_ONEAPI_PRINTF_HPP
