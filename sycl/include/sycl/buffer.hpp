//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Buffers: arrays whose accesses the runtime orders and moves between devices.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_BUFFER_HPP
#define SYCL_BUFFER_HPP

#include <sycl/index_space.hpp>
#include <sycl/property.hpp>

#include <iterator>

namespace sycl {

template <class T> using buffer_allocator = std::allocator<T>;

template <class T, int Dims = 1,
          access_mode Mode =
              std::is_const_v<T> ? access_mode::read : access_mode::read_write,
          target Target = target::device,
          access::placeholder = access::placeholder::false_t>
class accessor;
template <class T, int Dims = 1,
          access_mode Mode =
              std::is_const_v<T> ? access_mode::read : access_mode::read_write>
class host_accessor;

namespace detail {

/// What buffers of all types have in common. A sub-buffer or a reinterpreted
/// buffer shares the runtime object of its parent.
class SYCL_API buffer_base : public property_owner {
public:
  const handle &impl() const { return impl_; }
  storage &get_storage() const;
  size_t byte_offset() const { return byte_offset_; }
  bool is_sub_buffer() const { return is_sub_buffer_; }
  void set_write_back(bool enabled = true);

protected:
  /// Takes the elements, which may be null, as the buffer's first content. If
  /// \p writable, the buffer works in them and leaves its last content there.
  buffer_base(const triple &extent, size_t element_size, size_t alignment,
              const void *elements, bool writable,
              const property_list &properties);

  /// Holds \p owner for as long as the buffer lives.
  void keep(const handle &owner);
  /// Replaces the write-back by a call to \p sink, unless that is null.
  void redirect(const handle &state,
                void (*sink)(void *state, const void *data, size_t bytes));
  void *host_data() const;

  handle impl_;
  size_t byte_offset_ = 0;
  bool is_sub_buffer_ = false;
};

template <class Container>
using element_of =
    std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))>;

template <class T> struct is_weak_ptr : std::false_type {};
template <class T> struct is_weak_ptr<std::weak_ptr<T>> : std::true_type {};
template <class T> struct is_shared_ptr : std::false_type {};
template <class T> struct is_shared_ptr<std::shared_ptr<T>> : std::true_type {};

} // namespace detail

template <class T, int Dims = 1,
          class Allocator = buffer_allocator<std::remove_const_t<T>>>
class buffer : public detail::buffer_base {
  using element = std::remove_const_t<T>;
  template <class, int, class> friend class buffer;
  static_assert(std::is_trivially_destructible_v<T> || is_device_copyable_v<T>,
                "the elements of a buffer must be device copyable");

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using allocator_type = Allocator;

  buffer(const range<Dims> &extent, const property_list &properties = {})
      : buffer(extent, nullptr, false, properties) {}
  buffer(element *data, const range<Dims> &extent,
         const property_list &properties = {})
      : buffer(extent, data, !std::is_const_v<T>, properties) {}
  template <class U, detail::when<std::is_same_v<U, element>> = 0>
  buffer(const U *data, const range<Dims> &extent,
         const property_list &properties = {})
      : buffer(extent, data, false, properties) {}

  template <class U,
            detail::when<std::is_same_v<std::remove_extent_t<U>, T>> = 0>
  buffer(const std::shared_ptr<U> &data, const range<Dims> &extent,
         const property_list &properties = {})
      : buffer(data.get(), extent, properties) {
    keep(detail::handle(std::const_pointer_cast<element>(
        std::shared_ptr<T>(data, data.get()))));
  }

  template <class Container,
            detail::when<Dims == 1 &&
                         std::is_convertible_v<detail::element_of<Container> *,
                                               const T *>> = 0>
  buffer(Container &data, const property_list &properties = {})
      : buffer(std::data(data), range<1>(std::size(data)), properties) {}

  template <class Iterator,
            class = typename std::iterator_traits<Iterator>::iterator_category>
  buffer(Iterator first, Iterator last, const property_list &properties = {})
      : buffer(std::vector<element>(first, last), properties, copied{}) {}

  buffer(buffer &parent, const id<Dims> &origin, const range<Dims> &extent)
      : buffer_base(parent), extent_(extent) {
    if (parent.is_sub_buffer())
      detail::fail(errc::invalid, "a sub-buffer cannot have sub-buffers");
    bool spans_rows = false;
    for (int i = 0; i < Dims; ++i) {
      const size_t limit = parent.extent_[i];
      if (extent[i] > limit || origin[i] > limit - extent[i])
        detail::fail(errc::invalid, "the sub-buffer exceeds its parent");
      if (spans_rows && extent[i] != limit)
        detail::fail(errc::invalid, "the sub-buffer is not contiguous");
      spans_rows |= extent[i] > 1;
    }
    byte_offset_ = detail::linearize(origin, parent.extent_) * sizeof(T);
    is_sub_buffer_ = true;
  }

  range<Dims> get_range() const { return extent_; }
  size_t size() const noexcept { return extent_.size(); }
  size_t byte_size() const noexcept { return size() * sizeof(T); }
  size_t get_count() const { return size(); }
  size_t get_size() const { return byte_size(); }

  template <access_mode Mode = access_mode::read_write,
            target Target = target::device>
  accessor<T, Dims, Mode, Target> get_access(handler &group) {
    return {*this, group};
  }
  template <access_mode Mode = access_mode::read_write,
            target Target = target::device>
  accessor<T, Dims, Mode, Target> get_access(handler &group, range<Dims> extent,
                                             id<Dims> offset = {}) {
    return {*this, group, extent, offset};
  }
  template <access_mode Mode> host_accessor<T, Dims, Mode> get_access() {
    return {*this};
  }
  template <class... Args> auto get_access(Args &&...args) {
    return accessor{*this, args...};
  }
  template <class... Args> auto get_host_access(Args... args) {
    return host_accessor{*this, args...};
  }

  void set_final_data(std::nullptr_t = nullptr) { redirect({}, nullptr); }
  template <class Destination> void set_final_data(Destination destination) {
    if constexpr (detail::is_shared_ptr<Destination>::value)
      set_final_data(typename Destination::weak_type(destination));
    else
      redirect(detail::handle(std::make_shared<Destination>(destination)),
               write_back_to<Destination>);
  }

  template <class U, int NewDims>
  buffer<U, NewDims> reinterpret(range<NewDims> extent) const {
    if (extent.size() * sizeof(U) != byte_size())
      detail::fail(errc::invalid, "reinterpret cannot change a buffer's size");
    return {*this, extent, typename buffer<U, NewDims>::aliased{}};
  }
  template <class U, int NewDims = Dims>
  buffer<U, NewDims> reinterpret() const {
    if constexpr (NewDims == 1) {
      return reinterpret<U>(range<1>(byte_size() / sizeof(U)));
    } else {
      static_assert(NewDims == Dims && sizeof(U) == sizeof(T),
                    "this reinterpretation needs a range");
      return reinterpret<U>(extent_);
    }
  }

  friend bool operator==(const buffer &a, const buffer &b) {
    return a.impl_.address() == b.impl_.address() &&
           a.byte_offset_ == b.byte_offset_ && a.extent_ == b.extent_;
  }
  friend bool operator!=(const buffer &a, const buffer &b) { return !(a == b); }

private:
  struct copied {};
  struct aliased {};

  buffer(const range<Dims> &extent, const void *data, bool writable,
         const property_list &properties)
      : buffer_base(detail::triple::from(extent), sizeof(T), alignof(T), data,
                    writable, properties),
        extent_(extent) {}
  buffer(const std::vector<element> &values, const property_list &properties,
         copied)
      : buffer(range<1>(values.size()), properties) {
    std::uninitialized_copy(values.begin(), values.end(),
                            static_cast<element *>(host_data()));
  }
  buffer(const buffer_base &other, const range<Dims> &extent, aliased)
      : buffer_base(other), extent_(extent) {}

  template <class Destination>
  static void write_back_to(void *state, const void *data, size_t bytes) {
    const auto *first = static_cast<const T *>(data);
    auto &destination = *static_cast<Destination *>(state);
    if constexpr (detail::is_weak_ptr<Destination>::value) {
      if (auto alive = destination.lock())
        std::copy(first, first + bytes / sizeof(T), alive.get());
    } else {
      if constexpr (std::is_pointer_v<Destination>)
        if (!destination)
          return;
      std::copy(first, first + bytes / sizeof(T), destination);
    }
  }

  range<Dims> extent_;
};

template <class Iterator>
buffer(Iterator, Iterator, const property_list & = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1>;
template <class T, int Dims>
buffer(const T *, const range<Dims> &, const property_list & = {})
    -> buffer<T, Dims>;
template <class Container>
buffer(Container &, const property_list & = {})
    -> buffer<std::remove_const_t<detail::element_of<Container>>, 1>;

} // namespace sycl

template <class T, int Dims, class Allocator>
struct std::hash<sycl::buffer<T, Dims, Allocator>>
    : sycl::detail::hash_by_identity {};

#endif // SYCL_BUFFER_HPP
