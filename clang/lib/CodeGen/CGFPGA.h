//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits SYCL FPGA attributes as metadata and annotations. Host compilation
/// emits nothing for them.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGFPGA_H
#define LLVM_CLANG_LIB_CODEGEN_CGFPGA_H

#include "clang/Basic/LLVM.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace clang {

class AnnotateAttr;
class Attr;
class Decl;
class FunctionDecl;

namespace CodeGen {

class CodeGenFunction;
class CodeGenModule;

/// The annotations to emit for \p D: the user's own, and one that gathers all
/// its memory attributes.
SmallVector<const AnnotateAttr *, 2> getEmittedAnnotations(const Decl *D);

/// Gives \p F, the definition of \p D, the requests written on \p D.
void emitFPGAFunctionAttrs(const Decl *D, llvm::Function *F);

/// Gives \p Kernel the requests written on its entry point \p Entry and on the
/// call operator of its function object.
void emitFPGAKernelAttrs(CodeGenModule &CGM, const FunctionDecl *Entry,
                         llvm::Function *Kernel);

/// Gives the loop just emitted from \p Header on the requests among \p Attrs.
void emitFPGALoopAttrs(CodeGenFunction &CGF, ArrayRef<const Attr *> Attrs,
                       llvm::BasicBlock *Header);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGFPGA_H
