//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The SPIR-V images that the program and its libraries carry.
///
//===----------------------------------------------------------------------===//

#include "images.h"

#include <sycl/detail/common.hpp>

#include <cstring>
#include <map>
#include <mutex>

namespace sycl::detail {
namespace {

// These two are laid out by SYCLWrapper in LLVM's OffloadWrapper.cpp.
struct wrapped_image {
  std::uint16_t version;
  std::uint8_t offload_kind, format;
  const char *target, *compile_options, *link_options;
  const char *begin, *end;
  const void *entries[2], *properties[2];
};

struct wrapped_binary {
  std::uint16_t version, image_count;
  const wrapped_image *images;
};

/// An image is read only once an OpenCL device needs a kernel.
struct image_table {
  std::mutex mutex;
  std::map<const wrapped_image *, std::shared_ptr<const spirv_image>> images;
};

image_table &registered() {
  static auto &table = *new image_table;
  return table;
}

std::shared_ptr<const spirv_image> read_image(const wrapped_image &wrapped) {
  constexpr std::uint32_t magic = 0x07230203, op_entry_point = 15;
  constexpr size_t header_words = 5, name_operand = 3;
  const auto image = std::make_shared<spirv_image>();
  std::vector<std::uint32_t> &words = image->words;
  words.resize((wrapped.end - wrapped.begin) / 4);
  if (words.size() < header_words)
    return image;
  std::memcpy(words.data(), wrapped.begin, words.size() * 4);
  for (size_t at = header_words; words[0] == magic && at < words.size();) {
    const size_t length = words[at] >> 16;
    if (length == 0 || length > words.size() - at)
      break;
    if ((words[at] & 0xffff) == op_entry_point && length > name_operand) {
      const auto *name =
          reinterpret_cast<const char *>(&words[at + name_operand]);
      image->entry_points.emplace(name,
                                  strnlen(name, (length - name_operand) * 4));
    }
    at += length;
  }
  return image;
}

} // namespace

std::shared_ptr<const spirv_image> find_image(const char *kernel_name) {
  const std::lock_guard lock(registered().mutex);
  for (auto &[wrapped, image] : registered().images) {
    if (!image)
      image = read_image(*wrapped);
    if (image->entry_points.count(kernel_name) != 0)
      return image;
  }
  return nullptr;
}

extern "C" SYCL_API void __sycl_register_lib(const wrapped_binary *binary) {
  const std::lock_guard lock(registered().mutex);
  for (unsigned i = 0; i < binary->image_count; ++i) {
    // Only the vendor's back end reads an FPGA image.
    const char *target = binary->images[i].target;
    if (!target || !std::strstr(target, "-altera-"))
      registered().images.emplace(&binary->images[i], nullptr);
  }
}

extern "C" SYCL_API void __sycl_unregister_lib(const wrapped_binary *binary) {
  const std::lock_guard lock(registered().mutex);
  for (unsigned i = 0; i < binary->image_count; ++i)
    registered().images.erase(&binary->images[i]);
}

} // namespace sycl::detail
