// RUN: %clang_cc1 -triple spirv64 -O2 -fsycl-is-device -I%S/Inputs -emit-llvm -Rpass=sycl-loop-fusion -Rpass-missed=sycl-loop-fusion -verify %s -o /dev/null
// RUN: %clang_cc1 -triple spirv64-altera-unknown -O2 -fsycl-is-device -I%S/Inputs -emit-llvm -Rpass=sycl-loop-fusion -Rpass-missed=sycl-loop-fusion -verify=fpga %s -o /dev/null
// RUN: %device_clang -O0 -Rpass-missed=sycl-loop-fusion %s -o %t.spv 2>&1 | FileCheck %s
// fpga-no-diagnostics
// CHECK: remark: loops not fused: the function is not optimized
// clang-format off

#include "launch.h"

#define FUSE(...) [[clang::sycl_external, intel::loop_fuse(__VA_ARGS__)]] void
#define INDEPENDENT [[clang::sycl_external, intel::loop_fuse_independent]] void
#define LOOP(i) for (int i = 0; i < n; ++i)
[[clang::sycl_external]] void opaque();

FUSE() three(int *a, int n) {
  LOOP(i) a[i] = i;
  LOOP(i) a[i] *= 2; // expected-remark-re {{loop fused with the previous{{$}}}}
  LOOP(i) a[i - 1] += a[i]; // expected-remark-re {{loop fused with the previous{{$}}}}
}

FUSE() pointers(int *a, int *b, int *c, int n) {
  LOOP(i) a[i] = i;
  LOOP(i) b[i] = a[i]; // expected-remark {{unless their arrays overlap at run time}}
  LOOP(i) c[i] = b[i]; // expected-remark {{unless their arrays overlap at run time}}
}

void captured(int *a, int *b, int *c, int n) {
  launch<struct Captured>([=]() [[intel::loop_fuse]] {
    LOOP(i) a[i] = i;
    LOOP(i) b[i] = a[i]; // expected-remark {{unless their arrays overlap at run time}}
    LOOP(i) c[i] = b[i]; // expected-remark {{unless their arrays overlap at run time}}
  });
}

void restricted(int *a, int *b, int n) {
  launch<struct Restricted>([=]() [[intel::loop_fuse, intel::kernel_args_restrict]] {
    LOOP(i) a[i] = i;
    LOOP(i) b[i] = a[i]; // expected-remark-re {{loop fused with the previous{{$}}}}
  });
}

FUSE(0) none(int *a, int n) {
  LOOP(i) a[i] = i;
  LOOP(i) a[i] *= 2;
}

FUSE(1) outer(int (*a)[8], int n) {
  LOOP(i) for (int j = 0; j < 8; ++j) a[i][j] = j;
  LOOP(i) // expected-remark {{loop fused}}
    for (int j = 0; j < 8; ++j) a[i][j] *= 2;
}

FUSE(2) inner(int (*a)[8], int n) {
  LOOP(i) for (int j = 0; j < 8; ++j) a[i][j] = j;
  LOOP(i) // expected-remark {{loop fused}}
    for (int j = 0; j < 8; ++j) a[i][j] *= 2; // expected-remark {{loop fused}}
}

FUSE(2) flat(int *a, int n) {
  LOOP(i) LOOP(j) a[i * n + j] = j;
  LOOP(i) // expected-remark {{loop fused}}
    LOOP(j) a[i * n + j] *= 2; // expected-remark {{loop fused}}
}

FUSE() backwards(int *a, int n) {
  LOOP(i) a[i] = i; // expected-remark {{the second may depend on a later iteration of the first}}
  LOOP(i) a[i] = a[i + 1];
}

INDEPENDENT promised(int *a, int n) {
  LOOP(i) a[i] = i;
  LOOP(i) a[i] = a[i + 1]; // expected-remark {{loop fused}}
}

static void shift(int *a, int n) { LOOP(i) a[i] = a[i + 1]; }
INDEPENDENT promise_stays_home(int *a, int n) {
  LOOP(i) a[i] = i; // expected-remark {{may depend on a later iteration}}
  shift(a, n);
}

INDEPENDENT refusals(int *a, int n) {
  int sum = 0;
  LOOP(i) sum += a[i]; // expected-remark {{the second uses a result of the first}}
  LOOP(i) a[i] = sum; // expected-remark {{one of them is marked nofusion}}
  [[intel::nofusion]] LOOP(i) a[i] += 1; // expected-remark {{one of them is marked nofusion}}
  LOOP(i) opaque(); // expected-remark {{one of them has a call}}
  LOOP(i) a[i] += 2; // expected-remark {{the code between them cannot be moved}}
  opaque();
  LOOP(i) a[i] += 3; // expected-remark {{their trip counts may differ}}
  for (int i = 0; i < 9; ++i) a[i] += 4; // expected-remark {{one does not always follow the other}}
  if (a[0])
    LOOP(i) a[i] += 5;
}
