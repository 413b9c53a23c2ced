// REQUIRES: spirv
// RUN: %fpga_trip(-O0) | FileCheck %s
// RUN: %fpga_trip(-O2) | FileCheck %s
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=SPIRV
// clang-format off

#include "../../../sycl/include/sycl/detail/fpga_builtins.hpp"
#include "launch.h"

using namespace sycl::detail::fpga;

struct Pair { short a, b, c; };
struct Inner; struct Outer;

// SPIRV-DAG: OpExtension "SPV_INTEL_blocking_pipes"
// SPIRV-DAG: OpExtension "SPV_INTEL_io_pipes"
// SPIRV-DAG: OpExtension "SPV_INTEL_fpga_reg"
// SPIRV-DAG: OpExtension "SPV_INTEL_fpga_memory_accesses"
void host(float *f, Pair *pair, int *p) {
  launch<struct Builtins>([=] {
    // CHECK-DAG: c"__builtin_intel_fpga_reg\00"
    // CHECK-DAG: call i32 @llvm.annotation.i32
    // CHECK-DAG: call i16 @llvm.annotation.i16
    *f = reg(*f);
    *pair = reg(*pair);

    // CHECK-DAG: c"{params:3}{cache-size:1024}\00"
    // CHECK-DAG: c"{params:12}\00"
    *lsu<12, 0>(p) = *lsu<3, 1024>(p + 1);

    // CHECK-DAG: pipe_storage{{.*}}Inner{{.*}} { i32 6, i32 2, i32 16 }
    // CHECK-DAG: call {{.*}} @__write_pipe_2_bl({{.*}}, i32 6, i32 2)
    // CHECK-DAG: call {{.*}} @__read_pipe_2_bl({{.*}}, i32 6, i32 2)
    write<Inner, 16, -1>(*pair);
    read<Inner, 16, -1>(*pair);

    // CHECK-DAG: pipe_storage{{.*}}Outer{{.*}} { i32 4, i32 4, i32 0 }{{.*}} !io_pipe_id ![[ID:[0-9]+]]
    // CHECK-DAG: ![[ID]] = !{i32 7}
    // CHECK-DAG: call {{.*}} @__write_pipe_2({{.*}}, i32 4, i32 4)
    // CHECK-DAG: call {{.*}} @__read_pipe_2({{.*}}, i32 4, i32 4)
    if (try_write<Outer, 0, 7>(*p))
      try_read<Outer, 0, 7>(*p);
  });
}
