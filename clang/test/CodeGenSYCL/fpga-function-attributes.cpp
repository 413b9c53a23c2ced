// REQUIRES: spirv
// RUN: %device_clang -fintelfpga -S -Xclang -disable-llvm-passes %s -o - | FileCheck %s
// RUN: %fpga_trip(-O0) | FileCheck %s
// RUN: %fpga_trip(-O2) | FileCheck %s
//
// Neither the host nor other devices hear of any request.
// RUN: clang++ -fsycl -fsycl-host-only -I%S/Inputs -O0 -S -emit-llvm %s -o - | not grep -E 'annotat|![a-z_]*(fuse|interval|concurrency|pipeline|stall|work_)'
// RUN: %device_clang %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | not grep -E 'INTEL|ALTERA|UserSemantic'
// clang-format off

#include "launch.h"

#define EXPORT extern "C" [[clang::sycl_external]]

// CHECK: define {{.*}} @fuse({{.*}} !loop_fuse ![[FUSE:[0-9]+]]
EXPORT [[intel::loop_fuse]] void fuse() {}
// CHECK: define {{.*}} @independent({{.*}} !loop_fuse ![[INDEPENDENT:[0-9]+]]
EXPORT [[altera::loop_fuse_independent(1048576)]] void independent();
EXPORT void independent() {}
// CHECK: define {{.*}} @interval({{.*}} !initiation_interval ![[INTERVAL:[0-9]+]]
EXPORT [[intel::initiation_interval(11)]] void interval() {}
// CHECK: define {{.*}} @concurrency({{.*}} !max_concurrency ![[CONCURRENCY:[0-9]+]]
EXPORT [[intel::max_concurrency(12)]] void concurrency() {}
// CHECK: define {{.*}} @serial({{.*}} !pipeline_kernel ![[ZERO:[0-9]+]]
EXPORT [[intel::disable_loop_pipelining]] void serial() {}
// CHECK: define {{.*}} @stall({{.*}} !stall_enable ![[ONE:[0-9]+]]
EXPORT [[intel::use_stall_enable_clusters]] void stall() {}

struct Simd { [[intel::num_simd_work_items(4)]] void operator()() const {} };
struct Largest { void operator()() const [[intel::max_work_group_size(2, 3, 4)]] {} };
struct Required { [[sycl::reqd_work_group_size(5, 6)]] void operator()() const {} };
template <int N> struct Dims { [[intel::max_global_work_dim(N)]] void operator()() const {} };
struct Offset { [[intel::no_global_work_offset]] void operator()() const {} };
struct Off { [[intel::no_global_work_offset(0)]] void operator()() const {} };
struct Clock { [[intel::scheduler_target_fmax_mhz(480)]] void operator()() const {} };

void host() {
  // CHECK: define {{.*}}spir_kernel void @_ZTS4Simd({{.*}} !num_simd_work_items ![[FOUR:[0-9]+]]
  launch<Simd>(Simd{});
  // CHECK: define {{.*}}spir_kernel void @_ZTS7Largest({{.*}} !max_work_group_size ![[LARGEST:[0-9]+]]
  launch<Largest>(Largest{});
  // CHECK: define {{.*}}spir_kernel void @_ZTS8Required({{.*}} !reqd_work_group_size ![[REQUIRED:[0-9]+]]
  launch<Required>(Required{});
  // CHECK: define {{.*}}spir_kernel void @_ZTS4DimsILi2EE({{.*}} !max_global_work_dim ![[TWO:[0-9]+]]
  launch<Dims<2>>(Dims<2>{});
  // CHECK: define {{.*}}spir_kernel void @_ZTS6Offset({{.*}} !no_global_work_offset
  launch<Offset>(Offset{});
  // CHECK: define {{.*}}spir_kernel void @_ZTS3Off(
  // CHECK-NOT: no_global_work_offset
  launch<Off>(Off{});
  // CHECK: define {{.*}}spir_kernel void @_ZTS5Clock({{.*}} !scheduler_target_fmax_mhz ![[CLOCK:[0-9]+]]
  launch<Clock>(Clock{});
}

// CHECK-DAG: ![[FUSE]] = !{i32 1, i32 0}
// CHECK-DAG: ![[INDEPENDENT]] = !{i32 1048576, i32 1}
// CHECK-DAG: ![[INTERVAL]] = !{i32 11}
// CHECK-DAG: ![[CONCURRENCY]] = !{i32 12}
// CHECK-DAG: ![[ZERO]] = !{i32 0}
// CHECK-DAG: ![[ONE]] = !{i32 1}
// CHECK-DAG: ![[FOUR]] = !{i32 4}
// CHECK-DAG: ![[LARGEST]] = !{i32 4, i32 3, i32 2}
// CHECK-DAG: ![[REQUIRED]] = !{i32 6, i32 5, i32 1}
// CHECK-DAG: ![[TWO]] = !{i32 2}
// CHECK-DAG: ![[CLOCK]] = !{i32 480}
