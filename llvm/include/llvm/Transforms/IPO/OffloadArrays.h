//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Recovers what each OpenMP kernel launch and each data begin, end and update
/// maps, from the arrays that it hands to libomptarget.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_IPO_OFFLOADARRAYS_H
#define LLVM_TRANSFORMS_IPO_OFFLOADARRAYS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/PassManager.h"

#include <optional>

namespace llvm {
class CallBase;
class StoreInst;
class Value;

namespace omp {

/// One element of each offload array. What is not known is null.
struct MapEntry {
  Value *Base = nullptr;
  Value *Pointer = nullptr;
  Value *Size = nullptr;
  /// The source location string. A null pointer constant if there is none.
  Value *Name = nullptr;
  /// A null pointer constant if there is none.
  Value *Mapper = nullptr;
  std::optional<OpenMPOffloadMappingFlags> Type;
  /// The store of Base, if one store is all that writes it.
  StoreInst *BaseStore = nullptr;

  /// Whether the type is known, and has one of \p Flags.
  bool hasAny(OpenMPOffloadMappingFlags Flags) const {
    return Type && static_cast<uint64_t>(*Type & Flags);
  }
  /// Whether Base, Pointer and Size are known and name all that is mapped.
  LLVM_ABI bool isFullyKnown() const;
  /// The list item as the source spells it, or nothing.
  LLVM_ABI StringRef sourceName() const;
};

struct OffloadCall {
  enum KindTy : uint8_t { Launch, Begin, End, Update };

  /// Operands that all kinds have, and then those of the data operations.
  enum : uint8_t { DeviceArg = 1, CountArg, BasesArg, PointersArg, SizesArg };
  enum : uint8_t { TypesArg = SizesArg + 1, NamesArg, MappersArg };
  /// Operands of a launch.
  enum : uint8_t { RegionIdArg = 4, KernelArgumentsArg };

  KindTy Kind;
  /// Whether it is known not to be `nowait`.
  bool IsBlocking;
  /// Nothing if even their number is unknown.
  std::optional<SmallVector<MapEntry, 4>> Entries;

  /// The kind of libomptarget's entry point \p Callee.
  LLVM_ABI static std::optional<KindTy> kindOf(const Function *Callee);
};

struct OffloadArrayInfo {
  MapVector<CallBase *, OffloadCall> Calls;
  /// The allocas that only pass arguments to these calls.
  SmallPtrSet<const Value *, 16> Arrays;
};

} // namespace omp

class OffloadArrayAnalysis : public AnalysisInfoMixin<OffloadArrayAnalysis> {
  friend AnalysisInfoMixin<OffloadArrayAnalysis>;
  LLVM_ABI static AnalysisKey Key;

public:
  using Result = omp::OffloadArrayInfo;
  LLVM_ABI Result run(Function &F, FunctionAnalysisManager &FAM);
};

struct OffloadArrayPrinterPass : PassInfoMixin<OffloadArrayPrinterPass> {
  LLVM_ABI PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }
};

} // namespace llvm

#endif // LLVM_TRANSFORMS_IPO_OFFLOADARRAYS_H
