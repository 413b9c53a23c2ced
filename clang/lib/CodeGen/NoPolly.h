//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// [[clang::no_polly]], which switches Polly off for a function or for the
// loops of a statement.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_NOPOLLY_H
#define LLVM_CLANG_LIB_CODEGEN_NOPOLLY_H

#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace clang {
class AttributedStmt;
class Decl;

namespace CodeGen {

void applyNoPolly(const Decl *D, llvm::Function &F);

/// If a statement has the attribute, marks the loops that are emitted into a
/// function during the life of this object.
class NoPollyScope {
public:
  NoPollyScope(const AttributedStmt &S, llvm::Function &F);
  ~NoPollyScope();

private:
  llvm::Function *Marked = nullptr;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 1> Earlier;
};

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_NOPOLLY_H
