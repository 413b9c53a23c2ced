// REQUIRES: spirv
// RUN: %device_clang -fintelfpga -S -Xclang -disable-llvm-passes %s -o - | FileCheck %s
// RUN: %fpga_trip(-O0) | FileCheck %s
// RUN: %fpga_trip(-O2) | FileCheck %s
//
// Neither the host nor other devices hear of any request.
// RUN: clang++ -fsycl -fsycl-host-only -I%S/Inputs -O0 -S -emit-llvm %s -o - | not grep -E 'parallel_access|index.group'
// RUN: %device_clang %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | not grep -E 'INTEL|ALTERA|UserSemantic'
// clang-format off

#include "launch.h"

struct Entry;
[[clang::sycl_kernel_entry_point(Entry)]] void entry(int *parameter) {
  // CHECK: getelementptr {{.*}} !llvm.index.group ![[PARAMETER:[0-9]+]]
  [[intel::ivdep(parameter, 3)]] for (int i = 0; i < 8; ++i) parameter[i] = i;
}

void host(int *out, int *other) {
  launch<struct Arrays>([=] {
    int local[8][2] = {};
    [[intel::initiation_interval(2), intel::ivdep(local, 4), intel::ivdep(out), intel::max_interleaving(0)]]
    for (int i = 0; i < 8; ++i) {
      // CHECK: getelementptr {{.*}}[8 x [2 x i32]]{{.*}} !llvm.index.group ![[LOCAL:[0-9]+]]
      // CHECK-NOT: !llvm.index.group
      // CHECK: store i32 7
      local[i][1] = 7;
      // CHECK-NOT: !llvm.index.group
      // CHECK: store i32 8
      other[i] = 8;
      // CHECK: getelementptr {{.*}} !llvm.index.group ![[OUT:[0-9]+]]
      out[i] = 9;
    }
  });
}

// CHECK-DAG: !{!"llvm.loop.parallel_access_indices", ![[PARAMETER]], i32 3}
// CHECK-DAG: !{!"llvm.loop.ii.count", i32 2}
// CHECK-DAG: !{!"llvm.loop.parallel_access_indices", ![[LOCAL]], i32 4}
// CHECK-DAG: !{!"llvm.loop.parallel_access_indices", ![[OUT]]}
// CHECK-DAG: !{!"llvm.loop.max_interleaving.count", i32 0}
