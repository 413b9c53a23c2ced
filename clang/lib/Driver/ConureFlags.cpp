//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConureFlags.h"
#include "clang/Config/config.h"
#include "clang/Driver/Action.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Passes/Conure.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace clang::driver;
using namespace llvm::opt;

static std::string optionList(const ArgList &Args) {
  return llvm::join(Args.getAllArgValues(options::OPT_fpolly_EQ), ",");
}

bool driver::checkPollyFlags(const Driver &D, const ArgList &Args) {
  if (!Args.hasArg(options::OPT_fpolly_EQ))
    return true;
  auto Needs = llvm::conure::applyOptionList(optionList(Args));
  if (!Needs) {
    D.Diag(D.getDiags().getCustomDiagID(DiagnosticsEngine::Error, "%0"))
        << toString(Needs.takeError());
    return false;
  }
  if (Needs->Help)
    llvm::conure::printOptionListHelp(llvm::outs());
  return !Needs->Help;
}

void driver::addOptimizerFlags(const JobAction &JA, const ArgList &Args,
                               ArgStringList &CC1Args) {
  Args.addAllArgs(CC1Args, {options::OPT_fpolly, options::OPT_fno_polly,
                            options::OPT_fpolly_EQ});
  if (JA.getOffloadingDeviceKind() == Action::OFK_None) {
    Args.AddLastArg(CC1Args, options::OPT_fpass_pipeline_EQ);
    Args.AddLastArg(CC1Args, options::OPT_fprint_pass_pipeline);
  }
}

void driver::addPollyLinkerFlags(const ToolChain &TC, const ArgList &Args,
                                 ArgStringList &LinkerArgs) {
  const std::string List = optionList(Args);
  if (List.empty())
    return;
  const Driver &D = TC.getDriver();
  if (D.isUsingLTO())
    LinkerArgs.push_back(
        Args.MakeArgString("-plugin-opt=-polly-options=" + List));

  if (!llvm::cantFail(llvm::conure::applyOptionList(List)).OpenMPRuntime ||
      Args.hasArg(options::OPT_nostdlib, options::OPT_nodefaultlibs,
                  options::OPT_r))
    return;
  SmallString<128> Folder = llvm::sys::path::parent_path(D.Dir);
  llvm::sys::path::append(Folder, CLANG_INSTALL_LIBDIR_BASENAME);
  LinkerArgs.append({Args.MakeArgString("-L" + Folder), "-lomp"});
  if (Args.hasFlag(options::OPT_frtlib_add_rpath,
                   options::OPT_fno_rtlib_add_rpath, true))
    LinkerArgs.append({"-rpath", Args.MakeArgString(Folder)});
}
