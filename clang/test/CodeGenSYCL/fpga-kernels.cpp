// Requests on a kernel's function object land on the kernel, and those on a
// callee stay there.
//
// REQUIRES: spirv
// RUN: %fpga_trip(-O0) > %t.ll && FileCheck %s < %t.ll && grep -c '!loop_fuse' %t.ll | grep -x 3
// RUN: %fpga_trip(-O2) > %t.ll && FileCheck %s < %t.ll && grep -c '!loop_fuse' %t.ll | grep -x 3
// RUN: %fpga_trip(-O3) | FileCheck %s --check-prefix=OWN-LOOP
// clang-format off

#include "launch.h"

template <int N>
[[intel::loop_fuse(N), gnu::always_inline]] inline void callee(int *p) { *p = 1; }

struct Lambda; struct Caller; struct Wrapped; struct Restrict;

namespace sycl {
template <class K> void call(const K &kernel) { kernel(); }
template <class K> [[clang::sycl_kernel_entry_point(Wrapped)]] void wrap(K kernel) { call(kernel); }
} // namespace sycl

void host(int *p, int *q) {
  // CHECK-DAG: spir_kernel void @_ZTS6Lambda({{.*}} !loop_fuse ![[LAMBDA:[0-9]+]]
  // CHECK-DAG: ![[LAMBDA]] = !{i32 2, i32 1}
  // OWN-LOOP: define {{.*}} @_ZTS6Lambda(
  // OWN-LOOP-NOT: {{^}}}
  // OWN-LOOP: !llvm.loop
  launch<Lambda>([=]() [[intel::loop_fuse_independent(2)]] {
    [[intel::ivdep]] for (int i = 0; i < 2; ++i) p[i] = i;
  });

  // CHECK-DAG: define {{.*}}spir_func void @_Z6calleeILi3EEvPi({{.*}} !loop_fuse ![[CALLEE:[0-9]+]]
  // CHECK-DAG: ![[CALLEE]] = !{i32 3, i32 0}
  launch<Caller>([=] { [[clang::always_inline]] callee<3>(p); });

  // CHECK-DAG: spir_kernel void @_ZTS7Wrapped({{.*}} !loop_fuse ![[WRAPPED:[0-9]+]]
  // CHECK-DAG: ![[WRAPPED]] = !{i32 0, i32 0}
  sycl::wrap([]() [[intel::loop_fuse(0)]] {});

  // CHECK-DAG: spir_kernel void @_ZTS8Restrict(ptr {{[^,]*}}byval{{[^,]*}}, ptr addrspace(1) noalias{{[^,]*}}, ptr addrspace(1) noalias{{[^,]*}})
  launch<Restrict>([=]() [[intel::kernel_args_restrict]] { *p = *q; });
}
