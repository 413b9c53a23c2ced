//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The passes that take SYCL device code from clang to the SPIR-V back end.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_IPO_SYCLDEVICE_H
#define LLVM_TRANSFORMS_IPO_SYCLDEVICE_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Compiler.h"
#include <string>

namespace llvm {

class Triple;

/// Makes each kernel own the code that its requests are about, and shields the
/// requests from later passes.
class SYCLPrepareKernelsPass : public PassInfoMixin<SYCLPrepareKernelsPass> {
public:
  LLVM_ABI PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

/// Replaces the C library and the headers' FPGA built-ins with what SPIR-V has.
class SYCLLowerLibraryPass : public PassInfoMixin<SYCLLowerLibraryPass> {
public:
  LLVM_ABI PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

/// Carries out `#pragma unroll`, which only an FPGA image can pass on.
class SYCLUnrollPass : public PassInfoMixin<SYCLUnrollPass> {
public:
  LLVM_ABI PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
};

namespace sycl {

namespace address_space {
inline constexpr unsigned GlobalSpace = 1;
inline constexpr unsigned ConstantSpace = 2;
inline constexpr unsigned GenericSpace = 4;
} // namespace address_space

/// Lets the SPIR-V back end use the extensions that any SYCL image may need.
/// Call it before the target machine is created.
LLVM_ABI void allowDeviceExtensions();

/// The pipeline for device code, in the syntax of `opt -passes=`.
LLVM_ABI std::string getDevicePipeline(const Triple &TT, bool Optimize);

/// Reduces \p M, the device code of a whole program, to the kernels that its
/// target can run and what they use.
LLVM_ABI void trimDeviceImage(Module &M);

} // namespace sycl
} // namespace llvm

#endif // LLVM_TRANSFORMS_IPO_SYCLDEVICE_H
