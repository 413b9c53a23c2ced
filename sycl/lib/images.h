//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The SPIR-V images that the program and its libraries carry.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_LIB_IMAGES_H
#define SYCL_LIB_IMAGES_H

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace sycl::detail {

struct spirv_image {
  std::vector<std::uint32_t> words;
  std::set<std::string, std::less<>> entry_points;
};

/// Returns an image for OpenCL devices that holds the kernel, or null.
std::shared_ptr<const spirv_image> find_image(const char *kernel_name);

} // namespace sycl::detail

#endif // SYCL_LIB_IMAGES_H
