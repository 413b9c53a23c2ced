//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Run-time properties of queues, buffers, accessors and reductions.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_PROPERTY_HPP
#define SYCL_PROPERTY_HPP

#include <sycl/exception.hpp>

namespace sycl {
namespace detail {

enum class property_id {
  in_order,
  enable_profiling,
  use_host_ptr,
  no_init,
  initialize_to_identity,
  mem_channel,
  usm_buffer_location,
  accessor_hint
};

struct property_tag {};
template <property_id Id> struct property_base : property_tag {
  static constexpr unsigned bit = 1U << static_cast<unsigned>(Id);
};

} // namespace detail

namespace property {
namespace queue {
struct in_order : detail::property_base<detail::property_id::in_order> {};
struct enable_profiling
    : detail::property_base<detail::property_id::enable_profiling> {};
} // namespace queue

namespace buffer {
struct use_host_ptr : detail::property_base<detail::property_id::use_host_ptr> {
};

/// Chooses a memory bank on an FPGA board. Our devices have only one.
class mem_channel
    : public detail::property_base<detail::property_id::mem_channel> {
public:
  mem_channel(std::uint32_t channel) : channel_(channel) {}
  std::uint32_t get_channel() const { return channel_; }

private:
  std::uint32_t channel_;
};
} // namespace buffer

namespace reduction {
struct initialize_to_identity
    : detail::property_base<detail::property_id::initialize_to_identity> {};
} // namespace reduction

struct no_init : detail::property_base<detail::property_id::no_init> {};
} // namespace property

inline constexpr property::no_init no_init;

template <class T>
struct is_property : std::is_base_of<detail::property_tag, T> {};
template <class T> inline constexpr bool is_property_v = is_property<T>::value;

class property_list {
public:
  template <class... Properties,
            detail::when<(is_property_v<Properties> && ...)> = 0>
  property_list(Properties...) : bits_((Properties::bit | ... | 0U)) {}

  template <class Property> bool has_property() const noexcept {
    return (bits_ & Property::bit) != 0;
  }
  template <class Property> Property get_property() const {
    static_assert(std::is_empty_v<Property>,
                  "the value of this property is not kept");
    if (!has_property<Property>())
      detail::fail(errc::invalid, "the object does not have this property");
    return {};
  }

private:
  unsigned bits_;
};

namespace detail {

/// The property queries that every class built with a property_list has.
class property_owner {
public:
  template <class Property> bool has_property() const noexcept {
    return properties_.has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return properties_.get_property<Property>();
  }

protected:
  property_list properties_;
};

template <int Kind>
struct accessor_hint : property_base<property_id::accessor_hint> {};

} // namespace detail

namespace ext::oneapi {
inline constexpr sycl::detail::accessor_hint<-1> no_alias;
inline constexpr sycl::detail::accessor_hint<-2> no_offset;

template <class... Properties> struct accessor_property_list : property_list {
  accessor_property_list(Properties... list) : property_list(list...) {}
};
} // namespace ext::oneapi

namespace ext::intel {
template <int Location>
inline constexpr sycl::detail::accessor_hint<Location> buffer_location;
} // namespace ext::intel
} // namespace sycl

#endif // SYCL_PROPERTY_HPP
