//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Leaves beside each kernel a summary of what it does to its arguments, from
/// which libomptarget learns that a copy is needless:
///
///   #pragma omp target teams loop map(x[0:n], z[0:n], u[0:n])
///   for (int i = 0; i < n; ++i)
///     z[i] = x[i];
///
/// x is not written, so it is not copied back. All n elements of z are written
/// and none is read, so it is not copied in. u is not even allocated. Whether
/// the three overlap is for the runtime to see.
///
//===----------------------------------------------------------------------===//

#include "KernelModel.h"
#include "SureWrites.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"
#include "llvm/Transforms/IPO/OpenMPTransferOpt.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::omp;
using access_summary::Field;
using access_summary::NoNode;
using access_summary::Param;

/// Whether each of \p Loads finds what one of \p Stores has just put there.
static bool readsOwnStores(ArrayRef<LoadInst *> Loads,
                           ArrayRef<StoreInst *> Stores, Function &Model,
                           FunctionAnalysisManager &FAM) {
  if (Loads.empty() || Stores.empty())
    return Loads.empty();
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(Model);
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(Model);
  DenseMap<const SCEV *, SmallVector<StoreInst *, 1>> ByAddress;
  for (StoreInst *Store : Stores)
    ByAddress[SE.getSCEV(Store->getPointerOperand())].push_back(Store);
  return all_of(Loads, [&](LoadInst *Load) {
    return any_of(ByAddress[SE.getSCEV(Load->getPointerOperand())],
                  [&](StoreInst *Store) {
                    return getLoadStoreType(Store) == Load->getType() &&
                           DT.dominates(Store, Load);
                  });
  });
}

namespace {
/// All that is done through a pointer and those derived from it.
struct Accesses {
  SmallVector<LoadInst *> Loads;
  SmallVector<StoreInst *> Stores;
  bool Writes = false;
  /// By something other than Loads.
  bool IsCopied = false;

  explicit Accesses(Value &Pointer);
};
} // namespace

Accesses::Accesses(Value &Pointer) {
  SmallSetVector<Value *, 16> Derived;
  Derived.insert(&Pointer);
  for (size_t Next = 0; Next < Derived.size(); ++Next) {
    for (Use &U : Derived[Next]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst,
              FreezeInst>(I)) {
        Derived.insert(I);
      } else if (auto *Load = dyn_cast<LoadInst>(I)) {
        Loads.push_back(Load);
      } else if (isa<StoreInst>(I) &&
                 U.getOperandNo() == StoreInst::getPointerOperandIndex()) {
        Stores.push_back(cast<StoreInst>(I));
        Writes = true;
      } else if (isa<MemIntrinsic>(I)) {
        (U.getOperandNo() == 0 ? Writes : IsCopied) = true;
      } else if (!isa<ICmpInst>(I) && !I->isDroppable()) {
        // A pointer that escapes may do anything.
        IsCopied = Writes = true;
        return;
      }
    }
  }
}

/// Describes the pointers that may be loaded from \p Arg, as from `this`.
static void addFields(Argument &Arg, const Accesses &Direct,
                      SmallVectorImpl<Field> &Fields) {
  const DataLayout &DL = Arg.getParent()->getDataLayout();
  uint64_t Index = Arg.getArgNo() - 1;
  MapVector<int64_t, Field> ByOffset;
  bool IsUnknown = Direct.IsCopied;
  for (LoadInst *Load : Direct.Loads) {
    Type *Ty = Load->getType();
    if (Ty->isFPOrFPVectorTy())
      continue;
    int64_t Offset = 0;
    IsUnknown = IsUnknown || !Ty->isIntOrPtrTy() ||
                DL.getTypeSizeInBits(Ty) > 64 ||
                GetPointerBaseWithConstantOffset(Load->getPointerOperand(),
                                                 Offset, DL) != &Arg;
    if (IsUnknown)
      break;
    Field &F =
        ByOffset
            .try_emplace(Offset, Field{Index, uint64_t(Offset), false, false})
            .first->second;
    if (Ty->isPointerTy()) {
      Accesses Indirect(*Load);
      F.Reads |= Indirect.IsCopied || !Indirect.Loads.empty();
      F.Writes |= Indirect.Writes;
    } else {
      F.Reads = F.Writes = true;
    }
  }
  if (IsUnknown)
    Fields.push_back({Index, access_summary::AnyOffset, true, true});
  else
    append_range(Fields, make_second_range(ByOffset));
}

static bool followsPointers(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!I.mayReadOrWriteMemory() ||
      (Call && isRuntimeFunction(Call->getCalledFunction())))
    return false;
  bool IsOpaqueCall = Call && !isa<IntrinsicInst>(Call);
  return any_of(I.operands(), [&](Use &U) {
    if (!U->getType()->isPointerTy() ||
        (isa<StoreInst>(I) && U.getOperandNo() == 0))
      return false;
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(U, Objects, nullptr, /*MaxLookup=*/0);
    return any_of(Objects, [&](const Value *Object) {
      return isa<LoadInst, IntToPtrInst>(Object) ||
             (IsOpaqueCall && isa<Argument>(Object));
    });
  });
}

static void emitRemark(Function &Kernel, Argument &Arg, const Param &P,
                       FunctionAnalysisManager &FAM) {
  StringRef Name, Finding;
  if (!Arg.getType()->isPointerTy())
    return;
  if (!P.Writes)
    std::tie(Name, Finding) =
        P.Reads ? std::pair("NotWritten", "is only read: it is not copied back")
                : std::pair("NotUsed", "is not used: it is not copied");
  else if (P.Condition != NoNode)
    std::tie(Name, Finding) =
        std::pair("Overwritten", "is written before it is read: it is not "
                                 "copied in if the writes cover it");
  else
    return;
  FAM.getResult<OptimizationRemarkEmitterAnalysis>(Kernel).emit([&] {
    return OptimizationRemark(OpenMPTransferRemarks, Name, &Kernel)
           << "kernel argument " << ore::NV("Argument", Arg.getArgNo()) << " "
           << Finding;
  });
}

static SmallVector<uint64_t> summarize(Function &Kernel, KernelModels &Models,
                                       FunctionAnalysisManager &FAM) {
  Function &Model = Models.modelOf(Kernel);
  bool FollowsPointers = any_of(instructions(Model), followsPointers);
  // The first argument is the runtime's own.
  auto Args = drop_begin(Model.args());
  SmallVector<Param> Params;
  SmallVector<Field> Fields;
  for (Argument &Arg : Args) {
    Param &P = Params.emplace_back(Param{false, false, NoNode, NoNode, NoNode});
    if (!Arg.getType()->isPointerTy())
      continue;
    Accesses Direct(Arg);
    P.Reads = Direct.IsCopied ||
              !readsOwnStores(Direct.Loads, Direct.Stores, Model, FAM);
    P.Writes = Direct.Writes;
    addFields(Arg, Direct, Fields);
  }

  SmallVector<access_summary::Node, 0> Nodes;
  auto IsWriteOnly = [](const Param &P) { return P.Writes && !P.Reads; };
  if (any_of(Params, IsWriteOnly)) {
    Models.simplify(Model);
    SureWrites Sure(Model, FAM);
    for (auto [Arg, P] : zip_equal(Args, Params))
      if (IsWriteOnly(P))
        Sure.describe(Arg, P);
    append_range(Nodes, Sure.nodes());
  }

  SmallVector<uint64_t> Words = {FollowsPointers, Params.size(), Fields.size(),
                                 Nodes.size()};
  for (auto [Arg, P] : zip_equal(Args, Params)) {
    emitRemark(Kernel, Arg, P, FAM);
    Words.append({P.Reads, P.Writes, P.Condition, P.Offset, P.Size});
  }
  for (const Field &F : Fields)
    Words.append({F.Param, F.Offset, F.Reads, F.Writes});
  for (const access_summary::Node &N : Nodes)
    Words.append({N.Op, N.Bits, N.LHS, N.RHS});
  return Words;
}

PreservedAnalyses OpenMPSummarizeKernelsPass::run(Module &M,
                                                  ModuleAnalysisManager &MAM) {
  if (!isOpenMPDevice(M))
    return PreservedAnalyses::all();

  // Kernels for a CPU have no calling convention or attribute of their own.
  SmallVector<std::pair<Function *, std::string>> Kernels;
  for (Function &F : M) {
    std::string Name = (F.getName() + access_summary::Suffix).str();
    if (F.getName().starts_with("__omp_offloading_") && F.hasWeakODRLinkage() &&
        !F.arg_empty() && !M.getNamedValue(Name))
      Kernels.emplace_back(&F, std::move(Name));
  }
  if (Kernels.empty())
    return PreservedAnalyses::all();

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  KernelModels Models(M, FAM);
  SmallVector<GlobalValue *> Summaries;
  for (auto &[Kernel, Name] : Kernels) {
    SmallVector<uint64_t> Words = summarize(*Kernel, Models, FAM);
    Constant *Array = ConstantDataArray::get(M.getContext(), Words);
    auto *Summary =
        new GlobalVariable(M, Array->getType(), /*isConstant=*/true,
                           GlobalValue::WeakODRLinkage, Array, Name);
    Summary->setVisibility(GlobalValue::ProtectedVisibility);
    Summaries.push_back(Summary);
  }
  appendToCompilerUsed(M, Summaries);
  return PreservedAnalyses::none();
}
