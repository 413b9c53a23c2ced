//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Enforces the restrictions that SYCL 2020 (section 5.4) puts on device code.
///
/// Nothing marks a function as device code but that a kernel calls it. So this
/// walks the call graph from each kernel, over what would run on the device: it
/// follows implicit calls, and skips whatever is settled at compile time. Each
/// error is followed by the calls that led to it.
///
//===----------------------------------------------------------------------===//

#include "clang/AST/ExprCXX.h"
#include "clang/AST/FPGAAttr.h"
#include "clang/Basic/Builtins.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaFPGA.h"
#include "llvm/Frontend/SYCL/DeviceLibrary.h"

using namespace clang;

namespace {

class DeviceCodeChecker {
public:
  explicit DeviceCodeChecker(Sema &S) : S(S) {}

  void checkRoot(const FunctionDecl *Root);

private:
  void checkCall(const FunctionDecl *Callee, SourceLocation Loc);
  void checkDefinition(const FunctionDecl *FD);
  void checkDestruction(QualType T, SourceLocation Loc);
  void checkLocal(const VarDecl *VD);
  void checkUse(const ValueDecl *D, SourceLocation Loc);
  void checkCallExpr(const CallExpr *Call);
  void checkKernelAttrs(const FunctionDecl *Callee);
  void checkNode(const Stmt *St);
  bool visitEvaluatedParts(const Stmt *St);
  void visit(const Stmt *St);
  void forbid(SourceLocation Loc, StringRef What,
              const NamedDecl *Culprit = nullptr);

  struct Frame {
    const FunctionDecl *Function;
    /// Where the previous frame calls this one.
    SourceLocation CallSite;
  };

  Sema &S;
  SmallVector<Frame> Stack;
  llvm::SmallPtrSet<const FunctionDecl *, 32> Checked;
  SmallVector<const FunctionDecl *> KernelPath;
};

} // namespace

void DeviceCodeChecker::forbid(SourceLocation Loc, StringRef What,
                               const NamedDecl *Culprit) {
  S.Diag(Loc, S.Diags.getCustomDiagID(DiagnosticsEngine::Error,
                                      "SYCL device code cannot %0"))
      << What;
  if (Culprit && Culprit->getLocation().isValid() && !Culprit->isImplicit())
    S.Diag(Culprit->getLocation(), diag::note_entity_declared_at) << Culprit;
  for (size_t I = Stack.size() - 1; I > 0; --I)
    S.Diag(Stack[I].CallSite, diag::note_called_by) << Stack[I - 1].Function;
}

static StringRef getPlainName(const NamedDecl *D) {
  return D->getIdentifier() ? D->getName() : "";
}

static bool isHeapFunction(const FunctionDecl *FD) {
  StringRef Name = getPlainName(FD);
  Name.consume_front("__builtin_");
  return FD->isReplaceableGlobalAllocationFunction() ||
         ((FD->isExternC() || FD->getBuiltinID()) &&
          llvm::is_contained({"aligned_alloc", "calloc", "free", "malloc",
                              "operator_delete", "operator_new", "realloc"},
                             Name));
}

/// Whether the compiler or the device supplies \p FD.
static bool isProvided(const FunctionDecl *FD) {
  StringRef Name = getPlainName(FD);
  if (unsigned ID = FD->getBuiltinID()) {
    const Builtin::Context &Builtins = FD->getASTContext().BuiltinInfo;
    if (Builtins.isInStdNamespace(ID) ||
        (!Builtins.isLibFunction(ID) && !Builtins.isPredefinedLibFunction(ID)))
      return true;
    Name.consume_front("__builtin_");
    // These are library functions only in name: they fold or expand in place.
    if (Name.starts_with("nan") || Name.starts_with("is") ||
        Name.starts_with("signbit") || Name.starts_with("conj") ||
        Name.starts_with("creal") || Name.starts_with("cimag"))
      return FD->getName().starts_with("__builtin_");
  } else if (!FD->isExternC()) {
    return llvm::sycl::isReservedImport(Name);
  }
  return llvm::sycl::isDeviceLibraryFunction(Name);
}

void DeviceCodeChecker::checkKernelAttrs(const FunctionDecl *Callee) {
  if (llvm::is_contained(KernelPath, Callee))
    return;
  for (const FPGAAttr &A : FPGAAttr::getAll(Callee))
    if (A.Row->On == llvm::fpga::Subject::Kernel)
      S.Diag(A.Annotation->getLocation(),
             diag::warn_attribute_wrong_decl_type_str)
          << ("'" + A.Spelling + "'").str() << false
          << "kernels, and not to the functions that they call";
}

void DeviceCodeChecker::checkCall(const FunctionDecl *Callee,
                                  SourceLocation Loc) {
  if (!Callee || Callee->isTrivial() || Callee->isConsteval() ||
      Callee->isReservedGlobalPlacementOperator())
    return;
  if (isHeapFunction(Callee)) {
    forbid(Loc, "allocate or free heap memory");
    return;
  }
  const FunctionDecl *Definition = Callee->getDefinition();
  if (!Definition) {
    if (!isProvided(Callee) &&
        !Callee->getMostRecentDecl()->hasAttr<SYCLExternalAttr>())
      forbid(Loc, "call an undefined function that is not SYCL_EXTERNAL",
             Callee);
    return;
  }
  if (Definition->isVariadic()) {
    forbid(Loc, "call a variadic function", Definition);
    return;
  }
  if (llvm::is_contained(
          llvm::map_range(Stack, [](Frame F) { return F.Function; }),
          Definition)) {
    forbid(Loc, "call a function recursively", Definition);
    return;
  }
  if (!Checked.insert(Definition).second)
    return;
  checkKernelAttrs(Definition);
  Stack.push_back({Definition, Loc});
  checkDefinition(Definition);
  Stack.pop_back();
}

void DeviceCodeChecker::checkDefinition(const FunctionDecl *FD) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(FD))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      visit(Initializer->getInit());
  visit(FD->getBody());

  const auto *Destructor = dyn_cast<CXXDestructorDecl>(FD);
  if (!Destructor || Destructor->getParent()->isUnion())
    return;
  for (const FieldDecl *Field : Destructor->getParent()->fields())
    checkDestruction(Field->getType(), Field->getLocation());
  for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
    checkDestruction(Base.getType(), Base.getBeginLoc());
}

void DeviceCodeChecker::checkDestruction(QualType T, SourceLocation Loc) {
  const auto *Record = T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (Record && Record->hasDefinition() && !Record->hasTrivialDestructor())
    checkCall(Record->getDestructor(), Loc);
}

/// Whether kernels are meant to share and change \p VD.
static bool isDeviceVariable(const VarDecl *VD) {
  const auto *Record = VD->getType()->getAsCXXRecordDecl();
  return VD->getType().getAddressSpace() == LangAS::sycl_local ||
         llvm::sycl::isReservedImport(getPlainName(VD)) ||
         (Record && getPlainName(Record) == "device_global");
}

void DeviceCodeChecker::checkUse(const ValueDecl *D, SourceLocation Loc) {
  if (isa<FunctionDecl>(D)) {
    forbid(Loc, "take the address of a function", D);
    return;
  }
  const auto *VD = dyn_cast<VarDecl>(D);
  if (!VD || !VD->hasGlobalStorage() || isDeviceVariable(VD))
    return;
  const VarDecl *Definition = nullptr;
  if (!VD->getType().getNonReferenceType().isConstantStorage(
          S.Context, /*ExcludeCtor=*/true, /*ExcludeDtor=*/true))
    forbid(Loc, "use a mutable global or static variable", VD);
  else if (!VD->getAnyInitializer(Definition) ||
           !(Definition->hasConstantInitialization() ||
             Definition->evaluateValue()))
    forbid(Loc, "use a global or static variable that is not a known constant",
           VD);
}

void DeviceCodeChecker::checkLocal(const VarDecl *VD) {
  if (VD->hasGlobalStorage() || VD->isConstexpr())
    return;
  if (VD->getType()->isVariablyModifiedType())
    forbid(VD->getLocation(), "use a variable-length array");
  visit(VD->getInit());
  checkDestruction(VD->getType(), VD->getLocation());
  if (const auto *Decomposition = dyn_cast<DecompositionDecl>(VD))
    for (const BindingDecl *Binding : Decomposition->flat_bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        checkLocal(Holder);
}

void DeviceCodeChecker::checkCallExpr(const CallExpr *Call) {
  if (Call->isUnevaluatedBuiltinCall(S.Context))
    return;
  const Expr *CalleeExpr = Call->getCallee()->IgnoreParenImpCasts();
  const auto *Member = dyn_cast<MemberExpr>(CalleeExpr);
  const FunctionDecl *Callee = Call->getDirectCallee();
  SourceLocation Loc = Call->getExprLoc();
  if (Member)
    visit(Member->getBase());
  for (const Expr *Arg : Call->arguments())
    visit(Arg);

  if (!Callee) {
    if (!isa<CXXPseudoDestructorExpr>(CalleeExpr))
      forbid(Loc, "call through a function pointer");
    return;
  }
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isVirtual() && !(Member && Member->hasQualifier())) {
    Callee = Method->getDevirtualizedMethod(
        Member ? Member->getBase() : Call->getArg(0), /*IsAppleKext=*/false);
    if (!Callee)
      forbid(Loc, "call a virtual function", Method);
  }
  checkCall(Callee, Loc);
}

/// Checks \p St itself, and not its children.
void DeviceCodeChecker::checkNode(const Stmt *St) {
  if (const auto *Ref = dyn_cast<DeclRefExpr>(St)) {
    if (!Ref->isNonOdrUse())
      checkUse(Ref->getDecl(), Ref->getLocation());
  } else if (const auto *Member = dyn_cast<MemberExpr>(St)) {
    if (!Member->isNonOdrUse())
      checkUse(Member->getMemberDecl(), Member->getMemberLoc());
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(St)) {
    checkCall(Construct->getConstructor(), Construct->getLocation());
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(St)) {
    checkCall(Inherited->getConstructor(), Inherited->getLocation());
  } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(St)) {
    checkDestruction(Temporary->getType(), Temporary->getExprLoc());
  } else if (const auto *New = dyn_cast<CXXNewExpr>(St)) {
    checkCall(New->getOperatorNew(), New->getBeginLoc());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(St)) {
    checkCall(Delete->getOperatorDelete(), Delete->getBeginLoc());
  } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(St)) {
    visit(Argument->getExpr());
  } else if (const auto *Initializer = dyn_cast<CXXDefaultInitExpr>(St)) {
    visit(Initializer->getExpr());
  } else if (const auto *List = dyn_cast<InitListExpr>(St)) {
    visit(List->getArrayFiller());
  } else if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(St)) {
    visit(Copy->getCommonExpr()->getSourceExpr());
  } else if (isa<CXXThrowExpr, CXXTryStmt>(St)) {
    forbid(St->getBeginLoc(), "use exceptions");
  } else if (const auto *Cast = dyn_cast<CXXDynamicCastExpr>(St);
             (Cast && Cast->getCastKind() == CK_Dynamic) ||
             isa<CXXTypeidExpr>(St)) {
    forbid(St->getBeginLoc(), "use run-time type information");
  } else if (isa<AsmStmt>(St)) {
    forbid(St->getBeginLoc(), "use inline assembly");
  }
}

/// If \p St does not simply evaluate all its children, visits the ones that it
/// does and returns true.
bool DeviceCodeChecker::visitEvaluatedParts(const Stmt *St) {
  if (const auto *Call = dyn_cast<CallExpr>(St)) {
    checkCallExpr(Call);
    return true;
  }
  if (const auto *Decls = dyn_cast<DeclStmt>(St)) {
    for (const Decl *D : Decls->decls())
      if (const auto *VD = dyn_cast<VarDecl>(D))
        checkLocal(VD);
    return true;
  }
  if (const auto *Lambda = dyn_cast<LambdaExpr>(St)) {
    for (const Expr *Capture : Lambda->capture_inits())
      visit(Capture);
    return true;
  }
  if (const auto *If = dyn_cast<IfStmt>(St)) {
    bool Taken = If->isNegatedConsteval();
    if (!If->isConsteval() &&
        (If->getCond()->HasSideEffects(S.Context, /*Possible=*/false) ||
         !If->getCond()->EvaluateAsBooleanCondition(Taken, S.Context)))
      return false;
    visit(If->getInit());
    visit(If->getConditionVariableDeclStmt());
    visit(Taken ? If->getThen() : If->getElse());
    return true;
  }
  return isa<ConstantExpr, UnaryExprOrTypeTraitExpr, CXXNoexceptExpr,
             CXXTypeidExpr>(St);
}

void DeviceCodeChecker::visit(const Stmt *St) {
  if (!St)
    return;
  S.runWithSufficientStackSpace(Stack.back().CallSite, [&] {
    checkNode(St);
    if (!visitEvaluatedParts(St))
      for (const Stmt *Child : St->children())
        visit(Child);
  });
}

void DeviceCodeChecker::checkRoot(const FunctionDecl *Root) {
  if (!Checked.insert(Root).second)
    return;
  KernelPath.clear();
  if (Root->hasAttr<SYCLKernelEntryPointAttr>())
    KernelPath = getSYCLKernelPath(Root);
  Stack.assign({{Root, Root->getLocation()}});
  checkDefinition(Root);
}

static void findExternalFunctions(const Decl *D,
                                  SmallVectorImpl<const FunctionDecl *> &Out) {
  if (const auto *FD = dyn_cast<FunctionDecl>(D)) {
    if (FD->hasAttr<SYCLExternalAttr>() && FD->doesThisDeclarationHaveABody() &&
        !FD->isTemplated())
      Out.push_back(FD);
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
    if (Template->getTemplatedDecl()->hasAttr<SYCLExternalAttr>())
      for (const FunctionDecl *Instance : Template->specializations())
        findExternalFunctions(Instance, Out);
  } else if (const auto *Scope = dyn_cast<DeclContext>(D)) {
    for (const Decl *Member : Scope->noload_decls())
      findExternalFunctions(Member, Out);
  }
}

void clang::checkSYCLDeviceCode(Sema &S) {
  if (S.Diags.hasUncompilableErrorOccurred())
    return;
  SmallVector<const FunctionDecl *> Roots;
  for (const auto &[Name, Info] : S.Context.SYCLKernels)
    if (const FunctionDecl *Entry =
            Info.getKernelEntryPointDecl()->getDefinition())
      Roots.push_back(Entry);
  // The map's order varies from run to run.
  llvm::sort(Roots, [](const FunctionDecl *A, const FunctionDecl *B) {
    return A->getID() < B->getID();
  });
  findExternalFunctions(S.Context.getTranslationUnitDecl(), Roots);

  DeviceCodeChecker Checker(S);
  for (const FunctionDecl *Root : Roots)
    Checker.checkRoot(Root);
}
