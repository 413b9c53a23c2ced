//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The attribute is registered as a plug-in's would be, to keep out of Attr.td.
// The AST holds it as a swift_attr: the one attribute that carries a string,
// is inherited and instantiated, and means nothing to clang itself.
//
//===----------------------------------------------------------------------===//

#include "NoPolly.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Function.h"

using namespace clang;
using namespace clang::CodeGen;

static constexpr llvm::StringLiteral Tag = "no_polly";

namespace {

struct NoPollyAttrInfo : ParsedAttrInfo {
  NoPollyAttrInfo() {
    static constexpr Spelling All[] = {
        {ParsedAttr::AS_GNU, "no_polly"},
        {ParsedAttr::AS_C23, "clang::no_polly"},
        {ParsedAttr::AS_CXX11, "clang::no_polly"},
        // __has_cpp_attribute and its kin look for the name without its scope.
        {ParsedAttr::AS_C23, "no_polly"},
        {ParsedAttr::AS_CXX11, "no_polly"}};
    Spellings = All;
    IsStmt = true;
  }

  static Attr *create(Sema &S, const ParsedAttr &A) {
    return SwiftAttrAttr::CreateImplicit(S.Context, Tag, A.getRange());
  }

  bool diagAppertainsToDecl(Sema &S, const ParsedAttr &A,
                            const Decl *D) const override {
    if (isa<FunctionDecl, ObjCMethodDecl>(D))
      return true;
    S.Diag(A.getLoc(), diag::err_attribute_wrong_decl_type_str)
        << A << A.isRegularKeywordAttribute() << "functions and statements";
    return false;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D,
                                   const ParsedAttr &A) const override {
    D->addAttr(create(S, A));
    return AttributeApplied;
  }

  AttrHandling handleStmtAttribute(Sema &S, Stmt *, const ParsedAttr &A,
                                   Attr *&Result) const override {
    Result = create(S, A);
    return AttributeApplied;
  }
};

} // namespace

static ParsedAttrInfoRegistry::Add<NoPollyAttrInfo> Registration("no_polly",
                                                                 "");

static bool isNoPolly(const Attr *A) {
  const auto *Carrier = dyn_cast<SwiftAttrAttr>(A);
  return Carrier && Carrier->getAttribute() == Tag;
}

void CodeGen::applyNoPolly(const Decl *D, llvm::Function &F) {
  // Lambdas and OpenMP regions follow the function that they are written in.
  for (const Decl *Owner : {D, D ? D->getNonClosureContext() : nullptr})
    if (Owner && llvm::any_of(Owner->attrs(), isNoPolly))
      F.addFnAttr("polly", "false");
}

NoPollyScope::NoPollyScope(const AttributedStmt &S, llvm::Function &F) {
  if (llvm::none_of(S.getAttrs(), isNoPolly))
    return;
  Marked = &F;
  Earlier.insert_range(llvm::make_pointer_range(F));
}

NoPollyScope::~NoPollyScope() {
  if (!Marked)
    return;
  llvm::LLVMContext &Context = Marked->getContext();
  const StringRef Property = "llvm.loop.polly.disable";
  llvm::MDNode *Mark =
      llvm::MDNode::get(Context, llvm::MDString::get(Context, Property));

  // The function is unfinished, so LoopInfo cannot run. But blocks come in
  // source order: a branch to a block already seen closes a loop.
  llvm::DenseMap<llvm::BasicBlock *, llvm::MDNode *> LoopIDs;
  for (llvm::BasicBlock &BB : *Marked) {
    llvm::Instruction *Branch = BB.getTerminator();
    if (!Branch || Earlier.contains(&BB))
      continue;
    LoopIDs[&BB] = nullptr;
    for (llvm::BasicBlock *Target : successors(&BB)) {
      auto Header = LoopIDs.find(Target);
      if (Header == LoopIDs.end())
        continue;
      if (!Header->second)
        Header->second = llvm::makePostTransformationMetadata(
            Context, Branch->getMetadata(llvm::LLVMContext::MD_loop),
            {Property}, {Mark});
      Branch->setMetadata(llvm::LLVMContext::MD_loop, Header->second);
    }
  }
}
