//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGFPGA.h"
#include "CodeGenFunction.h"
#include "clang/AST/FPGAAttr.h"
#include "clang/AST/StmtSYCL.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/InterleavedRange.h"

using namespace clang;
using namespace CodeGen;
using llvm::fpga::Arguments;
using llvm::fpga::Subject;

/// The integer operands of \p A in IR.
static SmallVector<int64_t, 3> getOperands(const FPGAAttr &A) {
  SmallVector<int64_t, 3> Operands;
  if (A.Row->Args != Arguments::Switch)
    Operands = A.Integers;
  if (A.Row->Args == Arguments::Sizes || A.Row->Args == Arguments::Range) {
    // SYCL's last dimension varies fastest, and OpenCL's first.
    std::reverse(Operands.begin(), Operands.end());
    Operands.resize(3, 1);
  }
  if (std::optional<uint32_t> Tag = A.Row->Tag)
    Operands.push_back(*Tag);
  return Operands;
}

static llvm::MDNode *getNode(llvm::LLVMContext &Ctx, const FPGAAttr &A,
                             SmallVector<llvm::Metadata *> Operands = {}) {
  auto *Ty = llvm::IntegerType::get(Ctx, A.Row->Max > INT32_MAX ? 64 : 32);
  for (int64_t Value : getOperands(A))
    Operands.push_back(
        llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(Ty, Value)));
  return llvm::MDNode::get(Ctx, Operands);
}

/// Writes \p Attrs as `{key:value}` items, with those that they imply.
static std::string getMemoryAnnotation(ArrayRef<FPGAAttr> Attrs) {
  auto Find = [&](StringRef Name) {
    const auto *Found = llvm::find_if(
        Attrs, [&](const FPGAAttr &A) { return A.Row->Name == Name; });
    return Found == Attrs.end() ? nullptr : Found;
  };
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  if (!Find("fpga_register") && !Find("fpga_memory"))
    OS << "{memory:DEFAULT}";
  for (const llvm::fpga::Attribute &Row : llvm::fpga::table::Rows)
    if (const FPGAAttr *A = Find(Row.Name))
      OS << '{' << Row.IRName << ':' << llvm::interleaved(A->Strings, ":")
         << llvm::interleaved(getOperands(*A), ",") << '}';
  if (const FPGAAttr *Bits = Find("bank_bits"); Bits && !Find("numbanks"))
    OS << "{numbanks:" << (1U << Bits->Integers.size()) << '}';
  return Text;
}

SmallVector<const AnnotateAttr *, 2>
CodeGen::getEmittedAnnotations(const Decl *D) {
  SmallVector<const AnnotateAttr *, 2> Result;
  for (const auto *A : D->specific_attrs<AnnotateAttr>())
    if (FPGAAttr::getSpelling(A).empty())
      Result.push_back(A);
  if (!D->getLangOpts().SYCLIsDevice || isa<FunctionDecl>(D))
    return Result;
  if (SmallVector<FPGAAttr, 2> Attrs = FPGAAttr::getAll(D); !Attrs.empty())
    Result.push_back(AnnotateAttr::CreateImplicit(
        D->getASTContext(), getMemoryAnnotation(Attrs), nullptr, 0));
  return Result;
}

/// Attaches the requests of \p D that suit \p F. Returns whether there are any.
static bool attachRequests(const Decl *D, llvm::Function *F) {
  bool IsKernel = F->getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
  bool Attached = false;
  for (const FPGAAttr &A : FPGAAttr::getAll(D)) {
    if (A.Row->IRName.empty() || A.isWithdrawn() ||
        (A.Row->On == Subject::Kernel && !IsKernel))
      continue;
    F->setMetadata(A.Row->IRName, getNode(F->getContext(), A));
    Attached = true;
  }
  return Attached;
}

void CodeGen::emitFPGAFunctionAttrs(const Decl *D, llvm::Function *F) {
  if (!D->getLangOpts().SYCLIsDevice || !attachRequests(D, F))
    return;
  // The request would vanish with the function.
  F->removeFnAttr(llvm::Attribute::AlwaysInline);
  F->addFnAttr(llvm::Attribute::NoInline);
}

void CodeGen::emitFPGAKernelAttrs(CodeGenModule &CGM, const FunctionDecl *Entry,
                                  llvm::Function *Kernel) {
  attachRequests(Entry, Kernel);
  SmallVector<const FunctionDecl *> Path = getSYCLKernelPath(Entry);
  if (Path.empty() || !attachRequests(Path.back(), Kernel))
    return;
  SmallVector<llvm::Metadata *> Functions;
  for (const FunctionDecl *FD : Path)
    Functions.push_back(
        llvm::ConstantAsMetadata::get(CGM.GetAddrOfFunction(FD)));
  Kernel->setMetadata(llvm::fpga::KernelPathMD,
                      llvm::MDNode::get(Kernel->getContext(), Functions));
}

static const llvm::Value *stripAnnotationsAndCasts(const llvm::Value *V) {
  if (const auto *Cast = dyn_cast<llvm::AddrSpaceCastOperator>(V))
    return stripAnnotationsAndCasts(Cast->getPointerOperand());
  const auto *Call = dyn_cast<llvm::IntrinsicInst>(V);
  if (Call && Call->getIntrinsicID() == llvm::Intrinsic::ptr_annotation)
    return stripAnnotationsAndCasts(Call->getArgOperand(0));
  return V;
}

/// Whether \p A and \p B are the same loads and member accesses on one value.
static bool isSameExpression(const llvm::Value *A, const llvm::Value *B) {
  A = stripAnnotationsAndCasts(A);
  B = stripAnnotationsAndCasts(B);
  if (A == B)
    return true;
  const auto *First = dyn_cast<llvm::Instruction>(A);
  const auto *Second = dyn_cast<llvm::Instruction>(B);
  return First && Second &&
         isa<llvm::LoadInst, llvm::GetElementPtrInst>(First) &&
         First->isSameOperationAs(Second) &&
         llvm::equal(First->operand_values(), Second->operand_values(),
                     isSameExpression);
}

/// The kernel of an entry point has parameters of its own, and attributes still
/// name the entry point's. If \p Array starts from one, maps it to the
/// kernel's.
static void mapEntryParameter(CodeGenFunction &CGF, const Expr *Array,
                              CodeGenFunction::OMPMapVars &Map) {
  Array = Array->IgnoreParenImpCasts();
  while (const auto *Member = dyn_cast<MemberExpr>(Array))
    Array = Member->getBase()->IgnoreParenImpCasts();
  const auto *Ref = dyn_cast<DeclRefExpr>(Array);
  const auto *Param = Ref ? dyn_cast<ParmVarDecl>(Ref->getDecl()) : nullptr;
  if (!Param || Ref->refersToEnclosingVariableOrCapture())
    return;
  if (const auto *Call = dyn_cast_or_null<SYCLKernelCallStmt>(
          cast<Decl>(Param->getDeclContext())->getBody()))
    Map.setVarAddr(
        CGF, Param,
        CGF.GetAddrOfLocalVar(Call->getOutlinedFunctionDecl()->getParam(
            Param->getFunctionScopeIndex())));
}

/// Puts each subscript of \p Array from \p Header on into a new index group.
static llvm::MDNode *groupSubscripts(CodeGenFunction &CGF, const Expr *Array,
                                     llvm::BasicBlock *Header) {
  // Evaluate the array aside, to have something to compare bases with.
  llvm::IRBuilderBase::InsertPointGuard Guard(CGF.Builder);
  llvm::BasicBlock *Aside = CGF.createBasicBlock("ivdep", CGF.CurFn);
  CGF.Builder.SetInsertPoint(Aside);
  CodeGenFunction::OMPMapVars Parameters;
  mapEntryParameter(CGF, Array, Parameters);
  Parameters.apply(CGF);
  llvm::Value *Base = CGF.EmitLValue(Array).emitRawPointer(CGF);
  Parameters.restore(CGF);
  const auto *BaseType = Array->getType().getTypePtr();

  llvm::LLVMContext &Ctx = CGF.getLLVMContext();
  llvm::MDNode *Group = llvm::MDNode::getDistinct(Ctx, {});
  for (llvm::BasicBlock &BB :
       llvm::make_range(Header->getIterator(), Aside->getIterator()))
    for (llvm::Instruction &I : BB) {
      auto *GEP = dyn_cast<llvm::GetElementPtrInst>(&I);
      const llvm::Value *Address = GEP ? GEP->getPointerOperand() : nullptr;
      if (Address && BaseType->isPointerType())
        Address = llvm::getLoadStorePointerOperand(Address);
      if (!Address || !isSameExpression(Address, Base))
        continue;
      // A subscript in several groups has the list of them.
      llvm::MDNode *Groups = Group;
      if (llvm::MDNode *Old = I.getMetadata(llvm::fpga::IndexGroupMD))
        Groups = llvm::MDNode::concatenate(
            Old->getNumOperands() ? Old : llvm::MDNode::get(Ctx, Old),
            llvm::MDNode::get(Ctx, Group));
      I.setMetadata(llvm::fpga::IndexGroupMD, Groups);
    }
  Aside->eraseFromParent();
  return Group;
}

void CodeGen::emitFPGALoopAttrs(CodeGenFunction &CGF,
                                ArrayRef<const Attr *> Attrs,
                                llvm::BasicBlock *Header) {
  if (!CGF.getLangOpts().SYCLIsDevice)
    return;
  SmallVector<FPGAAttr, 2> Requests = FPGAAttr::getAll(Attrs);
  llvm::erase_if(Requests, [](const FPGAAttr &A) { return A.isWithdrawn(); });
  if (Requests.empty())
    return;

  // Of the promises about the whole loop, the strongest includes the others.
  auto CoversLoop = [](const FPGAAttr &A) {
    return A.Row->Name == "ivdep" && !A.Array;
  };
  int64_t SafeLength = 0;
  for (const FPGAAttr &A : llvm::make_filter_range(Requests, CoversLoop))
    SafeLength = std::max(SafeLength, A.getSafeLength());

  llvm::LLVMContext &Ctx = CGF.getLLVMContext();
  llvm::SmallSetVector<llvm::Metadata *, 4> Properties;
  for (const FPGAAttr &A : Requests) {
    if (CoversLoop(A) && A.getSafeLength() < SafeLength)
      continue;
    SmallVector<llvm::Metadata *> Operands{
        llvm::MDString::get(Ctx, A.Row->IRName)};
    if (A.Array)
      Operands.push_back(groupSubscripts(CGF, A.Array, Header));
    Properties.insert(getNode(Ctx, A, Operands));
  }

  llvm::MDNode *LoopID = nullptr;
  for (llvm::BasicBlock &BB :
       llvm::make_range(Header->getIterator(), CGF.CurFn->end())) {
    llvm::Instruction *Latch = BB.getTerminator();
    if (!Latch || !llvm::is_contained(llvm::successors(Latch), Header))
      continue;
    if (!LoopID) {
      SmallVector<llvm::Metadata *> Operands{nullptr};
      if (llvm::MDNode *Old = Latch->getMetadata(llvm::LLVMContext::MD_loop))
        llvm::append_range(Operands, llvm::drop_begin(Old->operands()));
      llvm::append_range(Operands, Properties);
      LoopID = llvm::MDNode::getDistinct(Ctx, Operands);
      LoopID->replaceOperandWith(0, LoopID);
    }
    Latch->setMetadata(llvm::LLVMContext::MD_loop, LoopID);
  }
}
