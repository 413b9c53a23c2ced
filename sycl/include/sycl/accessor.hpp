//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Accessors to buffers and to local memory.
///
/// An accessor for a kernel is plain data. It gets its address on the device
/// when it is built, so a kernel object is passed on as the bytes it consists
/// of.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_ACCESSOR_HPP
#define SYCL_ACCESSOR_HPP

#include <sycl/buffer.hpp>
#include <sycl/detail/work_item.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <access_mode Mode, target Target> struct mode_target_tag_t {
  explicit mode_target_tag_t() = default;
};
template <access_mode Mode>
using mode_tag_t = mode_target_tag_t<Mode, target::device>;

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task>
    read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task>
    write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task>
    read_write_host_task{};

namespace detail {

/// Makes the command group wait for \p data, and returns where it will be.
SYCL_API char *require(handler &group, storage &data, access_mode mode,
                       target where);
SYCL_API char *host_address(storage &data);
/// Waits for \p data, and holds later commands back while the result lives.
SYCL_API handle acquire_on_host(const buffer_base &data, access_mode mode);
/// Returns the offset of a new array in each work-group's local memory.
SYCL_API size_t reserve_local(handler &group, const triple &extent,
                              size_t element_size, size_t alignment);

/// The mode and target that a constructor's arguments ask for.
template <class T, class... Args> struct deduced_tag {
  static constexpr access_mode mode =
      std::is_const_v<T> ? access_mode::read : access_mode::read_write;
  static constexpr target where = target::device;
};
template <class T, class First, class... Rest>
struct deduced_tag<T, First, Rest...> : deduced_tag<T, Rest...> {};
template <class T, access_mode Mode, target Target, class... Rest>
struct deduced_tag<T, mode_target_tag_t<Mode, Target>, Rest...> {
  static constexpr access_mode mode = Mode;
  static constexpr target where = Target;
};

template <class T, access_mode Mode>
using accessed = std::conditional_t<Mode == access_mode::read, const T, T>;

/// The result of all but the last subscript in `a[i][j][k]`.
template <class T, int Left> struct subscript {
  T *first;
  size_t row;

  decltype(auto) operator[](size_t index) const {
    if constexpr (Left == 1)
      return first[index];
    else
      return subscript<T, 1>{first + index * row, 0};
  }
};

/// Element access. Derived gives `first()`, the address of the first element,
/// and `layout()`, the extent of the array that the elements lie in.
template <class Derived, class T, int Dims> class array_view {
  const Derived &self() const { return static_cast<const Derived &>(*this); }

public:
  static constexpr int rank = Dims == 0 ? 1 : Dims;
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using const_iterator = const T *;
  using difference_type = std::ptrdiff_t;
  using size_type = size_t;

  range<rank> get_range() const { return extent_; }
  size_t size() const noexcept { return extent_.size(); }
  size_t byte_size() const noexcept { return size() * sizeof(T); }
  size_t get_count() const { return size(); }
  size_t get_size() const { return byte_size(); }
  bool empty() const noexcept { return size() == 0; }

  T &operator[](const id<rank> &index) const {
    return self().first()[linearize(index, self().layout())];
  }
  template <class Index, when<std::is_integral_v<Index>> = 0>
  decltype(auto) operator[](Index index) const {
    if constexpr (rank == 1) {
      return self().first()[index];
    } else {
      const range<rank> &layout = self().layout();
      const size_t row = layout[rank - 1];
      const size_t step = rank == 2 ? row : layout[1] * row;
      return subscript<T, rank - 1>{self().first() + index * step, row};
    }
  }

  T *begin() const {
    static_assert(rank == 1 || Derived::is_dense,
                  "only a one-dimensional accessor has iterators");
    return self().first();
  }
  T *end() const { return self().begin() + size(); }
  const T *cbegin() const { return self().begin(); }
  const T *cend() const { return end(); }
  auto rbegin() const { return std::reverse_iterator(end()); }
  auto rend() const { return std::reverse_iterator(self().begin()); }

protected:
  range<rank> extent_;
};

/// Lets a zero-dimensional accessor stand for its element.
template <class Derived, class T, int Dims> struct element_conversion {};
template <class Derived, class T> struct element_conversion<Derived, T, 0> {
  operator T &() const { return *static_cast<const Derived &>(*this).first(); }
  const Derived &operator=(const T &value) const {
    static_cast<T &>(*this) = value;
    return static_cast<const Derived &>(*this);
  }
};

/// A box of elements in memory, for copies and fills.
struct region {
  char *first;
  size_t element_size;
  triple extent, layout;
};

/// A box of elements in a buffer.
template <class T, int Dims>
class buffer_view : public array_view<buffer_view<T, Dims>, T, Dims>,
                    public element_conversion<buffer_view<T, Dims>, T, Dims> {
public:
  static constexpr int rank = Dims == 0 ? 1 : Dims;
  static constexpr bool is_dense = false;
  using element_conversion<buffer_view, T, Dims>::operator=;

  buffer_view() = default;
  template <class U>
  buffer_view(const buffer_view<U, Dims> &other)
      : first_(other.first()), layout_(other.layout()),
        offset_(other.get_offset()) {
    this->extent_ = other.get_range();
  }

  id<rank> get_offset() const { return offset_; }
  T *first() const { return first_; }
  const range<rank> &layout() const { return layout_; }
  region get_region() const {
    return {const_cast<char *>(reinterpret_cast<const char *>(first_)),
            sizeof(T), triple::from(this->extent_), triple::from(layout_)};
  }

  friend bool operator==(const buffer_view &a, const buffer_view &b) {
    return a.first_ == b.first_ && a.extent_ == b.extent_;
  }
  friend bool operator!=(const buffer_view &a, const buffer_view &b) {
    return !(a == b);
  }

protected:
  template <class Buffer>
  buffer_view(const Buffer &from, const range<rank> &extent,
              const id<rank> &offset, const property_list &properties)
      : layout_(from.get_range()), offset_(offset) {
    static_assert(
        std::is_convertible_v<typename Buffer::value_type(*)[], T(*)[]>,
        "the accessor's element type must be that of the buffer");
    this->extent_ = Dims == 0 ? extent * 0 + 1 : extent;
    for (int i = 0; i < rank; ++i)
      if (this->extent_[i] > layout_[i] ||
          offset[i] > layout_[i] - this->extent_[i])
        fail(errc::invalid, "the accessor's range exceeds its buffer");
    if (std::is_const_v<T> && properties.has_property<property::no_init>())
      fail(errc::invalid, "a read-only accessor cannot have no_init");
  }

  void bind(char *buffer_start) {
    first_ = reinterpret_cast<T *>(buffer_start) + linearize(offset_, layout_);
  }
  T *buffer_start() const { return first_ - linearize(offset_, layout_); }

private:
  T *first_ = nullptr;
  range<rank> layout_;
  id<rank> offset_;
};

} // namespace detail

// Expands to the constructors that take an optional range, offset and tag
// after the buffer. Each passes on to one that takes a range and an offset.
#define SYCL_ACCESSOR_CONSTRUCTOR(Class, parameters, arguments)                \
  template <class U, class Allocator>                                          \
  Class(buffer<U, rank, Allocator> &from, SYCL_UNWRAP parameters tag,          \
        const property_list &properties = {})                                  \
      : Class(from, SYCL_UNWRAP arguments, properties, tag()) {}               \
  template <class U, class Allocator>                                          \
  Class(buffer<U, rank, Allocator> &from,                                      \
        SYCL_UNWRAP parameters const property_list &properties = {})           \
      : Class(from, SYCL_UNWRAP arguments, properties, tag()) {}
#define SYCL_ACCESSOR_CONSTRUCTORS(Class, parameter, argument)                 \
  SYCL_ACCESSOR_CONSTRUCTOR(Class, (SYCL_UNWRAP parameter),                    \
                            (argument, from.get_range(), {}))                  \
  SYCL_ACCESSOR_CONSTRUCTOR(Class,                                             \
                            (SYCL_UNWRAP parameter range<rank> extent, ),      \
                            (argument, extent, {}))                            \
  SYCL_ACCESSOR_CONSTRUCTOR(                                                   \
      Class, (SYCL_UNWRAP parameter range<rank> extent, id<rank> offset, ),    \
      (argument, extent, offset))
#define SYCL_UNWRAP(...) __VA_ARGS__

template <class T, int Dims, access_mode Mode, target Target,
          access::placeholder>
class accessor : public detail::buffer_view<detail::accessed<T, Mode>, Dims> {
  using base = detail::buffer_view<detail::accessed<T, Mode>, Dims>;
  using tag = mode_target_tag_t<Mode, Target>;
  static constexpr int rank = base::rank;
  template <class, int, access_mode, target, access::placeholder>
  friend class accessor;
  friend class handler;

public:
  using typename base::value_type;
  template <access::decorated Decorated>
  using accessor_ptr = global_ptr<value_type, Decorated>;
  using base::operator=;

  accessor() = default;
  SYCL_ACCESSOR_CONSTRUCTORS(accessor, (), nullptr)
  SYCL_ACCESSOR_CONSTRUCTORS(accessor, (handler & group, ), &group)

  template <class U, access_mode OtherMode, access::placeholder Other,
            detail::when<std::is_same_v<const U, const T> &&
                         (Mode == OtherMode ||
                          (Mode == access_mode::read &&
                           OtherMode == access_mode::read_write))> = 0>
  accessor(const accessor<U, Dims, OtherMode, Target, Other> &other)
      : base(other), data_(other.data_), placeholder_(other.placeholder_) {}

  bool is_placeholder() const { return placeholder_; }
  global_ptr<value_type> get_pointer() const { return this->buffer_start(); }
  template <access::decorated Decorated>
  accessor_ptr<Decorated> get_multi_ptr() const {
    return this->buffer_start();
  }

private:
  template <class Buffer>
  accessor(Buffer &from, handler *group, const range<rank> &extent,
           const id<rank> &offset, const property_list &properties, tag)
      : base(from, extent, offset, properties), data_(&from.get_storage()),
        placeholder_(!group) {
    this->bind((group ? detail::require(*group, *data_, Mode, Target)
                      : detail::host_address(*data_)) +
               from.byte_offset());
  }

  detail::storage *data_ = nullptr;
  bool placeholder_ = false;
};

template <class T, int Dims, access_mode Mode>
class host_accessor
    : public detail::buffer_view<detail::accessed<T, Mode>, Dims> {
  using base = detail::buffer_view<detail::accessed<T, Mode>, Dims>;
  using tag = mode_tag_t<Mode>;
  static constexpr int rank = base::rank;

public:
  using typename base::value_type;
  using base::operator=;

  host_accessor() = default;
  SYCL_ACCESSOR_CONSTRUCTORS(host_accessor, (), nullptr)

  value_type *get_pointer() const { return this->buffer_start(); }

  value_type *begin() const {
    for (int i = 1; i < rank; ++i)
      if (this->extent_[i] != this->layout()[i])
        detail::fail(errc::feature_not_supported,
                     "an accessor to parts of rows has no iterators");
    return this->first();
  }
  value_type *end() const { return begin() + this->size(); }

private:
  template <class Buffer>
  host_accessor(Buffer &from, std::nullptr_t, const range<rank> &extent,
                const id<rank> &offset, const property_list &properties, tag)
      : base(from, extent, offset, properties),
        lock_(detail::acquire_on_host(from, Mode)) {
    this->bind(detail::host_address(from.get_storage()) + from.byte_offset());
  }

  detail::handle lock_;
};

#undef SYCL_ACCESSOR_CONSTRUCTOR
#undef SYCL_ACCESSOR_CONSTRUCTORS
#undef SYCL_UNWRAP

template <class T, int Dims, class Allocator, class... Args>
accessor(buffer<T, Dims, Allocator> &, const Args &...)
    -> accessor<T, Dims, detail::deduced_tag<T, Args...>::mode,
                detail::deduced_tag<T, Args...>::where>;
template <class T, int Dims, class Allocator, access_mode Mode, target Target>
accessor(buffer<T, Dims, Allocator> &, const handler &,
         mode_target_tag_t<Mode, Target>, const property_list &)
    -> accessor<T, Dims, Mode, Target>;
template <class T, int Dims, class Allocator, class... Args>
host_accessor(buffer<T, Dims, Allocator> &, const Args &...)
    -> host_accessor<T, Dims, detail::deduced_tag<T, Args...>::mode>;

template <class T, int Dims = 1>
class local_accessor
    : public detail::array_view<local_accessor<T, Dims>, T, Dims>,
      public detail::element_conversion<local_accessor<T, Dims>, T, Dims> {
public:
  static constexpr int rank = Dims == 0 ? 1 : Dims;
  static constexpr bool is_dense = true;
  template <access::decorated Decorated>
  using accessor_ptr = local_ptr<T, Decorated>;
  using detail::element_conversion<local_accessor, T, Dims>::operator=;

  local_accessor() = default;
  local_accessor(range<rank> extent, handler &group, const property_list & = {})
      : offset_(detail::reserve_local(group, detail::triple::from(extent),
                                      sizeof(T), alignof(T))) {
    this->extent_ = extent;
  }
  template <int D = Dims, detail::when<D == 0> = 0>
  local_accessor(handler &group, const property_list & = {})
      : local_accessor(range<1>(1), group) {}

  local_ptr<T> get_pointer() const { return first(); }
  template <access::decorated Decorated>
  accessor_ptr<Decorated> get_multi_ptr() const {
    return first();
  }

  T *first() const {
    return reinterpret_cast<T *>(detail::local_memory() + offset_);
  }
  const range<rank> &layout() const { return this->extent_; }

private:
  size_t offset_ = 0;
};

} // namespace sycl

#endif // SYCL_ACCESSOR_HPP
