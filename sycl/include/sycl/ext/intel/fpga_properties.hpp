//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Properties that shape a design's hardware interfaces.
///
/// None of them changes what a program computes.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EXT_INTEL_FPGA_PROPERTIES_HPP
#define SYCL_EXT_INTEL_FPGA_PROPERTIES_HPP

#include <sycl/ext/oneapi/properties.hpp>
#include <sycl/property.hpp>

namespace sycl::ext::intel::experimental {

enum class protocol_name {
  avalon_streaming,
  avalon_streaming_uses_ready,
  avalon_mm,
  avalon_mm_uses_ready
};
enum class read_write_mode_enum { read, write, read_write };
enum class streaming_interface_options_enum {
  accept_downstream_stall,
  remove_downstream_stall
};
enum class register_map_interface_options_enum {
  wait_for_done_write,
  do_not_wait_for_done_write
};
enum class fpga_cluster_options_enum { stall_free, stall_enable };
enum class latency_control_type { none, exact, max, min };

#define SYCL_FLAG(name)                                                        \
  struct name##_key;                                                           \
  inline constexpr oneapi::experimental::property_value<name##_key> name;
#define SYCL_SETTING(name, Type, ...)                                          \
  struct name##_key;                                                           \
  template <Type Value __VA_ARGS__>                                            \
  inline constexpr oneapi::experimental::property_value<name##_key, Value>     \
      name;
#define SYCL_CHOICE(name, Type, choice)                                        \
  inline constexpr auto name##_##choice = name<Type::choice>;

// Kernel arguments.
SYCL_FLAG(conduit)
SYCL_FLAG(register_map)
SYCL_FLAG(stable)
SYCL_SETTING(buffer_location, int, )
SYCL_SETTING(awidth, int, )
SYCL_SETTING(dwidth, int, )
SYCL_SETTING(latency, int, )
SYCL_SETTING(maxburst, int, )
SYCL_SETTING(wait_request, int, )
inline constexpr auto wait_request_requested = wait_request<1>;
inline constexpr auto wait_request_not_requested = wait_request<0>;
SYCL_SETTING(read_write_mode, read_write_mode_enum, )
SYCL_CHOICE(read_write_mode, read_write_mode_enum, read)
SYCL_CHOICE(read_write_mode, read_write_mode_enum, write)
inline constexpr auto read_write_mode_readwrite =
    read_write_mode<read_write_mode_enum::read_write>;

// Kernels and task sequences.
SYCL_SETTING(streaming_interface, streaming_interface_options_enum,
             = streaming_interface_options_enum::accept_downstream_stall)
SYCL_CHOICE(streaming_interface, streaming_interface_options_enum,
            accept_downstream_stall)
SYCL_CHOICE(streaming_interface, streaming_interface_options_enum,
            remove_downstream_stall)
SYCL_SETTING(register_map_interface, register_map_interface_options_enum,
             = register_map_interface_options_enum::do_not_wait_for_done_write)
SYCL_CHOICE(register_map_interface, register_map_interface_options_enum,
            wait_for_done_write)
SYCL_CHOICE(register_map_interface, register_map_interface_options_enum,
            do_not_wait_for_done_write)
SYCL_SETTING(pipelined, int, = -1)
SYCL_SETTING(fpga_cluster, fpga_cluster_options_enum,
             = fpga_cluster_options_enum::stall_free)
inline constexpr auto stall_free_clusters = fpga_cluster<>;
inline constexpr auto stall_enable_clusters =
    fpga_cluster<fpga_cluster_options_enum::stall_enable>;
SYCL_FLAG(balanced)
SYCL_SETTING(invocation_capacity, unsigned, )
SYCL_SETTING(response_capacity, unsigned, )

// Pipes.
SYCL_SETTING(ready_latency, int, )
SYCL_SETTING(bits_per_symbol, int, )
SYCL_SETTING(uses_valid, bool, )
inline constexpr auto uses_valid_on = uses_valid<true>;
inline constexpr auto uses_valid_off = uses_valid<false>;
SYCL_SETTING(first_symbol_in_high_order_bits, bool, )
inline constexpr auto first_symbol_in_high_order_bits_on =
    first_symbol_in_high_order_bits<true>;
inline constexpr auto first_symbol_in_high_order_bits_off =
    first_symbol_in_high_order_bits<false>;
SYCL_SETTING(protocol, protocol_name, )
SYCL_CHOICE(protocol, protocol_name, avalon_streaming)
SYCL_CHOICE(protocol, protocol_name, avalon_streaming_uses_ready)
SYCL_CHOICE(protocol, protocol_name, avalon_mm)
SYCL_CHOICE(protocol, protocol_name, avalon_mm_uses_ready)

// Single reads and writes.
SYCL_SETTING(latency_anchor_id, int, )
struct latency_constraint_key;
template <int Anchor, latency_control_type Type, int Cycles>
inline constexpr oneapi::experimental::property_value<latency_constraint_key,
                                                      Anchor, Type, Cycles>
    latency_constraint;

#undef SYCL_FLAG
#undef SYCL_SETTING
#undef SYCL_CHOICE

namespace property::usm {
struct buffer_location : sycl::detail::property_base<
                             sycl::detail::property_id::usm_buffer_location> {
  buffer_location(std::uint64_t) {}
};
} // namespace property::usm

} // namespace sycl::ext::intel::experimental

#endif // SYCL_EXT_INTEL_FPGA_PROPERTIES_HPP
