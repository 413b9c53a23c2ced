//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which functions and nests the optimiser may touch.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Candidates.h"
#include "polly/Nest/CostModel.h"
#include "polly/Nest/Operations.h"
#include "polly/Nest/Options.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace polly::nest {

static constexpr unsigned MaxInstructions = 1500, MaxAccesses = 256;

bool isEligible(const Function &F) {
  const Triple &Target = F.getParent()->getTargetTriple();
  if (F.isDeclaration() || !(Target.isX86_64() || Target.isAArch64()) ||
      F.getDataLayout().getPointerSizeInBits() != 64 || isSwitchedOff(F) ||
      (F.hasPersonalityFn() &&
       isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn()))))
    return false;
  return none_of(
      ArrayRef{Attribute::OptimizeNone, Attribute::OptimizeForSize,
               Attribute::MinSize, Attribute::Cold, Attribute::StrictFP,
               Attribute::NoImplicitFloat, Attribute::SanitizeAddress,
               Attribute::SanitizeHWAddress, Attribute::SanitizeMemory,
               Attribute::SanitizeMemTag, Attribute::SanitizeThread,
               Attribute::SanitizeType, Attribute::SanitizeNumericalStability,
               Attribute::OptForFuzzing, Attribute::PresplitCoroutine},
      [&](Attribute::AttrKind Kind) { return F.hasFnAttribute(Kind); });
}

/// Whether a pragma has said how \p L is to be compiled.
static bool hasPragma(const Loop &L) {
  const MDNode *ID = L.getLoopID();
  return ID && any_of(drop_begin(ID->operands()), [](const MDOperand &Op) {
           auto *Node = dyn_cast<MDNode>(Op);
           auto *Name = Node && Node->getNumOperands()
                            ? dyn_cast_or_null<MDString>(Node->getOperand(0))
                            : nullptr;
           return Name &&
                  any_of(ArrayRef<StringRef>{"polly", "vectorize", "isvector",
                                             "interleave", "unroll", "distrib",
                                             "pipeline", "parallel"},
                         [&](StringRef Hint) {
                           return Name->getString()
                               .substr(strlen("llvm.loop."))
                               .starts_with(Hint);
                         });
         });
}

bool isCandidate(Nest &N, LoopInfo &LI, const TargetLibraryInfo &TLI) {
  for (const Loop *L : N.Root.getLoopsInPreorder())
    if (hasPragma(*L))
      return N.reject(L->getLoopLatch() ? &L->getLoopLatch()->back() : nullptr,
                      "a pragma says how to compile this loop, or "
                      "-fno-unroll-loops does");
  unsigned Size = 0, Accesses = 0, Writes = 0;
  for (const BasicBlock *BB : N.Root.blocks())
    for (const Instruction &I : *BB) {
      Accesses += I.mayReadOrWriteMemory();
      Writes += isa<StoreInst, MemIntrinsic>(I);
      if (++Size > MaxInstructions || Accesses > MaxAccesses ||
          Writes > MaxStatements)
        return N.reject(nullptr, "it is too large");
      // LLVM would call the library for some elements, and not for the rest.
      const auto *Call = dyn_cast<CallInst>(&I);
      if (Call && Call->getCalledFunction() && !isSquareRoot(I) &&
          TLI.isFunctionVectorizable(Call->getCalledFunction()->getName()))
        return N.reject(Call, "the vector library may round this call "
                              "differently");
    }
  LoopBlocksRPO Blocks(&N.Root);
  Blocks.perform(&LI);
  return !containsIrreducibleCFG<const BasicBlock *>(Blocks, LI) ||
         N.reject(nullptr, "its branches are too tangled");
}

/// Where LLVM vectorises `s += a * b` in order, it rounds the product in the
/// vector loop but not in the remainder, and no other order gives those bits.
/// It does not vectorise a short loop that walks down a column, unless the
/// column's stride turns out to be one.
bool keepsRounding(Nest &N, const Machine &M) {
  for (const Statement *S : N.Body) {
    if (!M.UnfusesSums || S->Loops.empty() || S->Target->uses(S->Loops.back()))
      continue;
    const IntrinsicInst *Sum = nullptr;
    walk(S->Value, [&](const Expr &E) {
      auto *Call = dyn_cast_or_null<IntrinsicInst>(E.V);
      if (Call && Call->getIntrinsicID() == Intrinsic::fmuladd &&
          E.Kind == Expr::Operation && E.Operands[2]->From == S->Target &&
          !Call->hasAllowContract())
        Sum = Call;
      return true;
    });
    if (!Sum)
      continue;
    Symbol X = S->Loops.back();
    Statements Loop;
    copy_if(N.Body, std::back_inserter(Loop),
            [&](const Statement *O) { return O->Loops == S->Loops; });
    SmallVector<const Access *, 8> Reads = S->reads();
    const auto *Column =
        find_if(Reads, [&](const Access *A) { return !A->hasShortStride(X); });
    if (M.HasGathers || codeSize(Loop) > 8 || Column == Reads.end())
      return N.reject(Sum, "on this target the rounding of this sum depends on "
                           "how it is vectorised; -ffp-contract=off or "
                           "-ffp-contract=fast would help");
    if (Polynomial Stride = (*Column)->Offset.coefficient(X);
        !Stride.isConstant())
      N.Test.Steps.emplace_back(
          step::Require{{Stride - ((*Column)->size() + 1),
                         -Stride - ((*Column)->size() + 1)}});
  }
  return true;
}

} // namespace polly::nest
