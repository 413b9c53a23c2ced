//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A device buffer that outlives the target region which mapped it.
///
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_DEFERRED_DEVICECOPY_H
#define OMPTARGET_DEFERRED_DEVICECOPY_H

#include "RangeSet.h"

#include "device.h"
#include "omptarget.h"

#include <memory>

namespace deferred {

/// Mirrors a range of host memory, and knows for each byte which side holds
/// the value that the program expects to find on the host.
class DeviceCopy {
public:
  /// Returns null if the device has no room.
  static std::unique_ptr<DeviceCopy> create(DeviceTy &Device, Range Host,
                                            map_var_info_t Name);
  DeviceCopy(const DeviceCopy &) = delete;
  DeviceCopy &operator=(const DeviceCopy &) = delete;
  /// Frees the buffer without copying it back.
  ~DeviceCopy();

  DeviceTy &device() const { return Device; }
  Range host() const { return Host; }
  uintptr_t deviceAddress(uintptr_t HostAddress) const {
    return Buffer + (HostAddress - Host.start());
  }

  /// Whether this can stand in for a new buffer for \p R on \p Other.
  bool canServe(const DeviceTy &Other, Range R) const;

  /// Start to bring the device's, or the host's, part of \p R up to date.
  void startUpload(Range R);
  void startDownload(Range R);
  /// Waits for the transfers that were started.
  void wait();

  /// Returns once the host can read, or write, \p R.
  void prepareForHost(Range R, bool Write);

  /// Records that a kernel wrote \p R, and whether the host is to see that.
  void noteKernelWrite(Range R, bool CopiedBack);

  /// Gives the buffer away to an entry of the mapping table.
  void release() { Buffer = 0; }

private:
  DeviceCopy(DeviceTy &Device, Range Host, uintptr_t Buffer,
             map_var_info_t Name);

  DeviceTy &Device;
  Range Host;
  uintptr_t Buffer;
  /// Names the variable in LIBOMPTARGET_INFO's messages.
  HostDataToTargetTy Label;
  RangeSet StaleOnHost, StaleOnDevice;
  AsyncInfoTy Queue;
  bool Downloading = false;
  /// Host accesses that needed a transfer since a kernel last wrote.
  unsigned NumMisses = 0;
};

} // namespace deferred

#endif // OMPTARGET_DEFERRED_DEVICECOPY_H
