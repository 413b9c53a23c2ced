//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The instructions that a nest may hold.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Operations.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include <cerrno>

using namespace llvm;

namespace polly::nest {

MemoryLocation wholeObject(const Instruction &I) {
  if (const auto *Block = dyn_cast<MemIntrinsic>(&I))
    return MemoryLocation::getBeforeOrAfter(Block->getRawDest());
  // Of an access's tags, only its type holds across iterations.
  AAMDNodes Tags;
  Tags.TBAA = I.getMetadata(LLVMContext::MD_tbaa);
  return MemoryLocation::getBeforeOrAfter(getLoadStorePointerOperand(&I), Tags);
}

bool isDataType(const Type *Ty) {
  return Ty->isFloatTy() || Ty->isDoubleTy() ||
         (Ty->isIntegerTy() &&
          is_contained({1U, 8U, 16U, 32U, 64U}, Ty->getIntegerBitWidth()));
}

/// The name of the maths function that \p Call calls, less its `f`.
static StringRef mathName(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || Call.isNoBuiltin() ||
      Call.arg_size() != 1 || !Call.getType()->isFloatingPointTy() ||
      Call.getArgOperand(0)->getType() != Call.getType())
    return "";
  StringRef Name = Callee->getName();
  return !Call.getType()->isFloatTy() || Name.consume_back("f") ? Name : "";
}

int errnoOf(const CallInst &Call) {
  MemoryEffects Effects = Call.getMemoryEffects();
  if (Effects.doesNotAccessMemory() || !Effects.onlyWritesMemory())
    return 0;
  return StringSwitch<int>(mathName(Call))
      .Cases({"sqrt", "acos", "acosh"}, EDOM)
      .Cases({"exp", "exp2", "expm1", "cosh", "sinh", "tanh"}, ERANGE)
      .Cases({"sin", "cos"}, EDOM)
      .Default(0);
}

static bool isComplexProduct(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() && Call.arg_size() == 4 &&
         (Callee->getName() == "__muldc3" || Callee->getName() == "__mulsc3");
}

CallInst *complexProductOf(const Value *Part) {
  if (!isa_and_present<ExtractValueInst, ExtractElementInst>(Part) ||
      !all_of(drop_begin(cast<User>(Part)->operands()), IsaPred<Constant>))
    return nullptr;
  auto *Call = dyn_cast<CallInst>(cast<User>(Part)->getOperand(0));
  return Call && isComplexProduct(*Call) ? Call : nullptr;
}

bool isSquareRoot(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && (Call->getIntrinsicID() == Intrinsic::sqrt ||
                  mathName(*Call) == "sqrt");
}

bool isRepeatable(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!isDataType(I.getType()) ||
      !all_of(Call ? Call->args() : I.operands(),
              [](const Use &U) { return isDataType(U->getType()); }))
    return false;
  if (!Call)
    return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
               FreezeInst>(I);
  return isTriviallyVectorizable(Call->getIntrinsicID()) || errnoOf(*Call) ||
         (Call->doesNotAccessMemory() &&
          is_contained({"sqrt", "cbrt", "erf", "erfc", "expm1", "log1p",
                        "asinh", "acosh", "atanh", "tgamma"},
                       mathName(*Call)));
}

bool isCalledPerLane(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || isSquareRoot(I))
    return false;
  switch (Call->getIntrinsicID()) {
  case Intrinsic::fmuladd:
  case Intrinsic::fma:
  case Intrinsic::fabs:
  case Intrinsic::copysign:
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
  case Intrinsic::minimum:
  case Intrinsic::maximum:
  case Intrinsic::minimumnum:
  case Intrinsic::maximumnum:
  case Intrinsic::floor:
  case Intrinsic::ceil:
  case Intrinsic::trunc:
  case Intrinsic::rint:
  case Intrinsic::nearbyint:
  case Intrinsic::round:
  case Intrinsic::roundeven:
    return false;
  default:
    return !isa<IntrinsicInst>(Call) || !Call->getType()->isIntegerTy() ||
           Call->getArgOperand(0)->getType() != Call->getType();
  }
}

const char *obstacle(const Instruction &I) {
  if (I.isVolatile() || I.isAtomic())
    return "it has a volatile or atomic access";
  if (isa<LoadInst, StoreInst>(I)) {
    Type *Ty = getLoadStoreType(&I);
    if ((isDataType(Ty) && !Ty->isIntegerTy(1)) ||
        (Ty->isPointerTy() && isa<LoadInst>(I)) ||
        Ty == FixedVectorType::get(Type::getFloatTy(I.getContext()), 2))
      return nullptr;
    return "it accesses elements that are not plain integers, floats or "
           "doubles";
  }
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return I.mayHaveSideEffects() || isa<AllocaInst>(I)
               ? "it has an instruction with side effects"
               : nullptr;
  if (isa<AssumeInst, NoAliasScopeDeclInst, MemCpyInst, MemSetInst>(Call) ||
      (isa<CallInst>(Call) && !Call->isStrictFP() && !Call->isConvergent() &&
       !Call->hasOperandBundles() &&
       (errnoOf(cast<CallInst>(I)) || isComplexProduct(*Call) ||
        (!Call->mayHaveSideEffects() && !Call->mayReadFromMemory()))))
    return nullptr;
  if (isa<CallInst>(Call) && !mathName(cast<CallInst>(I)).empty() &&
      Call->onlyWritesMemory())
    return "the order of its calls decides errno; -fno-math-errno would help";
  return "it calls a function that may have side effects; making the function "
         "inline would help";
}

} // namespace polly::nest
