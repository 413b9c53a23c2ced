//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Ranges of host addresses, and sets of them that support subtraction.
///
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_DEFERRED_RANGESET_H
#define OMPTARGET_DEFERRED_RANGESET_H

#include "llvm/ADT/AddressRanges.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cstdint>

namespace deferred {

using Range = llvm::AddressRange;

inline Range rangeOf(const void *Begin, uint64_t Size) {
  auto Start = reinterpret_cast<uintptr_t>(Begin);
  return {Start, llvm::SaturatingAdd<uint64_t>(Start, Size)};
}

inline Range allMemory() { return {0, UINT64_MAX}; }

inline void *toPointer(uint64_t Address) {
  return reinterpret_cast<void *>(Address);
}

/// \pre \p A intersects \p B.
inline Range intersection(Range A, Range B) {
  return {std::max(A.start(), B.start()), std::min(A.end(), B.end())};
}

class RangeSet {
public:
  void insert(Range R) { Ranges.insert(R); }
  bool intersects(Range R) const {
    return llvm::any_of(Ranges, [&](Range Own) { return Own.intersects(R); });
  }
  size_t size() const { return Ranges.size(); }

  /// Removes \p R from the set, and returns the parts of it that were there.
  llvm::SmallVector<Range> take(Range R) {
    llvm::SmallVector<Range> Taken;
    llvm::AddressRanges Rest;
    for (Range Own : Ranges) {
      if (!Own.intersects(R)) {
        Rest.insert(Own);
        continue;
      }
      Range Part = Taken.emplace_back(intersection(Own, R));
      Rest.insert({Own.start(), Part.start()});
      Rest.insert({Part.end(), Own.end()});
    }
    Ranges = std::move(Rest);
    return Taken;
  }

private:
  llvm::AddressRanges Ranges;
};

} // namespace deferred

#endif // OMPTARGET_DEFERRED_RANGESET_H
