//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Semantic analysis of the SYCL FPGA attributes and of SYCL device code.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_SEMA_SEMAFPGA_H
#define LLVM_CLANG_SEMA_SEMAFPGA_H

#include "clang/Basic/LLVM.h"

namespace clang {

class Attr;
class Decl;
class MultiLevelTemplateArgumentList;
class ParsedAttr;
struct ParsedAttrInfo;
class Sema;

/// Returns the handler of the attribute spelled \p FullName, or null if that is
/// not an FPGA attribute.
const ParsedAttrInfo *getFPGAAttrInfo(StringRef FullName);

bool isFPGAAttr(const ParsedAttr &A);

/// If \p A is an FPGA attribute, instantiates it on \p New and returns true.
bool instantiateFPGAAttr(Sema &S, const MultiLevelTemplateArgumentList &Args,
                         const Attr *A, Decl *New);

/// If \p A, an attribute of \p Old, is an FPGA attribute, merges it into the
/// redeclaration \p New and returns true.
bool mergeFPGAAttr(Sema &S, Decl *New, const Decl *Old, const Attr *A);

/// Checks the attributes of one loop against each other.
void checkFPGALoopAttrs(Sema &S, ArrayRef<const Attr *> Attrs);

/// Checks the attributes of a loop whose template arguments were substituted.
void checkRebuiltFPGALoopAttrs(Sema &S, ArrayRef<const Attr *> Attrs);

/// Diagnoses what SYCL forbids in every function that a kernel or an external
/// device function reaches. All templates must have been instantiated.
void checkSYCLDeviceCode(Sema &S);

} // namespace clang

#endif // LLVM_CLANG_SEMA_SEMAFPGA_H
