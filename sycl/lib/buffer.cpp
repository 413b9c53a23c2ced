//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A buffer's lifetime and write-back, and access to it from the host.
///
//===----------------------------------------------------------------------===//

#include "storage.h"

#include <sycl/accessor.hpp>

#include <cstring>

namespace sycl::detail {
namespace {

/// Lives as long as the user's copies of a buffer and its host accessors do.
/// Commands hold only the storage.
struct buffer_impl {
  std::shared_ptr<storage> data;
  bool has_host_data = false, write_back = true;
  /// Where the content goes in the end: to the sink if there is one.
  void *destination = nullptr;
  void (*sink)(void *, const void *, size_t) = nullptr;
  handle sink_state, owner;

  ~buffer_impl() {
    try {
      finish();
    } catch (const exception &) {
      // The program cannot go on as if it had its data.
      print_error(std::current_exception());
      std::terminate();
    }
  }

  void finish() const {
    const bool delivers = write_back && (sink || destination);
    if (!has_host_data && !delivers)
      return;
    data->wait();
    if (!delivers || !data->was_written())
      return;
    data->make_current(nullptr, false);
    const char *content = data->address(nullptr);
    if (sink)
      sink(sink_state.address(), content, data->size());
    else if (content != destination)
      std::memcpy(destination, content, data->size());
  }
};

struct host_access {
  handle buffer;
  std::shared_ptr<command> access = std::make_shared<command>();

  ~host_access() { end_host_access(access); }
};

buffer_impl &whole_buffer(const buffer_base &buffer) {
  if (buffer.is_sub_buffer())
    fail(errc::feature_not_supported,
         "a sub-buffer is written back only with its parent");
  return buffer.impl().as<buffer_impl>();
}

} // namespace

buffer_base::buffer_base(const triple &extent, size_t element_size,
                         size_t alignment, const void *elements, bool writable,
                         const property_list &properties) {
  const size_t bytes = checked_size(extent, element_size);
  const auto self = std::make_shared<buffer_impl>();
  void *borrowed = writable ? const_cast<void *>(elements) : nullptr;
  self->data = std::make_shared<storage>(bytes, alignment, borrowed);
  self->destination = borrowed;
  self->has_host_data = elements != nullptr;
  if (elements && !writable)
    std::memcpy(self->data->address(nullptr), elements, bytes);
  impl_ = handle(self);
  properties_ = properties;
}

storage &buffer_base::get_storage() const {
  return *impl_.as<buffer_impl>().data;
}

void *buffer_base::host_data() const { return host_address(get_storage()); }

void buffer_base::keep(const handle &owner) {
  impl_.as<buffer_impl>().owner = owner;
}

void buffer_base::set_write_back(bool enabled) {
  whole_buffer(*this).write_back = enabled;
  if (!enabled)
    get_storage().stop_borrowing();
}

void buffer_base::redirect(const handle &state,
                           void (*sink)(void *, const void *, size_t)) {
  buffer_impl &self = whole_buffer(*this);
  self.data->stop_borrowing();
  self.destination = nullptr;
  self.sink = sink;
  self.sink_state = state;
}

char *host_address(storage &data) { return data.address(nullptr); }

handle acquire_on_host(const buffer_base &buffer, access_mode mode) {
  storage &data = buffer.get_storage();
  const bool writes = mode != access_mode::read;
  const auto held = std::make_shared<host_access>();
  held->buffer = buffer.impl();
  command &access = *held->access;
  access.kind = command::role::host_access;
  access.work->requirements.push_back(
      {data.shared_from_this(), nullptr, writes});
  enqueue(held->access);
  {
    scheduler_lock lock(scheduler_mutex);
    block_until(lock, [&] {
      return access.status == info::event_command_status::running;
    });
  }
  data.make_current(nullptr, writes);
  return handle(held);
}

} // namespace sycl::detail
