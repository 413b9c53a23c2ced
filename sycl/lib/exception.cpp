//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Exceptions, and the names in their messages.
///
//===----------------------------------------------------------------------===//

#include "device_impl.h"

#include <cstdlib>
#include <cstring>

#include <cxxabi.h>

namespace sycl {
namespace {

class category final : public std::error_category {
  const char *name() const noexcept override { return "sycl"; }
  std::string message(int code) const override {
    static const char *const names[] = {"success",
                                        "runtime",
                                        "kernel",
                                        "accessor",
                                        "nd_range",
                                        "event",
                                        "kernel_argument",
                                        "build",
                                        "invalid",
                                        "memory_allocation",
                                        "platform",
                                        "profiling",
                                        "feature_not_supported",
                                        "kernel_not_supported",
                                        "backend_mismatch"};
    return static_cast<size_t>(code) < std::size(names) ? names[code]
                                                        : "unknown";
  }
};

} // namespace

const std::error_category &sycl_category() noexcept {
  static const category instance;
  return instance;
}

std::error_code make_error_code(errc code) noexcept {
  return {static_cast<int>(code), sycl_category()};
}

exception::exception(std::error_code code, const std::string &message)
    : code_(code), message_(std::make_shared<std::string>(
                       message.empty() ? code.message() : message)) {}

exception::exception(int value, const std::error_category &category,
                     const std::string &message)
    : exception(std::error_code(value, category), message) {}

exception::exception(const context &where, std::error_code code,
                     const std::string &message)
    : exception(code, message) {
  context_ = where.impl();
}

exception::~exception() = default;

const char *exception::what() const noexcept {
  return message_.as<std::string>().c_str();
}

context exception::get_context() const {
  if (!has_context())
    detail::fail(errc::invalid, "the exception has no context");
  return context(context_);
}

void detail::fail(errc code, const char *message) {
  throw exception(code, message);
}

std::string detail::readable_name(const char *stable_name) {
  // The name is that of the type's typeinfo name, "_ZTS" and the type. A type
  // that is local to its file has a suffix of hex digits after an underscore.
  if (std::strncmp(stable_name, "_ZTS", std::strlen("_ZTS")) != 0)
    return stable_name;
  const char *type = stable_name + std::strlen("_ZTS");
  const std::string whole(type);
  for (const std::string &mangled :
       {whole, whole.substr(0, whole.rfind('_'))}) {
    const std::unique_ptr<char, void (*)(void *)> text(
        abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr),
        std::free);
    if (text)
      return text.get();
  }
  return stable_name;
}

} // namespace sycl
