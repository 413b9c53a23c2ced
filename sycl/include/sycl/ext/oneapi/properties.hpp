//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Compile-time property lists.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EXT_ONEAPI_PROPERTIES_HPP
#define SYCL_EXT_ONEAPI_PROPERTIES_HPP

#include <sycl/detail/common.hpp>

namespace sycl::ext::oneapi::experimental {

/// The property Key with the given values.
template <class Key, auto... Values> struct property_value {
  using key_t = Key;
};
template <class Key, auto Value> struct property_value<Key, Value> {
  using key_t = Key;
  static constexpr auto value = Value;
};

template <class List> class properties;

namespace detail {
template <class... Values> struct list;
template <class... Values> using properties_t = properties<list<Values...>>;

template <class Key, class First, class... Rest> constexpr auto find() {
  if constexpr (std::is_same_v<typename First::key_t, Key>)
    return First();
  else
    return find<Key, Rest...>();
}

/// The value of the property Key in Properties, or else \p fallback.
template <class Key, class Properties, class T>
constexpr T value_or(T fallback) {
  if constexpr (Properties::template has_property<Key>())
    return Properties::template get_property<Key>().value;
  else
    return fallback;
}

template <class A, class B> struct merge;
template <class... A, class... B>
struct merge<properties_t<A...>, properties_t<B...>> {
  using type = properties_t<A..., B...>;
};
template <class A, class B>
using merged_properties_t = typename merge<A, B>::type;
} // namespace detail

template <class... Values> class properties<detail::list<Values...>> {
public:
  constexpr properties() = default;
  template <class... Given,
            sycl::detail::when<(sizeof...(Given) > 0) &&
                               sizeof...(Given) == sizeof...(Values)> = 0,
            class = std::void_t<typename Given::key_t...>>
  constexpr properties(Given...) {}

  template <class Key> static constexpr bool has_property() {
    return (std::is_same_v<typename Values::key_t, Key> || ...);
  }
  template <class Key> static constexpr auto get_property() {
    return detail::find<Key, Values...>();
  }
};

template <class... Values>
properties(Values...) -> properties<detail::list<Values...>>;

using empty_properties_t = detail::properties_t<>;

/// Selects the member `get` through which a kernel object gives its properties.
struct properties_tag {};

struct work_group_size_key;
struct work_group_size_hint_key;
struct alignment_key;
template <size_t... Sizes>
inline constexpr property_value<work_group_size_key, Sizes...> work_group_size;
template <size_t... Sizes>
inline constexpr property_value<work_group_size_hint_key, Sizes...>
    work_group_size_hint;
template <int Bytes>
inline constexpr property_value<alignment_key, Bytes> alignment;

} // namespace sycl::ext::oneapi::experimental

#endif // SYCL_EXT_ONEAPI_PROPERTIES_HPP
