// The C library leaves no import behind.
//
// REQUIRES: spirv
// RUN: %device_clang -O0 %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s --implicit-check-not=Import{{$}}
// RUN: %device_clang -O2 -ffast-math %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s --implicit-check-not=Import{{$}}
// RUN: not %device_clang -DVARIABLE_FORMAT %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=FORMAT
// clang-format off

#include "launch.h"
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

struct Shape { virtual int sides() { return 0; } };

[[gnu::always_inline]] inline void print(const char *format, int n) { printf(format, n); }

void host(float *f, double *d, long *n, int *i, char *text) {
  launch<struct Library>([=] {
    // CHECK-DAG: OpExtInst %float %{{.*}} sqrt
    // CHECK-DAG: OpExtInst %double %{{.*}} erfc
    // CHECK-DAG: OpExtInst %float %{{.*}} hypot
    // CHECK-DAG: OpExtInst %double %{{.*}} ldexp
    // CHECK-DAG: OpExtInst %float %{{.*}} frexp
    // CHECK-DAG: OpExtInst %double %{{.*}} modf
    // CHECK-DAG: OpExtInst %double %{{.*}} round
    // CHECK-DAG: OpExtInst %uint %{{.*}} ilogb
    f[0] = std::sqrt(f[0]) + hypotf(f[1], f[2]) + std::frexp(f[3], i);
    d[0] = std::erfc(d[0]) + scalbn(d[1], *i) + modf(d[2], d + 3);
    n[0] = std::lround(d[4]) + std::ilogb(f[4]) + std::abs(n[1]) + std::isnan(d[5]);
    memmove(text, text + 1, *n);
    memset(text, *i, *n);
    *i = Shape().sides();

    // CHECK-DAG: OpExtInst %uint %{{.*}} printf
    static const __attribute__((opencl_constant)) char format[] = "%d\n";
    print(format, *i);
    assert(*i == 0);
#ifdef VARIABLE_FORMAT
    // FORMAT: error: the format of printf in SYCL device code must be a constant string
    printf(text, 1);
#endif
  });
}
