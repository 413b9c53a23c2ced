//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// How the AST holds SYCL FPGA attributes: as AnnotateAttr under a reserved
/// name, so that inheritance, serialization and template substitution come for
/// free. FPGAAttr joins such an annotation to its row of the attribute table.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_AST_FPGAATTR_H
#define LLVM_CLANG_AST_FPGAATTR_H

#include "clang/Basic/LLVM.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Frontend/SYCL/FPGAAttributes.h"

namespace clang {

class ASTContext;
class AnnotateAttr;
class Attr;
class Decl;
class Expr;
class FunctionDecl;

struct FPGAAttr {
  const AnnotateAttr *Annotation = nullptr;
  const llvm::fpga::Attribute *Row = nullptr;
  /// The name as written, with its scope.
  StringRef Spelling;
  /// Whether some argument awaits instantiation, and so is missing below.
  bool IsDependent = false;
  /// The arguments by kind. An omitted one appears with its default.
  SmallVector<int64_t, 3> Integers;
  SmallVector<StringRef, 2> Strings;
  const Expr *Array = nullptr;

  /// Creates the annotation for the attribute spelled \p Spelling.
  static AnnotateAttr *create(ASTContext &Ctx, StringRef Spelling,
                              MutableArrayRef<Expr *> Args, SourceRange Range);

  /// Returns the spelling that \p A was created with, or an empty string if it
  /// is not an FPGA attribute.
  static StringRef getSpelling(const Attr *A);

  /// Finds the form of attribute \p Spelling that suits \p Args best, among
  /// those for \p On. Functions also take the attributes of kernels.
  static const llvm::fpga::Attribute *
  findRow(StringRef Spelling, llvm::fpga::Subject On, ArrayRef<Expr *> Args);

  /// The kind of subject that \p D is, if it can have FPGA attributes.
  static std::optional<llvm::fpga::Subject> getSubject(const Decl *D);

  /// Reads \p A, if it is an FPGA attribute whose arguments Sema has accepted.
  static std::optional<FPGAAttr> get(const Attr *A, llvm::fpga::Subject On);

  /// The FPGA attributes of a declaration, or among those of a loop.
  static SmallVector<FPGAAttr, 2> getAll(const Decl *D);
  static SmallVector<FPGAAttr, 2> getAll(ArrayRef<const Attr *> LoopAttrs);

  /// Whether the arguments turn the attribute into no request at all.
  bool isWithdrawn() const;

  /// The distance within which an ivdep rules out dependences.
  int64_t getSafeLength() const {
    return Integers.empty() ? INT64_MAX : Integers.front();
  }
};

/// Returns the functions through which the kernel entry point \p Entry calls
/// its function object, the call operator last. Only the SYCL library may stand
/// between the two. Empty if there is no such call.
SmallVector<const FunctionDecl *> getSYCLKernelPath(const FunctionDecl *Entry);

} // namespace clang

#endif // LLVM_CLANG_AST_FPGAATTR_H
