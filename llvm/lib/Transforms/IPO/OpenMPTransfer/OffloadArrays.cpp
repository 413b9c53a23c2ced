//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An offload array is a constant or an alloca. For an alloca, this lists
/// everything that can write it, and then walks back from the call: an element
/// is known if every path finds the same value. Alias analysis cannot answer
/// this, as it takes each array to have escaped into the runtime.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/IPO/OffloadArrays.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/Operator.h"

#include <map>

using namespace llvm;
using namespace llvm::omp;
using Flags = OpenMPOffloadMappingFlags;

/// Offsets in libomptarget's KernelArgsTy, which exists only for 64-bit hosts.
static constexpr int64_t KernelCountOffset = 4;
static constexpr int64_t KernelArraysOffset = 8;
static constexpr int64_t KernelFlagsOffset = 64;
static constexpr int64_t ElementSize = 8;

/// MEMBER_OF can name no more entries than this.
static constexpr uint64_t MaxEntries = 0xffff;
static constexpr unsigned MaxCopyDepth = 4;

std::optional<OffloadCall::KindTy> OffloadCall::kindOf(const Function *Callee) {
  StringRef Name = Callee ? Callee->getName() : "";
  if (!Name.consume_front("__tgt_target_"))
    return std::nullopt;
  if (Name == "kernel" && Callee->arg_size() == KernelArgumentsArg + 1)
    return Launch;
  if (!Name.consume_back("_mapper") || Callee->arg_size() <= MappersArg)
    return std::nullopt;
  Name.consume_back("_nowait");
  return StringSwitch<std::optional<KindTy>>(Name)
      .Case("data_begin", Begin)
      .Case("data_end", End)
      .Case("data_update", Update)
      .Default(std::nullopt);
}

bool MapEntry::isFullyKnown() const {
  return Base && Pointer && Size && Type &&
         isa_and_nonnull<ConstantPointerNull>(Mapper) &&
         !hasAny(Flags::OMP_MAP_NON_CONTIG);
}

StringRef MapEntry::sourceName() const {
  // The string is ";name;file;line;column;;".
  StringRef Location;
  if (!Name || !getConstantStringInfo(Name, Location))
    return "";
  StringRef Item = Location.substr(1).split(';').first;
  return Item == "unknown" ? "" : Item;
}

namespace {
/// An instruction that may write [Begin, End) of an alloca.
struct Write {
  Instruction *I;
  int64_t Begin = INT64_MIN, End = INT64_MAX;
};

/// For each block, in program order.
using WriteMap = DenseMap<const BasicBlock *, SmallVector<Write, 4>>;

struct Contents {
  Value *V = nullptr;
  StoreInst *Store = nullptr;
};

class ArrayReader {
public:
  explicit ArrayReader(const DataLayout &DL) : DL(DL) {}

  /// What a load of \p Ty at \p Offset from \p Ptr would find before \p At.
  Contents read(Value *Ptr, int64_t Offset, Type *Ty, Instruction &At,
                unsigned Depth = 0);

  /// Null if the alloca escapes.
  const WriteMap *writesOf(AllocaInst &Array);

private:
  bool addUse(Use &U, std::optional<int64_t> Offset, WriteMap &Writes);
  void addDataCallWrites(CallBase &Call, std::optional<int64_t> Offset,
                         WriteMap &Writes);
  Contents readWrite(const Write &W, int64_t Offset, Type *Ty, unsigned Depth);

  const DataLayout &DL;
  std::map<AllocaInst *, std::optional<WriteMap>> Known;
};
} // namespace

/// Whether \p V is only filled in and passed to launches.
static bool isKernelArguments(const Value *V) {
  return all_of(V->uses(), [](const Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst>(I))
      return isKernelArguments(I);
    if (isa<StoreInst>(I))
      return U.getOperandNo() == StoreInst::getPointerOperandIndex();
    if (isa<MemIntrinsic>(I) || I->isLifetimeStartOrEnd())
      return U.getOperandNo() == 0;
    auto *Call = dyn_cast<CallBase>(I);
    return Call && U.getOperandNo() == OffloadCall::KernelArgumentsArg &&
           OffloadCall::kindOf(Call->getCalledFunction()) ==
               OffloadCall::Launch;
  });
}

/// The runtime returns the result of use_device_ptr in the array of bases.
void ArrayReader::addDataCallWrites(CallBase &Call,
                                    std::optional<int64_t> Offset,
                                    WriteMap &Writes) {
  auto *Count =
      dyn_cast<ConstantInt>(Call.getArgOperand(OffloadCall::CountArg));
  Value *Types = Call.getArgOperand(OffloadCall::TypesArg);
  SmallVector<Write, 4> &InBlock = Writes[Call.getParent()];
  if (!Count || Count->getValue().ugt(MaxEntries) || !Offset ||
      !isa<Constant>(Types)) {
    InBlock.push_back({&Call});
    return;
  }
  Type *Int64 = Type::getInt64Ty(Call.getContext());
  for (int64_t At = 0; At < Count->getSExtValue() * ElementSize;
       At += ElementSize) {
    auto *Bits = dyn_cast_or_null<ConstantInt>(read(Types, At, Int64, Call).V);
    if (!Bits ||
        (Bits->getZExtValue() & to_underlying(Flags::OMP_MAP_RETURN_PARAM)))
      InBlock.push_back({&Call, *Offset + At, *Offset + At + ElementSize});
  }
}

/// Records the use \p U of a pointer at \p Offset. Fails if it escapes.
bool ArrayReader::addUse(Use &U, std::optional<int64_t> Offset,
                         WriteMap &Writes) {
  auto *I = cast<Instruction>(U.getUser());
  auto AddWrite = [&](std::optional<uint64_t> Size) {
    Write W{I};
    if (Offset && Size && isUInt<32>(*Size))
      W = {I, *Offset, *Offset + static_cast<int64_t>(*Size)};
    Writes[I->getParent()].push_back(W);
    return true;
  };

  if (auto *GEP = dyn_cast<GetElementPtrInst>(I)) {
    APInt Step(DL.getIndexTypeSizeInBits(GEP->getType()), 0);
    std::optional<int64_t> Next;
    if (Offset && GEP->accumulateConstantOffset(DL, Step) &&
        Step.isSignedIntN(32))
      Next = *Offset + Step.getSExtValue();
    return all_of(GEP->uses(), [&](Use &U) { return addUse(U, Next, Writes); });
  }
  if (isa<LoadInst>(I))
    return true;
  if (auto *Store = dyn_cast<StoreInst>(I)) {
    if (U.getOperandNo() != StoreInst::getPointerOperandIndex()) {
      const Value *Holder = getUnderlyingObject(Store->getPointerOperand());
      return isa<AllocaInst>(Holder) && isKernelArguments(Holder);
    }
    TypeSize Size = DL.getTypeStoreSize(Store->getValueOperand()->getType());
    return AddWrite(Size.isFixed() ? std::optional(Size.getFixedValue())
                                   : std::nullopt);
  }
  if (auto *Mem = dyn_cast<MemIntrinsic>(I)) {
    std::optional<APInt> Size = Mem->getLengthInBytes();
    return U.getOperandNo() != 0 ||
           AddWrite(Size ? Size->tryZExtValue() : std::nullopt);
  }
  if (I->isLifetimeStartOrEnd())
    return AddWrite(std::nullopt);

  auto *Call = dyn_cast<CallBase>(I);
  auto Kind = OffloadCall::kindOf(Call ? Call->getCalledFunction() : nullptr);
  if (Kind == OffloadCall::Launch)
    return AddWrite(std::nullopt);
  if (Kind && U.getOperandNo() == OffloadCall::BasesArg)
    addDataCallWrites(*Call, Offset, Writes);
  return Kind.has_value();
}

const WriteMap *ArrayReader::writesOf(AllocaInst &Array) {
  auto [It, IsNew] = Known.try_emplace(&Array);
  std::optional<WriteMap> &Result = It->second;
  WriteMap Writes;
  if (IsNew &&
      all_of(Array.uses(), [&](Use &U) { return addUse(U, 0, Writes); })) {
    for (auto &InBlock : make_second_range(Writes))
      sort(InBlock, [](const Write &A, const Write &B) {
        return A.I != B.I && A.I->comesBefore(B.I);
      });
    Result = std::move(Writes);
  }
  return Result ? &*Result : nullptr;
}

Contents ArrayReader::readWrite(const Write &W, int64_t Offset, Type *Ty,
                                unsigned Depth) {
  auto Size = static_cast<int64_t>(DL.getTypeStoreSize(Ty));
  if (W.Begin == INT64_MIN || Offset < W.Begin || Offset + Size > W.End)
    return {};
  Offset -= W.Begin;

  if (auto *Store = dyn_cast<StoreInst>(W.I)) {
    Value *V = Store->getValueOperand();
    if (W.End - W.Begin == Size && V->getType()->isIntOrPtrTy())
      return {V, Store};
    if (auto *C = dyn_cast<Constant>(V))
      return {ConstantFoldLoadFromConst(C, Ty, APInt(64, Offset), DL)};
    auto *Vector = dyn_cast<FixedVectorType>(V->getType());
    if (Vector && Vector->getElementType() == Ty && Offset % Size == 0)
      return {findScalarElement(V, Offset / Size)};
  }
  if (auto *Set = dyn_cast<MemSetInst>(W.I))
    if (auto *Byte = dyn_cast<ConstantInt>(Set->getValue())) {
      Constant *Splat = ConstantInt::get(
          Ty->getContext(), APInt::getSplat(Size * 8, Byte->getValue()));
      return {ConstantFoldLoadFromConst(Splat, Ty, DL)};
    }
  auto *Copy = dyn_cast<MemTransferInst>(W.I);
  if (Copy && Depth < MaxCopyDepth)
    return {read(Copy->getSource(), Offset, Ty, *Copy, Depth + 1).V};
  return {};
}

Contents ArrayReader::read(Value *Ptr, int64_t Offset, Type *Ty,
                           Instruction &At, unsigned Depth) {
  if (!Ptr || !Ptr->getType()->isPointerTy())
    return {};
  int64_t Stripped = 0;
  Ptr = GetPointerBaseWithConstantOffset(Ptr, Stripped, DL);
  Offset += Stripped;
  if (auto *C = dyn_cast<Constant>(Ptr))
    return {ConstantFoldLoadFromConstPtr(
        C, Ty, APInt(DL.getIndexTypeSizeInBits(C->getType()), Offset, true),
        DL)};
  auto *Array = dyn_cast<AllocaInst>(Ptr);
  const WriteMap *Writes = Array ? writesOf(*Array) : nullptr;
  if (!Writes)
    return {};

  auto Size = static_cast<int64_t>(DL.getTypeStoreSize(Ty));
  auto LastWrite = [&](BasicBlock *BB, Instruction *Before) -> const Write * {
    auto It = Writes->find(BB);
    if (It == Writes->end())
      return nullptr;
    for (const Write &W : reverse(It->second))
      if (W.Begin < Offset + Size && Offset < W.End &&
          (!Before || (W.I != Before && W.I->comesBefore(Before))))
        return &W;
    return nullptr;
  };

  // If all paths find one instruction's value, it is the latest value of that
  // instruction: otherwise the first time round a loop would find another.
  std::optional<Contents> Found;
  SmallVector<std::pair<BasicBlock *, Instruction *>> Worklist = {
      {At.getParent(), &At}};
  SmallPtrSet<BasicBlock *, 16> Visited;
  while (!Worklist.empty()) {
    auto [BB, Before] = Worklist.pop_back_val();
    if (const Write *W = LastWrite(BB, Before)) {
      Contents Here = readWrite(*W, Offset, Ty, Depth);
      if (!Here.V || (Found && Found->V != Here.V))
        return {};
      if (Found && Found->Store != Here.Store)
        Here.Store = nullptr;
      Found = Here;
      continue;
    }
    if (BB == Array->getParent())
      return {};
    for (BasicBlock *Pred : predecessors(BB))
      if (Visited.insert(Pred).second)
        Worklist.push_back({Pred, nullptr});
  }
  return Found.value_or(Contents());
}

static OffloadCall describe(CallBase &Call, OffloadCall::KindTy Kind,
                            ArrayReader &Reader, OffloadArrayInfo &Info) {
  LLVMContext &Ctx = Call.getContext();
  Type *Ptr = PointerType::getUnqual(Ctx), *Int64 = Type::getInt64Ty(Ctx);
  OffloadCall Result{Kind, false, std::nullopt};

  // The arrays come in the same order in both forms.
  Value *Count;
  SmallVector<Value *, 7> Arrays;
  if (Kind == OffloadCall::Launch) {
    Value *Args = Call.getArgOperand(OffloadCall::KernelArgumentsArg);
    Count = Reader.read(Args, KernelCountOffset, Type::getInt32Ty(Ctx), Call).V;
    for (int64_t I = 0; I <= OffloadCall::MappersArg - OffloadCall::BasesArg;
         ++I)
      Arrays.push_back(
          Reader.read(Args, KernelArraysOffset + I * ElementSize, Ptr, Call).V);
    auto *KernelFlags = dyn_cast_or_null<ConstantInt>(
        Reader.read(Args, KernelFlagsOffset, Int64, Call).V);
    // The two lowest bits mean nowait and a CUDA-style launch.
    Result.IsBlocking = KernelFlags && !(KernelFlags->getZExtValue() & 3);
    Arrays.push_back(Args);
  } else {
    Count = Call.getArgOperand(OffloadCall::CountArg);
    for (unsigned I = OffloadCall::BasesArg; I <= OffloadCall::MappersArg; ++I)
      Arrays.push_back(Call.getArgOperand(I));
    Result.IsBlocking = !Call.getCalledFunction()->getName().contains("nowait");
  }
  for (Value *Array : Arrays)
    if (auto *Local = dyn_cast_or_null<AllocaInst>(Array))
      if (Reader.writesOf(*Local))
        Info.Arrays.insert(Local);

  auto *KnownCount = dyn_cast_or_null<ConstantInt>(Count);
  if (!KnownCount || KnownCount->getValue().ugt(MaxEntries))
    return Result;
  Result.Entries.emplace(KnownCount->getZExtValue());
  for (auto [Index, Entry] : enumerate(*Result.Entries)) {
    int64_t Offset = static_cast<int64_t>(Index) * ElementSize;
    auto Read = [&](unsigned Arg, Type *Ty) -> Contents {
      Value *Array = Arrays[Arg - OffloadCall::BasesArg];
      if (Arg >= OffloadCall::NamesArg &&
          isa_and_nonnull<ConstantPointerNull>(Array))
        return {Array};
      return Reader.read(Array, Offset, Ty, Call);
    };
    Contents Base = Read(OffloadCall::BasesArg, Ptr);
    Entry.Base = Base.V;
    Entry.BaseStore = Base.Store;
    Entry.Pointer = Read(OffloadCall::PointersArg, Ptr).V;
    Entry.Size = Read(OffloadCall::SizesArg, Int64).V;
    Entry.Name = Read(OffloadCall::NamesArg, Ptr).V;
    Entry.Mapper = Read(OffloadCall::MappersArg, Ptr).V;
    if (auto *Bits =
            dyn_cast_or_null<ConstantInt>(Read(OffloadCall::TypesArg, Int64).V))
      Entry.Type = static_cast<Flags>(Bits->getZExtValue());
  }
  return Result;
}

AnalysisKey OffloadArrayAnalysis::Key;

OffloadArrayInfo OffloadArrayAnalysis::run(Function &F,
                                           FunctionAnalysisManager &) {
  OffloadArrayInfo Info;
  ArrayReader Reader(F.getDataLayout());
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (auto Kind = OffloadCall::kindOf(Call->getCalledFunction()))
        Info.Calls.insert({Call, describe(*Call, *Kind, Reader, Info)});
  return Info;
}

static void printType(raw_ostream &OS, Flags Type) {
  static constexpr std::pair<Flags, const char *> Names[] = {
      {Flags::OMP_MAP_TO, "to"},
      {Flags::OMP_MAP_FROM, "from"},
      {Flags::OMP_MAP_ALWAYS, "always"},
      {Flags::OMP_MAP_DELETE, "delete"},
      {Flags::OMP_MAP_PTR_AND_OBJ, "ptr_and_obj"},
      {Flags::OMP_MAP_TARGET_PARAM, "param"},
      {Flags::OMP_MAP_RETURN_PARAM, "return_param"},
      {Flags::OMP_MAP_PRIVATE, "private"},
      {Flags::OMP_MAP_LITERAL, "literal"},
      {Flags::OMP_MAP_IMPLICIT, "implicit"},
      {Flags::OMP_MAP_CLOSE, "close"},
      {Flags::OMP_MAP_PRESENT, "present"},
      {Flags::OMP_MAP_OMPX_HOLD, "hold"},
      {Flags::OMP_MAP_ATTACH, "attach"},
      {Flags::OMP_MAP_NON_CONTIG, "non_contig"}};
  ListSeparator Bar("|");
  for (auto [Flag, Name] : Names)
    if (to_underlying(Type & Flag))
      OS << Bar << Name;
  if (uint64_t Parent = to_underlying(Type) >> 48)
    OS << Bar << "member_of(" << Parent - 1 << ')';
  if (Type == Flags::OMP_MAP_NONE)
    OS << "alloc";
}

PreservedAnalyses OffloadArrayPrinterPass::run(Function &F,
                                               FunctionAnalysisManager &FAM) {
  raw_ostream &OS = errs();
  ModuleSlotTracker Slots(F.getParent());
  Slots.incorporateFunction(F);
  auto Print = [&](StringRef Label, const Value *V) {
    OS << ' ' << Label << '=';
    if (V)
      V->printAsOperand(OS, /*PrintType=*/false, Slots);
    else
      OS << "unknown";
  };

  static constexpr const char *Kinds[] = {"launch", "begin", "end", "update"};
  OS << "Offload arrays of '" << F.getName() << "':\n";
  for (auto &[Call, Offload] : FAM.getResult<OffloadArrayAnalysis>(F).Calls) {
    OS << "  " << Kinds[Offload.Kind];
    Print("device", Call->getArgOperand(OffloadCall::DeviceArg));
    OS << (Offload.IsBlocking ? "\n" : " maybe-nowait\n");
    if (!Offload.Entries) {
      OS << "    unknown\n";
      continue;
    }
    for (auto [Index, Entry] : enumerate(*Offload.Entries)) {
      OS << "    " << Index << ':';
      Print("base", Entry.Base);
      Print("pointer", Entry.Pointer);
      Print("size", Entry.Size);
      OS << " type=";
      if (Entry.Type)
        printType(OS, *Entry.Type);
      else
        OS << "unknown";
      if (!isa_and_nonnull<ConstantPointerNull>(Entry.Mapper))
        Print("mapper", Entry.Mapper);
      if (!Entry.sourceName().empty())
        OS << " name=" << Entry.sourceName();
      OS << '\n';
    }
  }
  return PreservedAnalyses::all();
}
