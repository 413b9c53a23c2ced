//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A call is read from its body if the module has it, else from its attributes
/// or a short list of library functions. Any other call is a barrier.
///
//===----------------------------------------------------------------------===//

#include "HostAccesses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::omp;
using Kind = HostAccessKind;

static HostAccess accessOf(Value *Pointer, TypeSize Size, Kind K) {
  Type *Int64 = Type::getInt64Ty(Pointer->getContext());
  return {Pointer, Size.isFixed() ? ConstantInt::get(Int64, Size) : nullptr, K};
}

static void addArguments(CallBase &Call, Kind Most, HostAccessList &Accesses) {
  for (auto [Index, Arg] : enumerate(Call.args())) {
    if (!Arg->getType()->isPtrOrPtrVectorTy() ||
        Call.doesNotAccessMemory(Index))
      continue;
    Accesses.push_back({Arg->getType()->isPointerTy() ? Arg.get() : nullptr,
                        nullptr,
                        Call.onlyReadsMemory(Index) ? Kind::Read : Most});
  }
}

/// Functions that touch their arguments' memory and their own state, and no
/// other, though they have no attributes to say so.
static bool isSelfContained(StringRef Name) {
  static constexpr StringLiteral Names[] = {
      "_ZNSt6chrono3_V212steady_clock3nowEv",
      "_ZNSt6chrono3_V212system_clock3nowEv",
      "__kmpc_for_static_fini",
      "__kmpc_global_thread_num",
      "clock",
      "clock_gettime",
      "drand48",
      "gettimeofday",
      "omp_get_default_device",
      "omp_get_initial_device",
      "omp_get_max_threads",
      "omp_get_num_devices",
      "omp_get_num_threads",
      "omp_get_thread_num",
      "omp_get_wtime",
      "rand"};
  return is_contained(Names, Name) ||
         Name.starts_with("__kmpc_for_static_init_");
}

static bool isStandardStream(const Value *V) {
  auto *Load = dyn_cast<LoadInst>(V);
  auto *Stream =
      Load ? dyn_cast<GlobalVariable>(Load->getPointerOperand()) : nullptr;
  return Stream &&
         (Stream->getName() == "stdout" || Stream->getName() == "stderr");
}

/// Whether \p Format might hold a %n.
static bool mayWriteArguments(const Value *Format) {
  StringRef Text;
  if (!getConstantStringInfo(Format, Text))
    return true;
  while (Text.contains('%')) {
    Text = Text.split('%').second.ltrim("0123456789$#-+ '.*hlLqjzZtI");
    if (Text.starts_with("n"))
      return true;
    Text = Text.substr(1);
  }
  return false;
}

/// Recognises output to stdout and stderr. Other streams may be backed by the
/// program's own memory or callbacks.
static std::optional<HostAccessList> findInOutputCall(CallBase &Call,
                                                      StringRef Name) {
  constexpr unsigned None = ~0U;
  auto [StreamArg, FormatArg] =
      StringSwitch<std::pair<std::optional<unsigned>, unsigned>>(Name)
          .Cases({"puts", "putchar"}, {None, None})
          .Case("printf", {None, 0})
          .Case("__printf_chk", {None, 1})
          .Case("fflush", {0, None})
          .Case("fprintf", {0, 1})
          .Case("__fprintf_chk", {0, 2})
          .Cases({"fputs", "fputc", "putc"}, {1, None})
          .Case("fwrite", {3, None})
          .Default({std::nullopt, None});
  if (!StreamArg || (*StreamArg != None &&
                     (*StreamArg >= Call.arg_size() ||
                      !isStandardStream(Call.getArgOperand(*StreamArg)))))
    return std::nullopt;

  bool Writes = FormatArg < Call.arg_size() &&
                mayWriteArguments(Call.getArgOperand(FormatArg));
  HostAccessList Accesses;
  addArguments(Call, Writes ? Kind::Write : Kind::Read, Accesses);
  erase_if(Accesses, [](const HostAccess &Access) {
    return Access.Pointer && isStandardStream(Access.Pointer);
  });
  return Accesses;
}

/// The size that a sized operator delete is given.
static Value *sizeDeleted(CallBase &Call, const TargetLibraryInfo &TLI) {
  LibFunc Func;
  bool IsSized = TLI.getLibFunc(*Call.getCalledFunction(), Func) &&
                 is_contained({LibFunc_ZdlPvm, LibFunc_ZdaPvm,
                               LibFunc_ZdlPvmSt11align_val_t,
                               LibFunc_ZdaPvmSt11align_val_t},
                              Func);
  return IsSized ? Call.getArgOperand(1) : nullptr;
}

static HostAccessList findFromAttributes(CallBase &Call,
                                         const TargetLibraryInfo &TLI) {
  MemoryEffects Effects = Call.getMemoryEffects();
  ModRefInfo OnArguments = Effects.getModRef(IRMemLocation::ArgMem);
  ModRefInfo OnOther = Effects.getModRef(IRMemLocation::Other);
  LibFunc Func;
  bool MaySynchronize = isModSet(OnArguments) &&
                        !Call.hasFnAttr(Attribute::NoSync) &&
                        !TLI.getLibFunc(Call, Func);
  if (isModSet(OnOther) || MaySynchronize)
    return {HostAccess::barrier()};

  HostAccessList Accesses;
  if (isRefSet(OnOther))
    Accesses.push_back({nullptr, nullptr, Kind::Read});
  if (isModOrRefSet(OnArguments))
    addArguments(Call, isModSet(OnArguments) ? Kind::Write : Kind::Read,
                 Accesses);
  return Accesses;
}

HostAccessList HostAccessFinder::summarize(Function &F) {
  // Recursion finds the barrier.
  auto [It, IsNew] =
      Summaries.try_emplace(&F, HostAccessList{HostAccess::barrier()});
  if (!IsNew)
    return It->second;

  MapVector<const Value *, bool> IsWritten;
  for (Instruction &I : instructions(F)) {
    for (const HostAccess &Access : find(I)) {
      SmallVector<const Value *> Objects = {nullptr};
      if (Access.Pointer) {
        Objects.clear();
        getUnderlyingObjects(Access.Pointer, Objects);
      }
      for (const Value *Object : Objects) {
        // What the function allocates, it has no way to map.
        if (Object && (isa<AllocaInst>(Object) || isNoAliasCall(Object)))
          continue;
        if (!isa_and_nonnull<Argument, Constant>(Object))
          Object = nullptr;
        if (!Object && Access.Kind != Kind::Read)
          return {HostAccess::barrier()};
        IsWritten[Object] |= Access.Kind != Kind::Read;
      }
    }
  }

  HostAccessList Summary;
  for (auto [Object, Written] : IsWritten)
    Summary.push_back({const_cast<Value *>(Object), nullptr,
                       Written ? Kind::Write : Kind::Read});
  return Summaries[&F] = Summary;
}

/// \p Args is null where the caller has no say in an argument.
HostAccessList HostAccessFinder::findInCallee(Function &Callee,
                                              ArrayRef<Value *> Args) {
  if (Callee.isDeclaration() || Callee.isInterposable() ||
      Args.size() != Callee.arg_size())
    return {HostAccess::barrier()};
  HostAccessList Accesses;
  for (HostAccess Access : summarize(Callee)) {
    if (auto *Arg = dyn_cast_or_null<Argument>(Access.Pointer)) {
      Access.Pointer = Args[Arg->getArgNo()];
      if (!Access.Pointer)
        continue;
    }
    Accesses.push_back(Access);
  }
  return Accesses;
}

HostAccessList HostAccessFinder::findInCall(CallBase &Call) {
  if (auto *Mem = dyn_cast<MemIntrinsic>(&Call)) {
    HostAccessList Accesses = {{Mem->getDest(), Mem->getLength(), Kind::Write}};
    if (auto *Copy = dyn_cast<MemTransferInst>(Mem))
      Accesses.push_back({Copy->getSource(), Mem->getLength(), Kind::Read});
    return Accesses;
  }
  if (Call.getIntrinsicID() == Intrinsic::lifetime_end)
    return {{Call.getArgOperand(0), nullptr, Kind::Discard}};
  if (isAssumeLikeIntrinsic(&Call) ||
      Call.getIntrinsicID() == Intrinsic::stacksave)
    return {};

  Function *Callee = Call.getCalledFunction();
  const auto &TLI = FAM.getResult<TargetLibraryAnalysis>(*Call.getFunction());
  SmallVector<Value *> Args(Call.args());
  if (Callee && !Callee->isDeclaration()) {
    HostAccessList Accesses = findInCallee(*Callee, Args);
    if (!hasBarrier(Accesses))
      return Accesses;
  } else if (Callee) {
    if (Value *Freed = getFreedOperand(&Call, &TLI))
      return {{Freed, sizeDeleted(Call, TLI), Kind::Discard}};
    if (auto Accesses = findInOutputCall(Call, Callee->getName()))
      return *Accesses;
    if (isSelfContained(Callee->getName())) {
      HostAccessList Accesses;
      addArguments(Call, Kind::Write, Accesses);
      return Accesses;
    }
    // The region gets two thread numbers, then the variable arguments.
    if (Callee->getName() == "__kmpc_fork_call" && Args.size() > 2)
      if (auto *Region = dyn_cast<Function>(Args[2])) {
        Args[1] = Args[2] = nullptr;
        return findInCallee(*Region, ArrayRef(Args).drop_front());
      }
    if (!Call.mayThrow() && isAllocLikeFn(&Call, &TLI) &&
        none_of(Args, [](Value *V) { return V->getType()->isPointerTy(); }))
      return {};
  }
  // An exception could take pending transfers out of the function.
  if (Call.mayThrow() || getReallocatedOperand(&Call))
    return {HostAccess::barrier()};
  return findFromAttributes(Call, TLI);
}

HostAccessList HostAccessFinder::find(Instruction &I) {
  if (I.isAtomic() || I.isVolatile())
    return {HostAccess::barrier()};
  const DataLayout &DL = I.getDataLayout();
  if (Value *Pointer = getLoadStorePointerOperand(&I))
    return {accessOf(Pointer, DL.getTypeStoreSize(getLoadStoreType(&I)),
                     isa<LoadInst>(I) ? Kind::Read : Kind::Write)};

  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call) {
    if (I.mayThrow() || I.mayReadOrWriteMemory())
      return {HostAccess::barrier()};
    return {};
  }
  HostAccessList Accesses = findInCall(*Call);
  for (auto [Index, Arg] : enumerate(Call->args()))
    if (Type *Copied = Call->getParamByValType(Index))
      Accesses.push_back(
          accessOf(Arg, DL.getTypeAllocSize(Copied), Kind::Read));
  return Accesses;
}
