//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Collects a command group into a command.
///
//===----------------------------------------------------------------------===//

#include "storage.h"

#include <sycl/handler.hpp>

#include <algorithm>
#include <cstring>

namespace sycl {
namespace detail {
namespace {

device_impl &device_of(const handler &group) {
  return *group.impl().queue->device;
}

/// Steps through the bytes of a region, one contiguous run at a time.
class region_cursor {
public:
  explicit region_cursor(const region &box) : box_(box) {
    run_ = box.extent.at[2] * box.element_size;
    if (box.extent.at[2] == box.layout.at[2]) {
      run_ *= box.extent.at[1];
      if (box.extent.at[1] == box.layout.at[1])
        run_ *= box.extent.at[0];
    }
  }

  size_t size() const { return box_.extent.product() * box_.element_size; }
  size_t contiguous(size_t position) const { return run_ - position % run_; }
  char *at(size_t position) const {
    const id<3> index =
        delinearize(position / box_.element_size, box_.extent.to<range<3>>());
    return box_.first +
           linearize(index, box_.layout.to<range<3>>()) * box_.element_size +
           position % box_.element_size;
  }

private:
  region box_;
  size_t run_;
};

void check_address(const region &box) {
  if (!box.first && box.extent.product() != 0)
    fail(errc::invalid, "cannot copy or fill through a null pointer");
}

} // namespace

char *require(handler &group, storage &data, access_mode mode, target where) {
  device_impl *location = &device_of(group);
  if (where == target::host_task || location->is_native())
    location = nullptr;
  char *address = data.address(location);
  group.impl().work->requirements.push_back(
      {data.shared_from_this(), location, mode != access_mode::read});
  return address;
}

size_t reserve_local(handler &group, const triple &extent, size_t element_size,
                     size_t alignment) {
  payload &work = *group.impl().work;
  const size_t bytes = checked_size(extent, element_size);
  const size_t offset =
      (work.local_bytes + alignment - 1) / alignment * alignment;
  const size_t limit = device_of(group).facts.local_mem_size;
  if (bytes > limit || offset > limit - bytes)
    throw exception(errc::memory_allocation,
                    "the kernel needs more than the device's " +
                        std::to_string(limit) + " bytes of local memory");
  work.local_bytes = offset + bytes;
  work.local_alignment = std::max(work.local_alignment, alignment);
  return offset;
}

} // namespace detail

using namespace detail;

void handler::depends_on(const event &earlier) {
  if (earlier.impl().address())
    command_.work->dependences.push_back(earlier.impl().share<command>());
}

void handler::depends_on(const std::vector<event> &earlier) {
  for (const event &one : earlier)
    depends_on(one);
}

void handler::begin_command() {
  if (std::exchange(command_.work->has_command, true))
    fail(errc::invalid, "a command group can hold only one command");
}

void handler::keep(const handle &owner) {
  command_.work->kept.push_back(owner);
}

void *handler::allocate_temporary(size_t bytes, size_t alignment) {
  const handle memory(allocate_owned(device_of(*this), bytes, alignment));
  keep(memory);
  return memory.address();
}

void handler::require_placeholder(storage &data, access_mode mode,
                                  target where) {
  if (detail::require(*this, data, mode, where) != data.address(nullptr))
    fail(errc::feature_not_supported,
         "placeholder accessors work only on the built-in devices");
}

void handler::check_nd_range(const triple &global, const triple &local) const {
  const device_facts &facts = device_of(*this).facts;
  for (int i = 0; i < 3; ++i) {
    if (local.at[i] == 0 || global.at[i] % local.at[i] != 0)
      throw exception(errc::nd_range,
                      "the global size " + std::to_string(global.at[i]) +
                          " is not a multiple of the work-group size " +
                          std::to_string(local.at[i]));
    if (local.at[i] > facts.max_work_item_sizes.at[i] ||
        local.product() > facts.max_work_group_size)
      throw exception(errc::nd_range,
                      "the work-group is too large: the device's limit is " +
                          std::to_string(facts.max_work_group_size));
  }
}

void handler::add_kernel(const kernel_code &code, const void *object,
                         const launch_shape &shape, size_t slot_size) {
  payload &work = *command_.work;
  kernel_launch launch{code, shape, 0, 1, nullptr};
  checked_size(shape.count, shape.group_size.product());
  if (shape.kind == launch_kind::nd_range) {
    launch.shape.scratch_offset =
        reserve_local(*this, shape.group_size, slot_size, 64);
    launch.local_bytes = work.local_bytes;
    launch.local_alignment = work.local_alignment;
  } else if (work.kernels.empty() && work.local_bytes != 0) {
    fail(errc::kernel_argument, "only an nd_range kernel has local memory");
  }
  launch.object =
      allocate_owned(cpu_device(), code.object_size, code.object_alignment);
  std::memcpy(launch.object.get(), object, code.object_size);
  device_of(*this).prepare(launch);
  work.kernels.push_back(std::move(launch));
}

void handler::set_host_task(const handle &task, void (*call)(void *)) {
  begin_command();
  for (const requirement &need : command_.work->requirements)
    if (need.location)
      fail(errc::feature_not_supported,
           "a host task on an OpenCL queue needs accessors for "
           "target::host_task");
  command_.kind = command::role::host_task;
  command_.work->action = [task, call] { call(task.address()); };
}

void handler::memcpy(void *to, const void *from, size_t bytes) {
  copy_region(dense(to, 1, bytes), dense(from, 1, bytes));
}

void handler::memset(void *to, int value, size_t bytes) {
  fill(to, static_cast<unsigned char>(value), bytes);
}

void handler::copy_region(const region &to, const region &from) {
  begin_command();
  check_address(to);
  check_address(from);
  const region_cursor output(to), input(from);
  if (output.size() < input.size())
    fail(errc::invalid, "the destination of the copy is too small");
  command_.work->action = [&dev = device_of(*this), output, input] {
    for (size_t at = 0; at < input.size();) {
      const size_t bytes =
          std::min(output.contiguous(at), input.contiguous(at));
      dev.copy(output.at(at), input.at(at), bytes);
      at += bytes;
    }
  };
}

void handler::fill_region(const region &to, const void *pattern) {
  begin_command();
  check_address(to);
  const region_cursor output(to);
  command_.work->action =
      [&dev = device_of(*this), output,
       one = std::string(static_cast<const char *>(pattern), to.element_size)] {
        std::string block = one;
        while (block.size() < std::min<size_t>(output.size(), 256 << 10))
          block += block;
        for (size_t at = 0; at < output.size();) {
          const size_t bytes = std::min(output.contiguous(at), block.size());
          dev.copy(output.at(at), block.data(), bytes);
          at += bytes;
        }
      };
}

} // namespace sycl
