//===- SlotPartition.cpp - Where to cut a slot ----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A slot is cut where its accesses begin and end. Its declared type is only a
// hint: C reads unions through any member, and copies padding along with the
// fields. So padding that is read gets a piece like any other bytes.
//
//   declared   struct<(i8, i32)>    c...iiii
//   memset                          ########
//   store i8                        #
//   store i32                           ####
//   memcpy out                      ########
//   pieces     i8, i24, i32         abbbcccc
//
//===----------------------------------------------------------------------===//

#include "SlotPartition.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace mlir;
using namespace mlir::LLVM;
using namespace mlir::LLVM::detail;

/// Each intrinsic may be repeated for each piece, so a slot whose accesses
/// make more pieces than this is left alone.
static constexpr size_t kMaxPieces = 256;

/// More bytes than this stay in memory, unless they are loaded or stored.
static constexpr uint64_t kMaxIntegerSize = 16;

/// A longer copy is not cut along the declared fields, nor is a longer array.
static constexpr uint64_t kMaxFieldwiseCopySize = 128;
static constexpr uint64_t kMaxFieldwiseArrayLength = 16;

namespace {
class Partitioner {
public:
  Partitioner(Type declared, ArrayRef<Slice> slices, ByteLayout layout)
      : declared(declared), slices(slices), layout(layout) {}

  SmallVector<Field> run();

private:
  std::optional<Field> findScalar(uint64_t offset) const;
  void cutAtSlices();
  void cutAtFields(Field field, const Slice &copy);
  void cutBetweenScalars(uint64_t offset, const Slice &copy);
  Type chooseType(uint64_t begin, uint64_t end) const;

  Type declared;
  ArrayRef<Slice> slices;
  ByteLayout layout;
  SmallVector<uint64_t> cuts;
};
} // namespace

static void sortAndUnique(SmallVectorImpl<uint64_t> &offsets) {
  llvm::sort(offsets);
  offsets.erase(llvm::unique(offsets), offsets.end());
}

/// Returns the declared scalar that holds the byte at `offset`.
std::optional<Field> Partitioner::findScalar(uint64_t offset) const {
  Field scalar{declared, 0};
  while (isAggregate(scalar.type)) {
    auto found = layout.findField(scalar.type, offset - scalar.offset);
    if (!found)
      return std::nullopt;
    scalar = {found->second.type, scalar.offset + found->second.offset};
  }
  if (offset >= scalar.offset + layout.getStoreSize(scalar.type))
    return std::nullopt;
  return scalar;
}

void Partitioner::cutAtSlices() {
  SmallVector<uint64_t> begins, ends;
  for (const Slice &slice : slices) {
    begins.push_back(slice.begin);
    ends.push_back(slice.end);
  }
  sortAndUnique(begins);
  sortAndUnique(ends);
  llvm::append_range(cuts, begins);

  // mem2reg handles accesses to the first bytes of a slot, so a declared scalar
  // can stay whole unless a slice begins inside it.
  for (uint64_t end : ends) {
    std::optional<Field> scalar = findScalar(end - 1);
    if (scalar && layout.isDivisible(scalar->type)) {
      uint64_t scalarEnd = scalar->offset + layout.getStoreSize(scalar->type);
      const auto *next = llvm::upper_bound(begins, scalar->offset);
      if (end < scalarEnd && (next == begins.end() || *next >= scalarEnd)) {
        cuts.append({scalar->offset, scalarEnd});
        continue;
      }
    }
    cuts.push_back(end);
  }
}

/// Cuts at `offset` if that is inside `copy`, but inside no load or store.
void Partitioner::cutBetweenScalars(uint64_t offset, const Slice &copy) {
  auto isAround = [&](const Slice &slice) {
    return slice.begin < offset && offset < slice.end;
  };
  if (isAround(copy) && llvm::none_of(slices, [&](const Slice &slice) {
        return slice.type && isAround(slice);
      }))
    cuts.push_back(offset);
}

/// Bytes that only pass through the slot are best moved as the declared
/// scalars: a pointer then remains a pointer.
void Partitioner::cutAtFields(Field field, const Slice &copy) {
  uint64_t end = field.offset + layout.getStoreSize(field.type);
  if (end <= copy.begin || copy.end <= field.offset)
    return;
  cutBetweenScalars(field.offset, copy);
  cutBetweenScalars(end, copy);

  auto array = dyn_cast<LLVMArrayType>(field.type);
  if (!isAggregate(field.type) ||
      (array && (array.getNumElements() > kMaxFieldwiseArrayLength ||
                 array.getElementType().isInteger(8))))
    return;
  for (Field inner : layout.getFields(field.type))
    cutAtFields({inner.type, field.offset + inner.offset}, copy);
}

Type Partitioner::chooseType(uint64_t begin, uint64_t end) const {
  SmallVector<Slice> touching =
      llvm::filter_to_vector(slices, [&](const Slice &slice) {
        return slice.begin < end && begin < slice.end;
      });
  auto fitsExactly = [&](const Slice &slice) {
    return slice.type && slice.begin == begin && slice.end == end;
  };

  // The order of preference: a pointer, which as an integer would lose its
  // provenance; the declared type; the type of any access.
  SmallVector<Type> candidates;
  std::optional<Field> scalar = findScalar(begin);
  if (scalar && scalar->offset == begin &&
      layout.getStoreSize(scalar->type) == end - begin)
    candidates.push_back(scalar->type);
  for (const Slice &slice : touching)
    if (fitsExactly(slice))
      candidates.push_back(slice.type);
  auto *pointer = llvm::find_if(candidates, llvm::IsaPred<LLVMPointerType>);
  if (pointer != candidates.end())
    std::rotate(candidates.begin(), pointer, pointer + 1);

  for (Type type : candidates) {
    bool preservesBytes = layout.preservesBytes(type);
    auto isPromotable = [&](const Slice &slice) {
      if (slice.end < end)
        return layout.isDivisible(type);
      return preservesBytes || !slice.needsStorage ||
             (fitsExactly(slice) && slice.type == type);
    };
    if (llvm::all_of(touching, isPromotable))
      return type;
  }

  MLIRContext *context = declared.getContext();
  if (end - begin <= kMaxIntegerSize ||
      llvm::any_of(touching, [](const Slice &slice) { return slice.type; }))
    return IntegerType::get(context, (end - begin) * 8);
  if (isAggregate(declared) && end - begin == layout.getAllocSize(declared))
    return declared;
  return LLVMArrayType::get(IntegerType::get(context, 8), end - begin);
}

static bool isLongCopy(const Slice &slice) {
  return !slice.type && slice.needsStorage &&
         slice.end - slice.begin > kMaxFieldwiseCopySize;
}

SmallVector<Field> Partitioner::run() {
  // A buffer that is only copied stays whole. Two that are copied to each other
  // at an offset would otherwise cut each other, down to single bytes.
  if (llvm::any_of(slices, isLongCopy) &&
      llvm::none_of(slices, [](const Slice &slice) { return slice.type; }))
    return {};

  cuts = {0, layout.getAllocSize(declared)};
  cutAtSlices();
  sortAndUnique(cuts);
  if (cuts.size() > kMaxPieces + 1)
    return {};

  DenseSet<std::pair<uint64_t, uint64_t>> copies;
  for (const Slice &slice : slices)
    if (!slice.type && slice.needsStorage && !isLongCopy(slice) &&
        copies.insert({slice.begin, slice.end}).second)
      cutAtFields({declared, 0}, slice);
  sortAndUnique(cuts);

  SmallVector<Field> pieces;
  for (auto [begin, end] : llvm::zip(cuts, llvm::drop_begin(cuts)))
    pieces.push_back({chooseType(begin, end), begin});
  return pieces;
}

SmallVector<Field> LLVM::detail::partitionSlot(Type declared,
                                               const SlotUses &uses,
                                               ByteLayout layout) {
  SmallVector<Field> pieces = Partitioner(declared, uses.slices, layout).run();
  if (pieces.empty() || uses.needsRewrite || pieces.front().type != declared)
    return pieces;
  // What is left to gain is a piece for bytes past the store size.
  uint64_t size = layout.getStoreSize(declared);
  if (llvm::none_of(uses.slices,
                    [&](const Slice &slice) { return slice.end > size; }))
    pieces.clear();
  return pieces;
}
