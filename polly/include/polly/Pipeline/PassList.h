//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The form of the list of Conure's passes, which is in PassList.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_PIPELINE_PASSLIST_H
#define POLLY_PIPELINE_PASSLIST_H

#include "llvm/Analysis/CGSCCPassManager.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include <variant>

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace polly {

struct PassEntry {
  /// Constructs the pass from the text between its < and >, and adds it.
  template <typename ManagerT>
  using Adder = std::function<llvm::Error(ManagerT &, llvm::StringRef)>;

  llvm::StringRef Name, Description;
  /// Where this is false, the pass parses and is skipped.
  bool (*Condition)();
  llvm::StringRef ClassName;
  std::variant<Adder<llvm::ModulePassManager>, Adder<llvm::CGSCCPassManager>,
               Adder<llvm::FunctionPassManager>, Adder<llvm::LoopPassManager>>
      Add;
};

/// Describe a pass of the kind that \p ManagerT runs. \p Construct takes the
/// parameter text and returns an Expected pass.
template <typename ManagerT, typename ConstructT>
PassEntry pass(llvm::StringRef Name, llvm::StringRef Description,
               bool (*Condition)(), ConstructT Construct) {
  using PassT = typename decltype(Construct(Name))::value_type;
  PassEntry::Adder<ManagerT> Add = [=](ManagerT &PM, llvm::StringRef Params) {
    llvm::Expected<PassT> Pass = Construct(Params);
    if (Pass && Condition())
      PM.addPass(std::move(*Pass));
    return Pass.takeError();
  };
  return {Name, Description, Condition, PassT::name(), std::move(Add)};
}

inline bool always() { return true; }

/// Construct a pass that takes no parameters.
template <typename PassT> llvm::Expected<PassT> plain(llvm::StringRef Params) {
  if (!Params.empty())
    return llvm::createStringError("this pass takes no parameters");
  return PassT();
}

/// Return whether a pass was parsed. A parser callback has no way to return
/// why not, so that is printed.
bool accepted(llvm::Expected<bool> Parsed);

llvm::ArrayRef<PassEntry> getPassList();

/// Teach \p PB to parse, name and verify \p Passes, which must outlive it.
void registerPassList(llvm::PassBuilder &PB, llvm::ArrayRef<PassEntry> Passes);

} // namespace polly

#endif // POLLY_PIPELINE_PASSLIST_H
