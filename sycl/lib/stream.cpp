//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Prints what a kernel wrote to a sycl::stream.
///
//===----------------------------------------------------------------------===//

#include "fiber.h"
#include "scheduler.h"

#include <sycl/handler.hpp>
#include <sycl/stream.hpp>

#include <algorithm>
#include <cstdio>
#include <map>
#include <sstream>

namespace sycl::detail {

static void apply(std::ostream &out, stream_manipulator which) {
  using manipulator = std::ios_base &(*)(std::ios_base &);
  static const manipulator same_in_std[] = {
      nullptr,          std::dec,      std::hex,        std::oct,
      std::noshowbase,  std::showbase, std::noshowpos,  std::showpos,
      nullptr,          std::fixed,    std::scientific, std::hexfloat,
      std::defaultfloat};
  if (which == stream_manipulator::endl)
    out << '\n';
  else if (which != stream_manipulator::flush)
    out << same_in_std[static_cast<int>(which)];
}

static void format(std::ostream &out, const stream_record &record) {
  const std::uint64_t bits = record.bits;
  switch (record.type) {
  case stream_record::character:
    out.put(static_cast<char>(bits));
    break;
  case stream_record::signed_integer:
    out << static_cast<std::int64_t>(bits);
    break;
  case stream_record::unsigned_integer:
    out << bits;
    break;
  case stream_record::single_real:
    out << bit_cast<float>(static_cast<std::uint32_t>(bits));
    break;
  case stream_record::double_real:
    out << bit_cast<double>(bits);
    break;
  case stream_record::pointer:
    out << reinterpret_cast<const void *>(bits);
    break;
  case stream_record::manipulator:
    apply(out, static_cast<stream_manipulator>(bits));
    break;
  case stream_record::precision:
    out.precision(static_cast<int>(bits));
    break;
  case stream_record::width:
    out.width(static_cast<int>(bits));
    break;
  }
}

static void print(device_impl &where, const stream_log &log) {
  std::uint32_t count = 0;
  where.copy(&count, log.count, sizeof(count));
  if (count == 0)
    return;
  std::vector<stream_record> records(std::min(count, log.capacity));
  where.copy(records.data(), log.records,
             records.size() * sizeof(stream_record));
  std::map<std::uint32_t, std::vector<stream_record>> by_writer;
  for (const stream_record &record : records)
    by_writer[record.writer].push_back(record);
  for (const auto &[writer, own] : by_writer) {
    std::ostringstream out;
    for (const stream_record &record : own)
      format(out, record);
    const std::string text = out.str();
    std::fwrite(text.data(), 1, text.size(), stdout);
  }
  std::fflush(stdout);
}

stream_log open_stream(handler &group, size_t characters) {
  // Most records make a character or more. The rest are manipulators.
  const auto capacity =
      static_cast<std::uint32_t>(2 * std::min<size_t>(characters, 1 << 29));
  device_impl &where = *group.impl().queue->device;
  const std::shared_ptr<void> memory = allocate_owned(
      where, (capacity + 1) * sizeof(stream_record), alignof(stream_record));
  const stream_log log{static_cast<std::uint32_t *>(memory.get()),
                       static_cast<stream_record *>(memory.get()) + 1,
                       capacity};
  const std::uint32_t zero = 0;
  where.copy(log.count, &zero, sizeof(zero));
  group.impl().work->epilogues.emplace_back(
      [&where, log, memory] { print(where, log); });
  return log;
}

// Work-items that share a fibre run one after another.
std::uint32_t stream_writer() { return fiber::current().number; }

} // namespace sycl::detail
