//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The SYCL 2020 API. docs/sycl.md lists what is supported.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_SYCL_HPP
#define SYCL_SYCL_HPP

#include <sycl/accessor.hpp>
#include <sycl/atomic.hpp>
#include <sycl/buffer.hpp>
#include <sycl/device.hpp>
#include <sycl/ext/intel/pipes.hpp>
#include <sycl/ext/oneapi/annotated.hpp>
#include <sycl/ext/oneapi/device_global.hpp>
#include <sycl/ext/oneapi/printf.hpp>
#include <sycl/group_algorithms.hpp>
#include <sycl/math.hpp>
#include <sycl/queue.hpp>
#include <sycl/reduction.hpp>
#include <sycl/stream.hpp>
#include <sycl/usm.hpp>
#include <sycl/vec.hpp>

// Programs written for other implementations count on getting these too.
#include <algorithm>
#include <array>
#include <cassert>
#include <chrono>
#include <climits>
#include <cstring>
#include <iostream>

#endif // SYCL_SYCL_HPP
