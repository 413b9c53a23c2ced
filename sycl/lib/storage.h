//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The memory behind a buffer, with a copy for each device that needs one.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_LIB_STORAGE_H
#define SYCL_LIB_STORAGE_H

#include "scheduler.h"

#include <map>

namespace sycl::detail {

class storage : public std::enable_shared_from_this<storage> {
public:
  /// Works in \p borrowed, or in memory of its own if that is null.
  storage(size_t bytes, size_t alignment, void *borrowed);
  storage(const storage &) = delete;
  storage &operator=(const storage &) = delete;
  ~storage();

  size_t size() const { return bytes_; }
  bool was_written();

  /// The address of the copy at \p location, which is null for the host. It
  /// does not change once it has been asked for.
  char *address(device_impl *location);
  /// Moves to memory of its own, unless an accessor has the address already.
  void stop_borrowing();
  /// Brings the copy at \p location up to date. A write outdates the others.
  void make_current(device_impl *location, bool writes);

  /// Records a use by \p work, and adds the commands that must precede it to
  /// \p earlier. The caller holds the scheduler's lock.
  void order(const std::shared_ptr<command> &work, bool writes,
             std::vector<std::shared_ptr<command>> &earlier);
  /// Waits for all the commands that use the buffer.
  void wait();

private:
  struct replica {
    char *address = nullptr;
    bool current = false;
  };

  const size_t bytes_, alignment_;

  std::mutex mutex_;
  replica host_;
  std::map<device_impl *, replica> devices_;
  bool borrowed_, exposed_ = false, written_ = false;

  // Guarded by the scheduler's lock.
  std::shared_ptr<command> writer_;
  std::vector<std::shared_ptr<command>> readers_;
};

} // namespace sycl::detail

#endif // SYCL_LIB_STORAGE_H
