// The library wraps a reduction's lambda, whose attributes still are the
// kernel's.
//
// RUN: %clangxx -fsycl -fintelfpga -fsycl-device-only -Werror -S %s -o - | FileCheck %s

#include <sycl/sycl.hpp>

// CHECK: define {{.*}}spir_kernel {{.*}}counting{{.*}} !loop_fuse ![[FUSE:[0-9]+]]
// CHECK: ![[FUSE]] = !{i32 11, i32 0}
void submit(sycl::queue &q, int *total) {
  q.parallel_for<class counting>(
      sycl::range<1>(8), sycl::reduction(total, sycl::plus<int>()),
      [=](sycl::id<1>, auto &sum)
          [[intel::loop_fuse(11), intel::scheduler_target_fmax_mhz(321)]] {
            sum += 1;
          });
}
