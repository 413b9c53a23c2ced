//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks SYCL FPGA attributes against their table: each on its own, and then
/// against the others on the same subject. An argument that depends on a
/// template parameter passes until it is substituted, when both checks repeat.
///
//===----------------------------------------------------------------------===//

#include "clang/AST/FPGAAttr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaFPGA.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using llvm::fpga::Arguments;
using llvm::fpga::Subject;

template <unsigned N>
static auto error(Sema &S, SourceLocation Loc, const char (&Format)[N]) {
  return S.Diag(Loc, S.Diags.getCustomDiagID(DiagnosticsEngine::Error, Format));
}

static std::string quote(StringRef Spelling) {
  return ("'" + Spelling + "'").str();
}

namespace {

/// Checks the arguments of one attribute, and folds integers to literals.
class ArgumentChecker {
public:
  ArgumentChecker(Sema &S, const llvm::fpga::Attribute &Row, StringRef Spelling,
                  SourceLocation Loc, MutableArrayRef<Expr *> Args)
      : S(S), Row(Row), Name(quote(Spelling)), Loc(Loc), Args(Args) {}

  bool check();

private:
  bool checkCount(size_t Min, size_t Max);
  bool checkIntegers();
  bool checkInteger(Expr *&Arg);
  bool checkConsecutive();
  bool checkArrayAndLength();
  bool checkString(Expr *&Arg, ArrayRef<StringRef> Choices);

  Sema &S;
  const llvm::fpga::Attribute &Row;
  std::string Name;
  SourceLocation Loc;
  MutableArrayRef<Expr *> Args;
};

} // namespace

bool ArgumentChecker::checkCount(size_t Min, size_t Max) {
  if (Args.size() >= Min && Args.size() <= Max)
    return true;
  bool TooMany = Args.size() > Max;
  unsigned Problem = TooMany ? diag::err_attribute_too_many_arguments
                             : diag::err_attribute_too_few_arguments;
  S.Diag(TooMany ? Args[Max]->getBeginLoc() : Loc,
         Min == Max ? diag::err_attribute_wrong_number_arguments : Problem)
      << Name << unsigned(TooMany ? Max : Min);
  return false;
}

bool ArgumentChecker::checkInteger(Expr *&Arg) {
  if (Arg->isInstantiationDependent())
    return !Arg->containsErrors();
  llvm::APSInt Value;
  if (S.VerifyIntegerConstantExpression(Arg, &Value).isInvalid())
    return false;

  SourceLocation At = Arg->getBeginLoc();
  if (Value < Row.Min || Value > Row.Max) {
    S.Diag(At, diag::err_attribute_argument_out_of_range)
        << Name << std::to_string(Row.Min) << std::to_string(Row.Max)
        << Arg->getSourceRange();
    return false;
  }
  if (Row.Args == Arguments::PowerOfTwo && !Value.isPowerOf2()) {
    error(S, At, "%0 attribute requires a power of two")
        << Name << Arg->getSourceRange();
    return false;
  }
  // Substitution checks the literal again, and must not warn again.
  bool WasFolded = isa<IntegerLiteral>(Arg) && S.inTemplateInstantiation();
  if (Row.Name == "ivdep" && Value < 2 && !WasFolded)
    S.Diag(At, diag::warn_attribute_type_not_supported)
        << Name << "a safe length below 2 has no effect";
  Arg = IntegerLiteral::Create(S.Context, Value.extOrTrunc(64),
                               S.Context.LongLongTy, At);
  return true;
}

bool ArgumentChecker::checkIntegers() {
  return llvm::all_of(Args, [&](Expr *&Arg) { return checkInteger(Arg); });
}

bool ArgumentChecker::checkConsecutive() {
  SmallVector<int64_t> Bits;
  for (const Expr *Arg : Args) {
    if (Arg->isInstantiationDependent())
      return true;
    Bits.push_back(cast<IntegerLiteral>(Arg)->getValue().getSExtValue());
  }
  int64_t Step = Bits.back() < Bits.front() ? -1 : 1;
  for (size_t I = 1; I < Bits.size(); ++I) {
    if (Bits[I] == Bits[I - 1] + Step)
      continue;
    error(S, Args[I]->getBeginLoc(), "%0 attribute requires consecutive bits")
        << Name;
    return false;
  }
  return true;
}

/// Whether \p E names a variable, or a member of one or of `*this`.
static bool namesObject(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return namesObject(Member->getBase());
  return isa<DeclRefExpr, CXXThisExpr>(E);
}

bool ArgumentChecker::checkArrayAndLength() {
  const Expr *Array = nullptr;
  const Expr *Length = nullptr;
  for (Expr *&Arg : Args) {
    if (Arg->isTypeDependent())
      continue;
    bool IsArray =
        Arg->getType()->isArrayType() || Arg->getType()->isPointerType();
    if (std::exchange(IsArray ? Array : Length, Arg) ||
        (IsArray && !(Arg->isLValue() && namesObject(Arg)))) {
      error(S, Arg->getBeginLoc(),
            "%0 attribute takes one array or pointer variable and one safe "
            "length")
          << Name << Arg->getSourceRange();
      return false;
    }
    if (!IsArray && !checkInteger(Arg))
      return false;
  }
  return true;
}

/// With no \p Choices, accepts any name that fits into an annotation.
bool ArgumentChecker::checkString(Expr *&Arg, ArrayRef<StringRef> Choices) {
  auto *Literal = dyn_cast<StringLiteral>(Arg->IgnoreParenImpCasts());
  if (!Literal || !Literal->isOrdinary()) {
    S.Diag(Arg->getBeginLoc(), diag::err_attribute_argument_type)
        << Name << AANT_ArgumentString;
    return false;
  }
  Arg = Literal;
  StringRef Text = Literal->getString();
  if (!Choices.empty()) {
    if (llvm::is_contained(Choices, Text))
      return true;
    error(S, Arg->getBeginLoc(), "%0 attribute requires \"%1\"")
        << Name << llvm::join(Choices, "\" or \"");
    return false;
  }
  if (!Text.empty() && !Text.contains('\0') &&
      Text.find_first_of("{}:,\"") == StringRef::npos)
    return true;
  error(S, Arg->getBeginLoc(),
        "%0 attribute requires a name, without braces, colons, commas or "
        "quotes")
      << Name;
  return false;
}

bool ArgumentChecker::check() {
  switch (Row.Args) {
  case Arguments::None:
    return checkCount(0, 0);
  case Arguments::Integer:
  case Arguments::PowerOfTwo:
  case Arguments::SafeLength:
    return checkCount(1, 1) && checkIntegers();
  case Arguments::OptionalInteger:
  case Arguments::Switch:
    return checkCount(0, 1) && checkIntegers();
  case Arguments::Array:
    return checkCount(1, 2) && checkArrayAndLength();
  case Arguments::Sizes:
    return checkCount(3, 3) && checkIntegers();
  case Arguments::Range:
    return checkCount(1, 3) && checkIntegers();
  case Arguments::Bits:
    // The number of banks that they imply is a 32-bit integer too.
    return checkCount(1, 30) && checkIntegers() && checkConsecutive();
  case Arguments::MemoryKind:
    return checkCount(0, 1) &&
           (Args.empty() || checkString(Args[0], {"MLAB", "BLOCK_RAM"}));
  case Arguments::Merge:
    return checkCount(2, 2) && checkString(Args[0], {}) &&
           checkString(Args[1], {"depth", "width"});
  case Arguments::Unchecked:
    return true;
  }
  llvm_unreachable("unknown form of arguments");
}

static bool excludes(const FPGAAttr &A, const FPGAAttr &B) {
  return llvm::any_of(llvm::fpga::table::Conflicts, [&](const auto &Pair) {
    return Pair.first == A.Row->Name && A.Row != B.Row &&
           (Pair.second == B.Row->Name || Pair.second == "*");
  });
}

/// If the values of \p A break a rule that ties them to those of \p B, returns
/// the rule.
static StringRef findBrokenRule(const FPGAAttr &A, const FPGAAttr &B) {
  constexpr StringRef Required = "sycl::reqd_work_group_size";
  constexpr StringRef Largest = "max_work_group_size";
  StringRef First = A.Row->Name;
  StringRef Second = B.Row->Name;
  if (First == "max_global_work_dim" && A.Integers[0] == 0 &&
      (Second == Required || Second == Largest) &&
      llvm::any_of(B.Integers, [](int64_t Size) { return Size != 1; }))
    return "with no dimensions, every work-group size must be 1";
  if (First == "num_simd_work_items" && Second == Required &&
      B.Integers.back() % A.Integers[0] != 0)
    return "the SIMD width must divide the last work-group size";
  if (First == Required && Second == Largest)
    for (auto [Size, Limit] :
         llvm::zip(llvm::reverse(A.Integers), llvm::reverse(B.Integers)))
      if (Size > Limit)
        return "the required work-group size must not exceed the maximum";
  if (First == "numbanks" && Second == "bank_bits" &&
      A.Integers[0] != int64_t(1) << B.Integers.size())
    return "the number of banks must be 2 to the power of the number of bits";
  return {};
}

/// Diagnoses \p New if it cannot share a subject with \p Old.
static bool checkPair(Sema &S, const FPGAAttr &New, const FPGAAttr &Old) {
  SourceLocation Loc = New.Annotation->getLocation();
  SourceLocation OldLoc = Old.Annotation->getLocation();
  if (excludes(New, Old) || excludes(Old, New)) {
    S.Diag(Loc, diag::err_attributes_are_not_compatible)
        << quote(New.Spelling) << quote(Old.Spelling) << false;
    S.Diag(OldLoc, diag::note_conflicting_attribute);
    return false;
  }
  if (New.IsDependent || Old.IsDependent)
    return true;

  // Promises about dependences add up, so ivdep may repeat.
  bool IsRepeat =
      New.Row->Name == Old.Row->Name ||
      (New.Row->IRName == Old.Row->IRName && New.Row->Tag == Old.Row->Tag);
  if (IsRepeat && New.Row->Name != "ivdep" &&
      (New.Integers != Old.Integers || New.Strings != Old.Strings)) {
    error(S, Loc, "%0 attribute is already applied with different arguments")
        << quote(New.Spelling);
    S.Diag(OldLoc, diag::note_previous_attribute);
    return false;
  }

  StringRef Rule = findBrokenRule(New, Old);
  if (Rule.empty())
    Rule = findBrokenRule(Old, New);
  if (Rule.empty())
    return true;
  error(S, Loc, "%0 attribute conflicts with %1: %2")
      << quote(New.Spelling) << quote(Old.Spelling) << Rule;
  S.Diag(OldLoc, diag::note_conflicting_attribute);
  return false;
}

static bool checkAgainst(Sema &S, const FPGAAttr &New,
                         ArrayRef<FPGAAttr> Others) {
  return llvm::all_of(
      Others, [&](const FPGAAttr &Old) { return checkPair(S, New, Old); });
}

static void diagnoseSubject(Sema &S, StringRef Spelling, SourceLocation Loc) {
  SmallVector<StringRef> Subjects;
  for (auto [On, Words] : {std::pair(Subject::Function, "functions"),
                           {Subject::Loop, "loops"},
                           {Subject::Memory, "variables and data members"}})
    if (FPGAAttr::findRow(Spelling, On, {}))
      Subjects.push_back(Words);
  error(S, Loc, "%0 attribute only applies to %1")
      << quote(Spelling) << llvm::join(Subjects, " and ");
}

/// Builds the attribute, or diagnoses its subject or arguments.
static AnnotateAttr *build(Sema &S, StringRef Spelling,
                           std::optional<Subject> On, SourceRange Range,
                           MutableArrayRef<Expr *> Args) {
  const llvm::fpga::Attribute *Row =
      On ? FPGAAttr::findRow(Spelling, *On, Args) : nullptr;
  if (!Row) {
    diagnoseSubject(S, Spelling, Range.getBegin());
    return nullptr;
  }
  if (!ArgumentChecker(S, *Row, Spelling, Range.getBegin(), Args).check())
    return nullptr;
  return FPGAAttr::create(S.Context, Spelling, Args, Range);
}

static AnnotateAttr *build(Sema &S, const ParsedAttr &A,
                           std::optional<Subject> On) {
  if (!S.getLangOpts().isSYCL()) {
    S.DiagnoseUnknownAttribute(A);
    return nullptr;
  }
  SmallVector<Expr *> Args;
  for (unsigned I = 0; I < A.getNumArgs(); ++I) {
    Args.push_back(A.getArgAsExpr(I));
    if (S.DiagnoseUnexpandedParameterPack(Args.back()))
      return nullptr;
  }
  return build(S, A.getNormalizedFullName(), On, A.getRange(), Args);
}

static std::optional<FPGAAttr> readFor(const Decl *D, const Attr *A) {
  std::optional<Subject> On = FPGAAttr::getSubject(D);
  return A && On ? FPGAAttr::get(A, *On) : std::nullopt;
}

static bool addToDecl(Sema &S, Decl *D, AnnotateAttr *A) {
  std::optional<FPGAAttr> New = readFor(D, A);
  if (!New || !checkAgainst(S, *New, FPGAAttr::getAll(D)))
    return false;
  D->addAttr(A);
  return true;
}

namespace {

struct FPGAAttrInfo final : ParsedAttrInfo {
  FPGAAttrInfo() { HasCustomParsing = true; }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D,
                                   const ParsedAttr &A) const override {
    return addToDecl(S, D, build(S, A, FPGAAttr::getSubject(D)))
               ? AttributeApplied
               : AttributeNotApplied;
  }

  AttrHandling handleStmtAttribute(Sema &S, Stmt *St, const ParsedAttr &A,
                                   Attr *&Result) const override {
    std::optional<Subject> On;
    if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(St))
      On = Subject::Loop;
    Result = build(S, A, On);
    return Result ? AttributeApplied : AttributeNotApplied;
  }
};

} // namespace

const ParsedAttrInfo *clang::getFPGAAttrInfo(StringRef FullName) {
  static const FPGAAttrInfo Info;
  return llvm::fpga::lookupName(FullName).empty() ? nullptr : &Info;
}

bool clang::isFPGAAttr(const ParsedAttr &A) {
  return A.getKind() == ParsedAttr::NoSemaHandlerAttribute &&
         getFPGAAttrInfo(A.getNormalizedFullName());
}

bool clang::instantiateFPGAAttr(Sema &S,
                                const MultiLevelTemplateArgumentList &Args,
                                const Attr *A, Decl *New) {
  StringRef Spelling = FPGAAttr::getSpelling(A);
  if (Spelling.empty())
    return false;
  EnterExpressionEvaluationContext Constant(
      S, Sema::ExpressionEvaluationContext::ConstantEvaluated);
  const auto *Pattern = cast<AnnotateAttr>(A);
  SmallVector<Expr *> Substituted;
  if (!S.SubstExprs({Pattern->args_begin(), Pattern->args_end()},
                    /*IsCall=*/false, Args, Substituted))
    addToDecl(S, New,
              build(S, Spelling, FPGAAttr::getSubject(New), A->getRange(),
                    Substituted));
  return true;
}

bool clang::mergeFPGAAttr(Sema &S, Decl *New, const Decl *Old, const Attr *A) {
  std::optional<FPGAAttr> Earlier = readFor(Old, A);
  if (!Earlier)
    return false;
  // An explicit specialization owes nothing to its template's attributes.
  if (const auto *Function = dyn_cast<FunctionDecl>(Old))
    if (const FunctionDecl *Pattern =
            Function->getTemplateInstantiationPattern(/*ForDefinition=*/false))
      for (const FPGAAttr &Original : FPGAAttr::getAll(Pattern))
        if (Original.Annotation->getLocation() == A->getLocation())
          return true;

  for (const FPGAAttr &Later : FPGAAttr::getAll(New))
    if (!Later.Annotation->isInherited() && !checkPair(S, Later, *Earlier))
      return true;
  // A repeat is inherited too: it may have no value to compare with yet.
  AnnotateAttr *Inherited = Earlier->Annotation->clone(S.Context);
  Inherited->setInherited(true);
  New->addAttr(Inherited);
  return true;
}

void clang::checkFPGALoopAttrs(Sema &S, ArrayRef<const Attr *> Attrs) {
  SmallVector<FPGAAttr, 2> All = FPGAAttr::getAll(Attrs);
  for (auto [I, A] : llvm::enumerate(All))
    checkAgainst(S, A, ArrayRef(All).take_front(I));
}

void clang::checkRebuiltFPGALoopAttrs(Sema &S, ArrayRef<const Attr *> Attrs) {
  for (const Attr *A : Attrs) {
    StringRef Spelling = FPGAAttr::getSpelling(A);
    const auto *Annotation = dyn_cast<AnnotateAttr>(A);
    if (Spelling.empty())
      continue;
    MutableArrayRef<Expr *> Args(Annotation->args_begin(),
                                 Annotation->args_end());
    const auto *Row = FPGAAttr::findRow(Spelling, Subject::Loop, Args);
    if (!Row ||
        !ArgumentChecker(S, *Row, Spelling, A->getLocation(), Args).check())
      return;
  }
  checkFPGALoopAttrs(S, Attrs);
}
