//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Translates between LLVM IR and SPIR-V. It writes SPIR-V with LLVM's own back
/// end, and reads it with the Khronos SPIRV-LLVM-Translator library.
///
//===----------------------------------------------------------------------===//

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <set>
#include <sstream>

using namespace llvm;

namespace llvm {
/// From the translator library, which is packaged without its headers.
bool readSpirv(LLVMContext &Ctx, std::istream &Input, Module *&M,
               std::string &Error);
} // namespace llvm

static cl::OptionCategory Category("llvm-spirv options");
static cl::opt<std::string> InputPath(cl::Positional, cl::init("-"),
                                      cl::desc("<input file>"),
                                      cl::cat(Category));
static cl::opt<std::string>
    OutputPath("o", cl::value_desc("file"), cl::cat(Category),
               cl::desc("Output file (default: the input's name, with the "
                        "extension of the output)"));
static cl::opt<bool> Reverse("r", cl::desc("Translate SPIR-V to LLVM IR"),
                             cl::cat(Category));
static cl::opt<bool> Text("S", cl::desc("Write text instead of a binary"),
                          cl::cat(Category));

/// Checks that \p Bytes is a whole module, which the translator takes on trust.
static Error checkStructure(StringRef Bytes) {
  constexpr uint32_t Magic = 0x07230203;
  constexpr size_t HeaderWords = 5;
  enum : uint8_t {
    OpMemoryModel = 14,
    OpEntryPoint = 15,
    OpFunction = 54,
    OpFunctionEnd = 56,
    OpFunctionCall = 57,
  };

  ArrayRef Words(reinterpret_cast<const support::ulittle32_t *>(Bytes.data()),
                 Bytes.size() / 4);
  if (Words.empty() || Words.front() != Magic)
    return createStringError("not a SPIR-V module");
  auto Truncated = [](const Twine &Why) {
    return createStringError("truncated SPIR-V module: " + Why);
  };
  if (Bytes.size() % 4 != 0 || Words.size() < HeaderWords)
    return Truncated("it ends inside a word or inside its header");

  bool HasMemoryModel = false;
  bool InFunction = false;
  std::set<uint32_t> Needed;
  std::set<uint32_t> Defined;
  for (size_t At = HeaderWords; At < Words.size();) {
    uint32_t Size = Words[At] >> 16;
    uint32_t Opcode = Words[At] & 0xffff;
    if (Size == 0)
      return createStringError("invalid SPIR-V module: the instruction at "
                               "word " +
                               Twine(At) + " has no size");
    if (Size > Words.size() - At)
      return Truncated("it ends inside the instruction at word " + Twine(At));
    HasMemoryModel |= Opcode == OpMemoryModel;
    if (Opcode == OpFunction || Opcode == OpFunctionEnd)
      InFunction = Opcode == OpFunction;
    if (Opcode == OpFunction && Size > 2)
      Defined.insert(Words[At + 2]);
    if (Opcode == OpEntryPoint && Size > 2)
      Needed.insert(Words[At + 2]);
    if (Opcode == OpFunctionCall && Size > 3)
      Needed.insert(Words[At + 3]);
    At += Size;
  }
  if (!HasMemoryModel)
    return Truncated("it has no OpMemoryModel");
  if (InFunction)
    return Truncated("it ends inside a function");
  if (!includes(Defined, Needed))
    return Truncated("it lacks a function that it refers to");
  return Error::success();
}

static Error readSPIRV(const MemoryBuffer &Input, raw_ostream &Output) {
  if (Error E = checkStructure(Input.getBuffer()))
    return E;
  LLVMContext Ctx;
  std::istringstream Stream(Input.getBuffer().str());
  std::string Message = "the Khronos translator cannot read this module";
  Module *Translated = nullptr;
  bool Succeeded = false;
  // The translator has no checks against a module that is malformed within.
  CrashRecoveryContext::Enable();
  CrashRecoveryContext().RunSafely(
      [&] { Succeeded = readSpirv(Ctx, Stream, Translated, Message); });
  if (!Succeeded)
    return createStringError("invalid SPIR-V module: " + Message);

  std::unique_ptr<Module> M(Translated);
  if (Text)
    Output << *M;
  else
    WriteBitcodeToFile(*M, Output);
  return Error::success();
}

static Error writeSPIRV(const MemoryBuffer &Input, raw_pwrite_stream &Output) {
  LLVMContext Ctx;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIR(Input, Problem, Ctx);
  if (!M)
    return createStringError("not LLVM IR: " + Problem.getMessage());
  std::string Message;
  if (raw_string_ostream OS(Message); verifyModule(*M, &OS))
    return createStringError("invalid LLVM IR: " + Message);

  Triple TT = M->getTargetTriple();
  if (TT.empty())
    TT = Triple("spirv64-unknown-unknown");
  if (TT.isSPIR())
    TT.setArch(TT.isArch64Bit() ? Triple::spirv64 : Triple::spirv32);
  if (!TT.isSPIRV())
    return createStringError("the module is for " + TT.str() +
                             ", not for SPIR or SPIR-V");
  M->setTargetTriple(TT);

  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
  std::unique_ptr<TargetMachine> TM(
      TargetRegistry::lookupTarget(TT, Message)
          ->createTargetMachine(TT, "", "", {}, {}, {}, CodeGenOptLevel::None));
  M->setDataLayout(TM->createDataLayout());
  legacy::PassManager Passes;
  TM->addPassesToEmitFile(Passes, Output, nullptr,
                          Text ? CodeGenFileType::AssemblyFile
                               : CodeGenFileType::ObjectFile);
  Passes.run(*M);
  if (Ctx.getDiagHandlerPtr()->HasErrors)
    return createStringError("cannot be translated to SPIR-V");
  return Error::success();
}

static std::string getOutputPath() {
  if (!OutputPath.empty() || InputPath == "-")
    return OutputPath.empty() ? "-" : OutputPath.getValue();
  SmallString<128> Path(InputPath);
  if (Reverse)
    sys::path::replace_extension(Path, Text ? "ll" : "bc");
  else
    sys::path::replace_extension(Path, Text ? "spvasm" : "spv");
  return Path.str().str();
}

int main(int argc, char **argv) {
  InitLLVM Init(argc, argv);
  // The back end owns this option.
  cl::getRegisteredOptions()["spirv-ext"]->addCategory(Category);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(argc, argv, "LLVM IR and SPIR-V translator\n");

  ExitOnError Check("llvm-spirv: error: '" + InputPath + "': ");
  std::unique_ptr<MemoryBuffer> Input =
      Check(errorOrToExpected(MemoryBuffer::getFileOrSTDIN(InputPath)));
  SmallString<0> Result;
  raw_svector_ostream Stream(Result);
  Check(Reverse ? readSPIRV(*Input, Stream) : writeSPIRV(*Input, Stream));

  Check.setBanner("llvm-spirv: error: ");
  Check(writeToOutput(getOutputPath(), [&](raw_ostream &Output) {
    Output << Result;
    return Error::success();
  }));
}
