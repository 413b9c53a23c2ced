//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "clang/AST/FPGAAttr.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;
using llvm::fpga::Arguments;
using llvm::fpga::Subject;

static constexpr llvm::StringLiteral AnnotationPrefix = "__sycl_attribute ";

AnnotateAttr *FPGAAttr::create(ASTContext &Ctx, StringRef Spelling,
                               MutableArrayRef<Expr *> Args,
                               SourceRange Range) {
  return AnnotateAttr::Create(Ctx, (AnnotationPrefix + Spelling).str(),
                              Args.data(), Args.size(), Range,
                              AnnotateAttr::CXX11_clang_annotate);
}

StringRef FPGAAttr::getSpelling(const Attr *A) {
  const auto *Annotation = dyn_cast<AnnotateAttr>(A);
  StringRef Text = Annotation ? Annotation->getAnnotation() : "";
  return Text.consume_front(AnnotationPrefix) ? Text : "";
}

static bool isArrayOrPointer(const Expr *E) {
  return E->getType()->isArrayType() || E->getType()->isPointerType();
}

/// Tells apart the forms of attributes that have several.
static bool suits(Arguments Form, ArrayRef<Expr *> Args) {
  switch (Form) {
  case Arguments::None:
    return Args.empty();
  case Arguments::SafeLength:
    return Args.size() == 1 && !isArrayOrPointer(Args.front());
  default:
    return true;
  }
}

const llvm::fpga::Attribute *FPGAAttr::findRow(StringRef Spelling, Subject On,
                                               ArrayRef<Expr *> Args) {
  StringRef Name = llvm::fpga::lookupName(Spelling);
  const llvm::fpga::Attribute *Found = nullptr;
  for (const llvm::fpga::Attribute &Row : llvm::fpga::table::Rows) {
    if (Name.empty() || Row.Name != Name ||
        (Row.On == Subject::Kernel ? Subject::Function : Row.On) != On)
      continue;
    Found = &Row;
    if (suits(Row.Args, Args))
      break;
  }
  return Found;
}

std::optional<Subject> FPGAAttr::getSubject(const Decl *D) {
  if (isa<FunctionDecl>(D))
    return Subject::Function;
  if (isa<VarDecl, FieldDecl>(D) && !isa<ParmVarDecl>(D))
    return Subject::Memory;
  return std::nullopt;
}

std::optional<FPGAAttr> FPGAAttr::get(const Attr *A, Subject On) {
  FPGAAttr Result;
  Result.Spelling = getSpelling(A);
  if (Result.Spelling.empty())
    return std::nullopt;
  Result.Annotation = cast<AnnotateAttr>(A);
  ArrayRef<Expr *> Args(Result.Annotation->args_begin(),
                        Result.Annotation->args_end());
  Result.Row = findRow(Result.Spelling, On, Args);
  if (!Result.Row)
    return std::nullopt;

  Arguments Form = Result.Row->Args;
  if (Form == Arguments::Unchecked)
    return Result;
  for (const Expr *Arg : Args) {
    if (Arg->isInstantiationDependent())
      Result.IsDependent = true;
    else if (const auto *String = dyn_cast<StringLiteral>(Arg))
      Result.Strings.push_back(String->getString());
    else if (const auto *Integer = dyn_cast<IntegerLiteral>(Arg))
      Result.Integers.push_back(Integer->getValue().getSExtValue());
    else
      Result.Array = Arg;
  }
  if (Args.empty() &&
      (Form == Arguments::OptionalInteger || Form == Arguments::Switch))
    Result.Integers.push_back(1);
  if (Args.empty() && Form == Arguments::MemoryKind)
    Result.Strings.push_back("DEFAULT");
  return Result;
}

static SmallVector<FPGAAttr, 2> readAll(ArrayRef<const Attr *> Attrs,
                                        Subject On) {
  SmallVector<FPGAAttr, 2> Result;
  for (const Attr *A : Attrs)
    if (std::optional<FPGAAttr> Read = FPGAAttr::get(A, On))
      Result.push_back(*Read);
  return Result;
}

SmallVector<FPGAAttr, 2> FPGAAttr::getAll(const Decl *D) {
  std::optional<Subject> On = getSubject(D);
  if (!On || !D->hasAttrs())
    return {};
  return readAll({D->attr_begin(), D->attr_end()}, *On);
}

SmallVector<FPGAAttr, 2> FPGAAttr::getAll(ArrayRef<const Attr *> LoopAttrs) {
  return readAll(LoopAttrs, Subject::Loop);
}

bool FPGAAttr::isWithdrawn() const {
  if (IsDependent)
    return false;
  if (Row->Args == Arguments::Switch)
    return Integers.front() == 0;
  return Row->Name == "ivdep" && getSafeLength() < 2;
}

static bool isInSYCLNamespace(const FunctionDecl *FD) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *DC = FD->getParent(); DC; DC = DC->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(DC))
      Outermost = Namespace;
  return Outermost && Outermost->getName() == "sycl";
}

/// Searches \p S for a call of \p Object's call operator, and extends \p Path
/// with the way there.
static bool findCallOperator(const Stmt *S, const CXXRecordDecl *Object,
                             SmallVectorImpl<const FunctionDecl *> &Path,
                             llvm::SmallPtrSetImpl<const Decl *> &Seen) {
  if (!S || isa<LambdaExpr>(S))
    return false;
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (Callee && Callee->isDefined(Callee) && Seen.insert(Callee).second) {
    Path.push_back(Callee);
    const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
    if (Method && Method->getOverloadedOperator() == OO_Call &&
        (declaresSameEntity(Method->getParent(), Object) ||
         Object->isDerivedFrom(Method->getParent())))
      return true;
    if (isInSYCLNamespace(Callee) &&
        findCallOperator(Callee->getBody(), Object, Path, Seen))
      return true;
    Path.pop_back();
  }
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return findCallOperator(Child, Object, Path, Seen);
  });
}

SmallVector<const FunctionDecl *>
clang::getSYCLKernelPath(const FunctionDecl *Entry) {
  SmallVector<const FunctionDecl *> Path;
  llvm::SmallPtrSet<const Decl *, 16> Seen;
  if (Entry->param_empty())
    return Path;
  QualType ObjectType = Entry->getParamDecl(0)->getType().getNonReferenceType();
  const CXXRecordDecl *Object = ObjectType->getAsCXXRecordDecl();
  if (!Object || !Object->hasDefinition() ||
      !findCallOperator(Entry->getBody(), Object, Path, Seen) ||
      !isInSYCLNamespace(Path.back()))
    return Path;
  // For a reduction, the library's own object holds the user's.
  const Stmt *Wrapper = Path.back()->getBody();
  for (const FieldDecl *Field : Object->fields()) {
    const CXXRecordDecl *Held = Field->getType()->getAsCXXRecordDecl();
    Seen.clear();
    if (Held && Held->hasDefinition() &&
        findCallOperator(Wrapper, Held, Path, Seen))
      break;
  }
  return Path;
}
