//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The functions that SYCL device code may call without defining them. Clang
/// refuses all others, and SYCLLowerLibraryPass lowers these.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_SYCL_DEVICELIBRARY_H
#define LLVM_FRONTEND_SYCL_DEVICELIBRARY_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace llvm::sycl {

/// Returns the OpenCL.std instruction that computes the C maths function \p
/// Name, for double or float, or an empty string. Where C returns an integer
/// and the instruction does not, its result has yet to be converted.
inline StringRef getMathInstruction(StringRef Name) {
  static constexpr StringLiteral SameName[] = {
      "acos",  "acosh",  "asin",  "asinh",     "atan",      "atan2",
      "atanh", "cbrt",   "ceil",  "copysign",  "cos",       "cosh",
      "erf",   "erfc",   "exp",   "exp10",     "exp2",      "expm1",
      "fabs",  "fdim",   "floor", "fma",       "fmax",      "fmin",
      "fmod",  "frexp",  "hypot", "ilogb",     "ldexp",     "lgamma",
      "log",   "log10",  "log1p", "log2",      "logb",      "modf",
      "pow",   "remquo", "rint",  "nextafter", "remainder", "round",
      "sin",   "sinh",   "sqrt",  "tan",       "tanh",      "tgamma",
      "trunc"};
  static constexpr std::pair<StringLiteral, StringLiteral> OtherName[] = {
      {"llrint", "rint"},  {"llround", "round"},  {"lrint", "rint"},
      {"lround", "round"}, {"nearbyint", "rint"}, {"roundeven", "rint"},
      {"scalbn", "ldexp"}};
  auto Matches = [&](StringRef Base) {
    return Name == Base || (Name.ends_with("f") && Name.drop_back() == Base);
  };
  if (const auto *Found = find_if(SameName, Matches);
      Found != adl_end(SameName))
    return *Found;
  for (auto [Base, Instruction] : OtherName)
    if (Matches(Base))
      return Instruction;
  return {};
}

/// Whether \p Name is one of the imports that the SYCL headers declare.
inline bool isReservedImport(StringRef Name) {
  return Name.starts_with("__spirv_") || Name.starts_with("__sycl_");
}

inline bool isDeviceLibraryFunction(StringRef Name) {
  return isReservedImport(Name) || !getMathInstruction(Name).empty() ||
         is_contained({"__assert_fail", "abs", "labs", "llabs", "memcpy",
                       "memmove", "memset", "printf"},
                      Name);
}

} // namespace llvm::sycl

#endif // LLVM_FRONTEND_SYCL_DEVICELIBRARY_H
