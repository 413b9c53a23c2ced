//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SYCLArgs.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Driver/Action.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Frontend/SYCL/FPGAAttributes.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace clang::driver;
using namespace llvm::opt;

static void append(const Driver &D, InputArgList &Args, options::ID ID,
                   ArrayRef<StringRef> Values = {}) {
  Option Opt = D.getOpts().getOption(ID);
  const char *Text =
      Args.MakeArgString(Opt.getPrefixedName() + llvm::join(Values, ","));
  auto *A = new Arg(Opt, StringRef(Text, Opt.getPrefixedName().size()),
                    Args.MakeIndex(Text));
  for (StringRef Value : Values)
    A->getValues().push_back(Args.MakeArgString(Value));
  A->claim();
  Args.append(A);
}

/// A comma-separated option owns its values, and frees them with delete[].
static const char *copyForArg(StringRef Value) {
  char *Copy = new char[Value.size() + 1]();
  llvm::copy(Value, Copy);
  return Copy;
}

static auto getBackEndArgs(const ArgList &Args) {
  return Args.filtered(options::OPT_Xs, options::OPT_Xs_separate,
                       options::OPT_fsycl_link, options::OPT_fsycl_link_EQ);
}

/// Refuses the options that ask for more than an emulator.
static void checkBackEndArgs(const Driver &D, const ArgList &Args) {
  for (const Arg *A : getBackEndArgs(Args)) {
    A->claim();
    SmallVector<StringRef> Words;
    if (A->getOption().matches(options::OPT_Xs) ||
        A->getOption().matches(options::OPT_Xs_separate)) {
      llvm::SplitString(A->getValue(), Words);
      if (llvm::none_of(Words, [](StringRef Word) {
            return llvm::is_contained({"hardware", "simulation"},
                                      Word.ltrim('-'));
          }))
        continue;
    }
    D.Diag(D.getDiags().getCustomDiagID(
        DiagnosticsEngine::Error,
        "'%0' needs the FPGA vendor's back end, which is not part of this "
        "toolchain; write the SPIR-V module for it with '-fsycl -fintelfpga "
        "-fsycl-device-only -o FILE.spv', or remove the option to build for "
        "the emulator"))
        << A->getAsString(Args);
  }
  Args.ClaimAllArgs(options::OPT_reuse_exe_EQ);
}

/// Returns the triple for a value of -fsycl-targets=, or an empty string.
static StringRef getTargetTriple(StringRef Target) {
  Target.consume_back("-sycldevice");
  while (Target.consume_back("-unknown"))
    ;
  if (Target == "spir64_fpga" || Target == "spirv64-altera")
    return llvm::fpga::TargetTriple;
  if (Target == "spir64" || Target == "spirv64")
    return "spirv64-unknown-unknown";
  return {};
}

void driver::sycl::expandArgs(const Driver &D, InputArgList &Args) {
  if (Args.hasArgNoClaim(options::OPT_fintelfpga) &&
      !Args.hasArgNoClaim(options::OPT_fsycl, options::OPT_fno_sycl))
    append(D, Args, options::OPT_fsycl);
  if (!Args.hasFlagNoClaim(options::OPT_fsycl, options::OPT_fno_sycl, false)) {
    for (const Arg *A : getBackEndArgs(Args))
      D.Diag(diag::err_drv_argument_only_allowed_with)
          << A->getAsString(Args) << "-fsycl";
    return;
  }
  checkBackEndArgs(D, Args);

  llvm::SmallSetVector<StringRef, 2> Triples;
  if (Args.hasArg(options::OPT_fintelfpga))
    Triples.insert(llvm::fpga::TargetTriple);
  for (const std::string &Target :
       Args.getAllArgValues(options::OPT_fsycl_targets_EQ)) {
    if (StringRef Triple = getTargetTriple(Target); !Triple.empty())
      Triples.insert(Triple);
    else
      D.Diag(D.getDiags().getCustomDiagID(
          DiagnosticsEngine::Error,
          "unsupported SYCL target '%0'; use 'spir64' or 'spir64_fpga'"))
          << Target;
  }
  if (!Triples.empty())
    append(D, Args, options::OPT_offload_targets_EQ, Triples.getArrayRef());

  // The SYCL tool chain keeps every sanitizer from the device but a lone
  // "address", which SPIR-V then refuses. Named twice, it is the host's alone.
  for (Arg *A : Args.filtered(options::OPT_fsanitize_EQ))
    if (A->getNumValues() == 1 && A->containsValue("address"))
      A->getValues().push_back(copyForArg("address"));

  // The built-in devices run the host's compilation of each kernel.
  if (!Args.hasArgNoClaim(options::OPT_O_Group))
    append(D, Args, options::OPT_O, StringRef("2"));
}

types::ID driver::sycl::getDeviceOutputType(const Driver &D,
                                            const ArgList &Args) {
  if (!D.offloadDeviceOnly())
    return types::TY_LLVM_BC;
  if (Args.hasArg(options::OPT_S))
    return types::TY_LLVM_IR;
  return Args.hasArg(options::OPT_emit_llvm) ? types::TY_LLVM_BC
                                             : types::TY_Image;
}

static const char *getToolchainPath(const Driver &D, const ArgList &Args,
                                    StringRef Folder) {
  SmallString<128> Path = llvm::sys::path::parent_path(D.Dir);
  llvm::sys::path::append(Path, Folder);
  return Args.MakeArgString(Path);
}

std::optional<std::string>
driver::sycl::getUnitID(const Driver &D, StringRef Input, const ArgList &Args) {
  using namespace options;
  if (!Args.hasFlag(OPT_fsycl, OPT_fno_sycl, false) ||
      Args.hasArg(OPT_cuid_EQ, OPT_fuse_cuid_EQ))
    return std::nullopt;
  std::string Text = Input.str();
  // A pipe can be read only once.
  if (auto File = D.getVFS().status(Input); File && File->isRegularFile())
    if (auto Content = D.getVFS().getBufferForFile(Input))
      Text += (*Content)->getBuffer();
  static constexpr ID NotInTheObject[] = {OPT_INPUT,

                                          OPT_M_Group,
                                          OPT_ffile_prefix_map_EQ,
                                          OPT_fdebug_prefix_map_EQ,
                                          OPT_fmacro_prefix_map_EQ,
                                          OPT_fcolor_diagnostics,
                                          OPT_fno_color_diagnostics,
                                          OPT_fdiagnostics_color_EQ};
  for (const Arg *A : Args)
    if (llvm::none_of(NotInTheObject,
                      [A](ID Kind) { return A->getOption().matches(Kind); }))
      Text += A->getAsString(Args);
  return llvm::utohexstr(llvm::xxh3_64bits(Text), /*LowerCase=*/true);
}

void driver::sycl::addCompileArgs(const ToolChain &TC, const JobAction &JA,
                                  const ArgList &Args, ArgStringList &CmdArgs) {
  if (!Args.hasArg(options::OPT_nobuiltininc))
    CmdArgs.append({"-internal-isystem",
                    getToolchainPath(TC.getDriver(), Args, "include")});

  // Tells apart the kernels of two files whose local names are equal.
  const Action *Source = &JA;
  while (!isa<InputAction>(Source))
    Source = Source->getInputs().front();
  if (StringRef ID = cast<InputAction>(Source)->getId(); !ID.empty())
    CmdArgs.push_back(Args.MakeArgString("-cuid=" + ID));

  if (!JA.isDeviceOffloading(Action::OFK_SYCL))
    return;
  if (llvm::fpga::isFPGA(TC.getTriple()))
    CmdArgs.push_back("-D__SYCL_TARGET_FPGA__");
  // These would call into compiler-rt and the host's C library.
  CmdArgs.append({"-complex-range=improved", "-U_FORTIFY_SOURCE"});
  // The device emits no host code, so it would find much unused. The host's
  // compilation gives the true warnings.
  CmdArgs.append({"-Wno-unused-variable", "-Wno-unused-function"});
}

void driver::sycl::addLinkArgs(const Driver &D, const ArgList &Args,
                               ArgStringList &CmdArgs) {
  // The only kernels may be those of a static library.
  CmdArgs.push_back("--should-extract=generic");
  if (Args.hasArg(options::OPT_nostdlib, options::OPT_nodefaultlibs,
                  options::OPT_r))
    return;
  const char *Libraries = getToolchainPath(D, Args, "lib");
  CmdArgs.append({Args.MakeArgString(Twine("-L") + Libraries), "-lsycl",
                  "-rpath", Libraries});
}
