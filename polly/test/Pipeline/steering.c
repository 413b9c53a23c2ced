// REQUIRES: clang
// DEFINE: %{cc} = %clang -O3 -c %s -o %t.o -Rpass=polly

// The attribute holds even where its loops are inlined.
// RUN: %{cc} 2>&1 | FileCheck %s --check-prefixes=FIRST,SECOND --implicit-check-not=remark:

// The counter numbers the nests that would change.
// RUN: %{cc} -mllvm -debug-counter=polly-nest=0 2>&1 | FileCheck %s --check-prefix=FIRST --implicit-check-not=remark:
// RUN: %{cc} -mllvm -debug-counter=polly-nest=1 2>&1 | FileCheck %s --check-prefix=SECOND --implicit-check-not=remark:
// RUN: %{cc} -mllvm -print-debug-counter 2>&1 | FileCheck %s --check-prefix=TOTAL
// TOTAL: polly-nest {{.*}}{2,

// RUN: %{cc} -fpolly=budget=1 -Rpass-missed=polly 2>&1 | FileCheck %s --check-prefix=BUDGET
// BUDGET: remark: {{.*}}compile budget

// Cache sizes and the number of threads change the code.
// RUN: %clang -O3 -S %s -o %t.small.s -fpolly=l1-cache=4K,l2-cache=16K
// RUN: %clang -O3 -S %s -o %t.large.s -fpolly=l1-cache=64K,l2-cache=2M
// RUN: not cmp %t.small.s %t.large.s
// RUN: %clang -O3 -S -emit-llvm %s -o - -fpolly=parallel,threads=3 | FileCheck %s --check-prefix=THREADS
// THREADS: call {{.*}}@__kmpc_push_num_threads({{.*}}, i32 3)

// Remarks are recorded, and opt-viewer shows them beside the source.
// RUN: rm -rf %t.html && cd %repo && %clang -O3 -c %s -o %t.o -fsave-optimization-record -foptimization-record-passes=polly
// RUN: /usr/bin/python3 -B %toolchain/bin/opt-viewer -j1 -n -s %repo -o %t.html %t.opt.yaml
// RUN: cat %t.html/*steering.c.html | grep "column-entry.*tested at run time.*its arrays" | grep -v RUN | count 2

#define PRODUCT                                                                \
  for (int i = 0; i < n; i++)                                                  \
    for (int j = 0; j < n; j++)                                                \
      for (int k = 0; k < n; k++)                                              \
        c[i][j] += a[i][k] * b[k][j];

[[clang::no_polly]] static void off(int n, int c[n][n], int a[n][n],
                                    int b[n][n]) {
  PRODUCT
}

void first(int n, int c[n][n], int a[n][n], int b[n][n]) {
  off(n, c, a, b);
  // FIRST: steering.c:[[@LINE+1]]:3: remark:
  PRODUCT
}

void second(int n, int c[n][n], int a[n][n], int b[n][n]) {
  // SECOND: steering.c:[[@LINE+1]]:3: remark:
  PRODUCT
  [[clang::no_polly]] PRODUCT
}
