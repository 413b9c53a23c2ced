//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps a device copy and the host's memory coherent.
///
//===----------------------------------------------------------------------===//

#include "DeviceCopy.h"
#include "Hooks.h"

#include "llvm/Support/Alignment.h"

using namespace deferred;

/// A transfer has a fixed cost, so after this many pieces all is moved at once.
static constexpr unsigned MaxPieces = 16;

/// The most that an allocation on any device is aligned to.
static constexpr uint64_t MaxDeviceAlignment = 256;

std::unique_ptr<DeviceCopy> DeviceCopy::create(DeviceTy &Device, Range Host,
                                               map_var_info_t Name) {
  void *HostPtr = toPointer(Host.start());
  auto Size = static_cast<int64_t>(Host.size());
  void *Buffer = Device.allocData(Size, HostPtr);
  if (!Buffer)
    return nullptr;
  checkOutcome(Device.notifyDataMapped(HostPtr, Size));
  return std::unique_ptr<DeviceCopy>(
      new DeviceCopy(Device, Host, reinterpret_cast<uintptr_t>(Buffer), Name));
}

DeviceCopy::DeviceCopy(DeviceTy &Device, Range Host, uintptr_t Buffer,
                       map_var_info_t Name)
    : Device(Device), Host(Host), Buffer(Buffer),
      Label(Host.start(), Host.start(), Host.end(), Buffer, Buffer,
            /*UseHoldRefCount=*/false, Name),
      Queue(Device) {
  StaleOnDevice.insert(Host);
}

DeviceCopy::~DeviceCopy() {
  wait();
  if (!Buffer)
    return;
  checkOutcome(Device.deleteData(toPointer(Buffer)));
  checkOutcome(Device.notifyDataUnmapped(toPointer(Host.start())));
}

bool DeviceCopy::canServe(const DeviceTy &Other, Range R) const {
  // A kernel may rely on its section being as aligned as it is on the host.
  uint64_t Alignment = llvm::MinAlign(R.start(), MaxDeviceAlignment);
  return &Device == &Other && Host.contains(R) &&
         (R.start() - Host.start()) % Alignment == 0;
}

void DeviceCopy::startUpload(Range R) {
  for (Range Part : StaleOnDevice.take(R))
    checkOutcome(Device.submitData(
        toPointer(deviceAddress(Part.start())), toPointer(Part.start()),
        static_cast<int64_t>(Part.size()), Queue, &Label));
}

void DeviceCopy::startDownload(Range R) {
  for (Range Part : StaleOnHost.take(R)) {
    Downloading = true;
    checkOutcome(Device.retrieveData(
        toPointer(Part.start()), toPointer(deviceAddress(Part.start())),
        static_cast<int64_t>(Part.size()), Queue, &Label));
  }
}

void DeviceCopy::wait() {
  checkOutcome(Queue.synchronize());
  Downloading = false;
}

void DeviceCopy::prepareForHost(Range R, bool Write) {
  R = intersection(R, Host);
  if (StaleOnHost.intersects(R))
    startDownload(++NumMisses > MaxPieces ? Host : R);
  if (Write && StaleOnDevice.size() >= MaxPieces) {
    R = Host;
    startDownload(R);
  }
  if (Write || Downloading)
    wait();
  if (Write)
    StaleOnDevice.insert(R);
}

void DeviceCopy::noteKernelWrite(Range R, bool CopiedBack) {
  NumMisses = 0;
  if (CopiedBack) {
    StaleOnDevice.take(R);
    StaleOnHost.insert(R);
  } else {
    StaleOnDevice.insert(R);
  }
}
