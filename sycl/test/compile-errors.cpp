// What would go wrong at run time does not compile.
//
// RUN: %clangxx -fsycl -fsycl-host-only -fsyntax-only %s \
// RUN:   -Xclang -verify -Xclang -verify-ignore-unexpected=note

#include <sycl/ext/intel/fpga_extensions.hpp>

void misuse(sycl::queue &q, sycl::buffer<int> &data, int *p) {
  // expected-error@*:* {{a kernel can capture only device copyable values}}
  q.single_task([list = std::vector<int>()] {});

  // expected-error@*:* {{the operator is not that of the reduction}}
  q.parallel_for(1, sycl::reduction(p, sycl::plus<>()),
                 [](sycl::id<1>, auto &sum) { sum *= 2; });

  // expected-error@*:* {{the accessor's element type must be that of the buffer}}
  const sycl::host_accessor<float> as_floats(data);

  // expected-error@+1 {{no viable overloaded '='}}
  sycl::int4().swizzle<1, 0>() = sycl::int2();

  // expected-error@*:* {{a cache needs burst_coalesce}}
  sycl::ext::intel::lsu<sycl::ext::intel::cache<64>>::load(
      sycl::global_ptr<int>(p));
}
