//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds a kernel's access summary and evaluates it for one launch.
///
//===----------------------------------------------------------------------===//

#include "KernelSummary.h"
#include "Hooks.h"

#include "GlobalHandler.h"
#include "PluginInterface.h"
#include "PluginManager.h"

#include "llvm/ADT/APInt.h"

#include <cstring>
#include <optional>

using namespace deferred;
using namespace llvm::omp::access_summary;
using llvm::APInt;
using llvm::omp::target::plugin::GenericKernelTy;
using llvm::omp::target::plugin::GlobalTy;

static GenericKernelTy *findKernel(DeviceTy &Device, void *RegionId) {
  TableMap *Map = getTableMap(RegionId);
  if (!Map)
    return nullptr;
  std::scoped_lock Lock(PM->TrlTblMtx);
  __tgt_target_table *Table = Map->Table->TargetsTable[Device.DeviceID];
  if (!Table)
    return nullptr;
  return static_cast<GenericKernelTy *>(
      Table->EntriesBegin[Map->Index].Address);
}

const KernelSummary &KernelSummary::get(DeviceTy &Device, void *RegionId) {
  static auto *Known = new llvm::DenseMap<GenericKernelTy *, KernelSummary>;
  GenericKernelTy *Kernel = findKernel(Device, RegionId);
  KernelSummary &Summary = (*Known)[Kernel];
  // The name tells a kernel from one that had its address before a dlclose.
  if (!Kernel || Summary.KernelName == Kernel->getName())
    return Summary;

  Summary = KernelSummary();
  Summary.KernelName = Kernel->getName();
  GlobalTy Global(Summary.KernelName + Suffix);
  if (!llvm::errorToBool(
          Device.RTL->getGlobalHandler().getGlobalMetadataFromImage(
              Device.RTL->getDevice(Device.RTLDeviceID), Kernel->getImage(),
              Global)))
    Summary.parse({static_cast<char *>(Global.getPtr()), Global.getSize()});
  return Summary;
}

void KernelSummary::parse(llvm::StringRef Bytes) {
  Header Head;
  if (Bytes.size() < sizeof(Head))
    return;
  std::memcpy(&Head, Bytes.data(), sizeof(Head));
  Bytes = Bytes.drop_front(sizeof(Head));
  if (Bytes.size() != Head.NumParams * sizeof(Param) +
                          Head.NumFields * sizeof(Field) +
                          Head.NumNodes * sizeof(Node))
    return;

  auto Read = [&](auto &Table, uint64_t Count) {
    Table.resize(Count);
    std::memcpy(Table.data(), Bytes.data(), Table.size_in_bytes());
    Bytes = Bytes.drop_front(Table.size_in_bytes());
  };
  FollowsPointers = Head.FollowsPointers;
  Read(Params, Head.NumParams);
  Read(Fields, Head.NumFields);
  Read(Nodes, Head.NumNodes);
}

KernelSummary::Effect KernelSummary::effectThroughField(unsigned Param,
                                                        uint64_t Offset) const {
  if (Param >= Params.size())
    return {};
  for (const Field &F : Fields)
    if (F.Param == Param && (F.Offset == Offset || F.Offset == AnyOffset))
      return {F.Reads != 0, F.Writes != 0, {}};
  return {false, false, {}};
}

/// Returns nothing for a division by zero.
static std::optional<APInt> evaluate(const Node &N,
                                     llvm::ArrayRef<APInt> Earlier,
                                     llvm::ArrayRef<void *> Arguments) {
  auto Op = static_cast<Opcode>(N.Op);
  if (Op == Opcode::Constant)
    return APInt(N.Bits, N.LHS);
  if (Op == Opcode::Param)
    return APInt(64, reinterpret_cast<uintptr_t>(Arguments[N.LHS]))
        .trunc(N.Bits);

  const APInt &A = Earlier[N.LHS], &B = Earlier[N.RHS];
  switch (Op) {
  case Opcode::ZExt:
    return A.zextOrTrunc(N.Bits);
  case Opcode::SExt:
    return A.sextOrTrunc(N.Bits);
  case Opcode::Add:
    return A + B;
  case Opcode::Mul:
    return A * B;
  case Opcode::UDiv:
    return B.isZero() ? std::nullopt : std::optional(A.udiv(B));
  case Opcode::SDiv:
    return B.isZero() ? std::nullopt : std::optional(A.sdiv(B));
  case Opcode::UMin:
    return llvm::APIntOps::umin(A, B);
  case Opcode::UMax:
    return llvm::APIntOps::umax(A, B);
  case Opcode::SMin:
    return llvm::APIntOps::smin(A, B);
  case Opcode::SMax:
    return llvm::APIntOps::smax(A, B);
  case Opcode::EQ:
    return APInt(1, A == B);
  case Opcode::ULT:
    return APInt(1, A.ult(B));
  case Opcode::SLT:
    return APInt(1, A.slt(B));
  default:
    return std::nullopt;
  }
}

llvm::SmallVector<KernelSummary::Effect>
KernelSummary::effects(llvm::ArrayRef<void *> Arguments) const {
  llvm::SmallVector<Effect> Effects(Arguments.size());
  if (Params.size() != Arguments.size())
    return Effects;

  llvm::SmallVector<APInt, 32> Values;
  for (const Node &N : Nodes) {
    std::optional<APInt> Value = evaluate(N, Values, Arguments);
    if (!Value)
      break;
    Values.push_back(*Value);
  }

  for (auto [E, P, Argument] : llvm::zip_equal(Effects, Params, Arguments)) {
    E.Reads = P.Reads;
    E.Writes = P.Writes;
    if (Values.size() == Nodes.size() && P.Condition != NoNode &&
        Values[P.Condition].isOne())
      E.Overwritten = rangeOf(static_cast<char *>(Argument) +
                                  Values[P.Offset].getSExtValue(),
                              Values[P.Size].getZExtValue());
  }
  return Effects;
}
