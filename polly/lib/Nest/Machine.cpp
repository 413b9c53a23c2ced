//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the nest optimiser knows of the target.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Machine.h"
#include "polly/Nest/Options.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

static cl::opt<bool>
    Always("polly-nest-always", cl::Hidden,
           cl::desc("Transform every nest that can be, whatever its size and "
                    "the predicted gain"));

static cl::opt<bool>
    Small("polly-nest-small-tiles", cl::Hidden,
          cl::desc("Use tiny cache blocks, so that small inputs span several"));

namespace polly::nest {

/// A nest takes at most 64 KiB of stack: some for spills, the rest for buffers.
static constexpr int64_t SpillBytes = 8 << 10,
                         MaxBufferBytes = (64 << 10) - SpillBytes;
Machine::Machine(const Function &F, const TargetTransformInfo &TTI,
                 const NestOptions &Options, bool IsFrugal)
    : IsFrugal(IsFrugal), IgnoreCost(Always), SmallTiles(Small) {
  VectorBytes =
      TTI.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector) / 8;
  Registers = TTI.getNumberOfRegisters(TTI.getRegisterClassForType(true));
  auto CanMask = [&](unsigned Bits) {
    return TTI.isLegalMaskedStore(
        FixedVectorType::get(Type::getIntNTy(F.getContext(), Bits), 256 / Bits),
        Align(1), 0);
  };
  HasMasks = CanMask(32);
  HasFreeMasks = CanMask(8);
  UnfusesSums = TTI.enableOrderedReductions();
  HasGathers = TTI.supportsScalableVectors();

  // The targets' own figures are placeholders. Cores with 32 vector registers
  // are recent enough to have the larger second level.
  L1Bytes = Options.L1Bytes ? Options.L1Bytes : 32 << 10;
  L2Bytes = Options.L2Bytes ? Options.L2Bytes : Registers << 15;
  bool IsFreestanding = F.hasFnAttribute("no-builtins") ||
                        F.hasFnAttribute(Attribute::NoRedZone) ||
                        F.getParent()->getCodeModel() == CodeModel::Kernel;
  BufferBytes = IsFreestanding ? 0 : std::min(2 * L1Bytes, MaxBufferBytes);
  // Whoever asks to be warned of large frames has a small stack.
  auto Frame =
      int64_t(F.getFnAttributeAsParsedInteger("warn-stack-size", INT32_MAX));
  BufferBytes = std::clamp<int64_t>(Frame - SpillBytes, 0, BufferBytes);
}

} // namespace polly::nest
