//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Synchronous and asynchronous errors.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EXCEPTION_HPP
#define SYCL_EXCEPTION_HPP

#include <sycl/detail/common.hpp>

#include <exception>
#include <functional>
#include <string>
#include <system_error>
#include <vector>

namespace sycl {

enum class errc {
  success,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch
};

SYCL_API const std::error_category &sycl_category() noexcept;
SYCL_API std::error_code make_error_code(errc code) noexcept;

class SYCL_API exception : public virtual std::exception {
public:
  exception(std::error_code code, const std::string &message = {});
  exception(int value, const std::error_category &category,
            const std::string &message = {});
  exception(const context &where, std::error_code code,
            const std::string &message = {});
  ~exception() override;

  const std::error_code &code() const noexcept { return code_; }
  const std::error_category &category() const noexcept {
    return code_.category();
  }
  const char *what() const noexcept override;
  bool has_context() const noexcept { return context_.address() != nullptr; }
  context get_context() const;

private:
  std::error_code code_;
  detail::handle message_;
  detail::handle context_;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type &;
  using const_reference = const value_type &;
  using size_type = size_t;
  using iterator = const value_type *;
  using const_iterator = iterator;

  exception_list() = default;
  exception_list(detail::handle owner, iterator first, size_t size)
      : owner_(owner), first_(first), size_(size) {}

  size_t size() const { return size_; }
  iterator begin() const { return first_; }
  iterator end() const { return first_ + size_; }

private:
  detail::handle owner_;
  iterator first_ = nullptr;
  size_t size_ = 0;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {
[[noreturn]] SYCL_API void fail(errc code, const char *message);
} // namespace detail
} // namespace sycl

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};

#endif // SYCL_EXCEPTION_HPP
