//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The hint that follows an error about an unknown name.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_SUPPORT_NEARESTNAME_H
#define LLVM_SUPPORT_NEARESTNAME_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <utility>

namespace llvm {

/// Return "; did you mean 'X'?" for the nearest of \p Names, or nothing if
/// none is near.
template <typename RangeT>
std::string suggestName(StringRef Unknown, const RangeT &Names) {
  Unknown = Unknown.take_front(100);
  std::pair<unsigned, StringRef> Best(Unknown.size() / 2 + 2, "");
  for (StringRef Name : Names)
    Best = std::min(Best, {Unknown.edit_distance_insensitive(Name), Name});
  if (Best.second.empty())
    return "";
  return "; did you mean '" + Best.second.str() + "'?";
}

} // namespace llvm

#endif // LLVM_SUPPORT_NEARESTNAME_H
