//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Pipes to the host.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EXT_INTEL_EXPERIMENTAL_PIPES_HPP
#define SYCL_EXT_INTEL_EXPERIMENTAL_PIPES_HPP

#include <sycl/ext/intel/fpga_properties.hpp>
#include <sycl/ext/intel/pipes.hpp>

#endif // SYCL_EXT_INTEL_EXPERIMENTAL_PIPES_HPP
