# RUN: %python %s > %t.ll
# RUN: mlir-translate --import-llvm %t.ll | mlir-opt --sroa --mem2reg \
# RUN:   | mlir-translate --mlir-to-llvmir -o %t.after.ll
# RUN: not grep alloca %t.after.ll
# RUN: lli -O0 %t.ll > %t.expected
# RUN: lli -O0 %t.after.ll | diff %t.expected -
# RUN: count 360 < %t.expected
"""Writes a function for each slot type, intrinsic and range of bytes.

One run of each pass must leave no slot, and every function must compute what it
did in memory.
"""

import itertools

# The slot, its allocation size, and the type and offset of a load from it.
SLOTS = [
    ("i1", 1, "i8", 0),
    ("i17", 4, "i32", 0),
    ("i24", 4, "i24", 0),
    ("x86_fp80", 16, "i128", 0),
    ("half", 2, "half", 0),
    ("ptr", 8, "ptr", 0),
    ("<2 x ptr>", 16, "<2 x ptr>", 0),
    ("<3 x float>", 16, "<3 x i32>", 4),
    ("<8 x i1>", 1, "<8 x i1>", 0),
    ("<4 x float>", 16, "double", 6),
    ("{ i32, [2 x i16] }", 8, "{ i32, [2 x i16] }", 0),
    ("{ i8, i32 }", 8, "i64", 0),
    ("{ x86_fp80, i8 }", 32, "i16", 16),
    ("<{ i24, ptr }>", 12, "ptr", 4),
    ("[40 x i32]", 160, "<2 x i64>", 70),
]
CALLS = [
    ("memset", "i8 %byte", 1),
    ("memset.inline", "i8 -86", 1),
    ("memcpy", "ptr @text", 1),
    ("memcpy.inline", "ptr @text", 1),
    ("memmove", "ptr %slot", 1),
    ("experimental.memset.pattern", "i32 %word", 4),
]
# The share of the slot at which the intrinsic begins and ends.
RANGES = [(0, 1), (0, 0.6), (0.3, 1), (0.4, 0.8)]

print('target datalayout = "e-i64:64-i128:128-f80:128"')
print(f"@text = constant [160 x i8] [{', '.join(f'i8 {i}' for i in range(160))}]")
print('@format = constant [15 x i8] c"%d: %llx %llx\\0A\\00"')
print("@out = global [2 x i64] zeroinitializer, align 16")
print("declare i32 @printf(ptr, ...)")
cases = list(itertools.product(SLOTS, CALLS, RANGES))
for number, ((slot, size, load, at), (name, arg, unit), shares) in enumerate(cases):
    begin, end = (int(share * size) for share in shares)
    print(f"""
define void @case{number}(i8 %byte, i32 %word) {{
  %slot = alloca {slot}
  %tail = getelementptr i8, ptr @text, i64 {160 - size}
  call void @llvm.memcpy(ptr %slot, ptr %tail, i64 {size}, i1 false)
  %to = getelementptr i8, ptr %slot, i64 {begin}
  call void @llvm.{name}(ptr %to, {arg}, i64 {min(end - begin, 64) // unit}, i1 false)
  %from = getelementptr i8, ptr %slot, i64 {at}
  %value = load {load}, ptr %from, align 1
  store {load} %value, ptr @out
  %low = load i64, ptr @out
  %high = load i64, ptr getelementptr (i8, ptr @out, i64 8)
  call i32 (ptr, ...) @printf(ptr @format, i32 {number}, i64 %low, i64 %high)
  ret void
}}""")
print("define i32 @main() {")
for number in range(len(cases)):
    print(f"  call void @case{number}(i8 195, i32 305419896)")
print("  ret i32 0\n}")
