//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Intel's FPGA extensions.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EXT_INTEL_FPGA_EXTENSIONS_HPP
#define SYCL_EXT_INTEL_FPGA_EXTENSIONS_HPP

#include <sycl/ext/intel/experimental/pipes.hpp>
#include <sycl/ext/intel/fpga_lsu.hpp>
#include <sycl/sycl.hpp>

// Designs use these, having got them from OpenCL's header through this one.
using cl_ulong = std::uint64_t;
#ifndef CL_DEVICE_NOT_FOUND
#define CL_DEVICE_NOT_FOUND -1
#endif

namespace sycl::ext::intel {

inline constexpr sycl::detail::standard_selector fpga_emulator_selector_v{
    sycl::detail::standard_selector::fpga_emulator};
inline constexpr sycl::detail::standard_selector fpga_selector_v{
    sycl::detail::standard_selector::fpga_board};
inline constexpr auto fpga_simulator_selector_v = fpga_selector_v;

template <class T, access::decorated Decorated = access::decorated::legacy>
using device_ptr =
    multi_ptr<T, access::address_space::ext_intel_global_device_space,
              Decorated>;
template <class T, access::decorated Decorated = access::decorated::legacy>
using host_ptr =
    multi_ptr<T, access::address_space::ext_intel_global_host_space, Decorated>;

template <class T> T fpga_reg(T value) {
#ifdef __SYCL_TARGET_FPGA__
  return sycl::detail::fpga::reg(value);
#else
  return value;
#endif
}

// Inlining makes the loops of the body those of the function with the request.
template <int Depth = 1, class Body>
[[intel::loop_fuse(Depth)]] void fpga_loop_fuse(Body body) {
  [[clang::always_inline]] body();
}
template <int Depth = 1, class Body>
[[intel::loop_fuse_independent(Depth)]] void
fpga_loop_fuse_independent(Body body) {
  [[clang::always_inline]] body();
}

enum class Preference { DSP, Softlogic, Compiler_default };
enum class Propagate { On, Off };

template <Preference = Preference::DSP, Propagate = Propagate::On, class Body>
void math_dsp_control(Body body) {
  body();
}

} // namespace sycl::ext::intel

#endif // SYCL_EXT_INTEL_FPGA_EXTENSIONS_HPP
