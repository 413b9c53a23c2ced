// RUN: rm -rf %t && mkdir %t && cd %t

// A file replaces the default pipeline, whatever way it was saved.
// RUN: printf '# Only this.\nfunction (\n\tsroa < modify-cfg >, # why\n  instsimplify,\n)\n' > clean
// RUN: printf '\357\273\277# Only this.\r\nfunction(\r\n  sroa<modify-cfg>,\r\n  instsimplify\r\n)' > windows
// RUN: %clang -O3 -S -emit-llvm %s -o - -fpass-pipeline=clean | FileCheck %s
// RUN: %clang -O3 -S -emit-llvm %s -o - -fpass-pipeline=windows | FileCheck %s
// CHECK-LABEL: define {{.*}} @caller
// CHECK-NOT: alloca
// CHECK: call {{.*}} @twice

// RUN: %clang -O3 -c %s -o out.o -MD -MF out.d -fpass-pipeline=clean
// RUN: FileCheck %s --check-prefix=DEPENDS < out.d
// DEPENDS: out.o: clean

// The printed pipeline is the default one, and is a valid file.
// RUN: %clang -O3 -S %s -o default.s -fprint-pass-pipeline > printed
// RUN: FileCheck %s --check-prefix=PRINTED --strict-whitespace < printed
// RUN: %clang -O3 -S %s -o - -fpass-pipeline=printed | diff - default.s
// RUN: echo 'default<O3>' > named
// RUN: %clang -O3 -S %s -o - -fpass-pipeline=named | diff - default.s
// PRINTED: {{^}}polly-mark-disabled,
// PRINTED: {{^}}  loop-vectorize<

// A pass whose condition is false parses and is skipped.
// RUN: echo 'polly-mark-disabled, polly-record-options<off>, function(polly-mark-finished)' > ours
// RUN: %clang -O3 -c %s -o out.o -fpass-pipeline=ours -Xclang -fdebug-pass-manager 2>&1 | FileCheck %s --check-prefixes=ON,BOTH
// RUN: %clang -O3 -c %s -o out.o -fpass-pipeline=ours -Xclang -fdebug-pass-manager -fno-polly 2>&1 | FileCheck %s --check-prefix=BOTH --implicit-check-not=polly::Mark
// ON: Running pass: polly::MarkDisabledLoopsPass
// BOTH: Running pass: polly::RecordOptionsPass
// ON: Running pass: polly::MarkFinishedLoopsPass

// What ThinLTO needs of every module is added.
// RUN: %clang -O3 -flto=thin -fuse-ld=lld -shared %s -o out.so -fpass-pipeline=clean

static int twice(int x) { return 2 * x; }

int caller(int n, int *a) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += twice(a[i]);
  return sum;
}
