//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the copies of a buffer coherent, and its uses in order.
///
//===----------------------------------------------------------------------===//

#include "storage.h"

#include <algorithm>
#include <cstring>

namespace sycl::detail {

static char *new_replica(device_impl &where, size_t bytes, size_t alignment) {
  return static_cast<char *>(allocate_or_throw(where, bytes, alignment));
}

storage::storage(size_t bytes, size_t alignment, void *borrowed)
    : bytes_(bytes), alignment_(alignment),
      host_{borrowed ? static_cast<char *>(borrowed)
                     : new_replica(cpu_device(), bytes, alignment),
            true},
      borrowed_(borrowed != nullptr) {}

storage::~storage() {
  if (!borrowed_)
    cpu_device().release(host_.address);
  for (const auto &[where, copy] : devices_)
    where->release(copy.address);
}

bool storage::was_written() {
  const std::lock_guard lock(mutex_);
  return written_;
}

char *storage::address(device_impl *location) {
  const std::lock_guard lock(mutex_);
  exposed_ = true;
  if (!location)
    return host_.address;
  if (devices_.count(location) == 0)
    devices_.emplace(
        location, replica{new_replica(*location, bytes_, alignment_), false});
  return devices_[location].address;
}

void storage::stop_borrowing() {
  const std::lock_guard lock(mutex_);
  if (!borrowed_ || exposed_)
    return;
  char *own = new_replica(cpu_device(), bytes_, alignment_);
  std::memcpy(own, host_.address, bytes_);
  host_.address = own;
  borrowed_ = false;
}

void storage::make_current(device_impl *location, bool writes) {
  const std::lock_guard lock(mutex_);
  replica &wanted = location ? devices_.at(location) : host_;
  if (!wanted.current) {
    // Data moves between two devices through the host.
    for (const auto &[where, copy] : devices_) {
      if (copy.current && !host_.current) {
        where->copy(host_.address, copy.address, bytes_);
        host_.current = true;
      }
    }
    if (location)
      location->copy(wanted.address, host_.address, bytes_);
  }
  if (writes) {
    written_ = true;
    host_.current = false;
    for (auto &[where, copy] : devices_)
      copy.current = false;
  }
  wanted.current = true;
}

void storage::order(const std::shared_ptr<command> &work, bool writes,
                    std::vector<std::shared_ptr<command>> &earlier) {
  if (writer_)
    earlier.push_back(writer_);
  if (writes) {
    earlier.insert(earlier.end(), readers_.begin(), readers_.end());
    readers_.clear();
    writer_ = work;
    return;
  }
  // Forget finished readers only when the list is full, and leave it half
  // empty, so that each costs a constant time.
  if (readers_.size() == readers_.capacity()) {
    readers_.erase(std::remove_if(readers_.begin(), readers_.end(),
                                  std::mem_fn(&command::is_complete)),
                   readers_.end());
    readers_.reserve(2 * readers_.size());
  }
  readers_.push_back(work);
}

void storage::wait() {
  scheduler_lock lock(scheduler_mutex);
  block_until(lock, [this] {
    while (!readers_.empty() && readers_.back()->is_complete())
      readers_.pop_back();
    return readers_.empty() && (!writer_ || writer_->is_complete());
  });
}

} // namespace sycl::detail
