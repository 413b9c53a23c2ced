// RUN: %clangxx -fsycl %s -o %t
// RUN: env CONURE_SYCL_DEVICE=cpu %t | FileCheck %s --strict-whitespace
// RUN: env CONURE_SYCL_DEVICE=fpga %t | FileCheck %s --strict-whitespace
// RUN: %if opencl %{ env CONURE_SYCL_DEVICE=opencl %t | FileCheck %s --strict-whitespace %}

#include <sycl/sycl.hpp>

using namespace sycl;

int main() {
  queue q{property::queue::in_order()};

  // CHECK:      -7 2.5 0.33 {1, 2}    ff
  q.submit([](handler &h) {
    const stream out(256, 64, h);
    h.single_task([=] {
      out << -7 << ' ' << 2.5F << ' ' << setprecision(2) << 1.0 / 3 << ' '
          << int2(1, 2) << hex << setw(6) << 255U << endl;
    });
  });

  // Each work-item's line is whole, though a barrier parts it.
  // CHECK-COUNT-8: {{^item [0-7] of 8 is [0-7]$}}
  q.submit([](handler &h) {
    const stream out(256, 64, h);
    h.parallel_for(nd_range<1>(8, 4), [=](nd_item<1> it) {
      out << "item " << it.get_global_id(0) << " of ";
      it.barrier();
      out << it.get_global_range(0) << " is " << it.get_global_id(0) << endl;
    });
  });

  // What does not fit is dropped.
  // CHECK-NEXT: {{^0123.*}}printf 42 1.50
  q.submit([](handler &h) {
    const stream out(4, 4, h);
    h.single_task([=] {
      for (int i = 0; i < 1000; ++i)
        out << i;
    });
  });
  q.single_task(
      [] { ext::oneapi::experimental::printf("printf %d %.2f\n", 42, 1.5); });
  q.wait_and_throw();
}
