// Which kernels go to Polly, and which become loops over work-items.
//
// RUN: %clangxx -fsycl -fsycl-host-only -O2 -c %s -o %t.o -DPRODUCT \
// RUN:   -Rpass='polly|sycl' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PRODUCT --implicit-check-not='run as loops'
// RUN: %clangxx -fsycl -fsycl-host-only -O2 -c %s -o %t.o \
// RUN:   -Rpass='loop-vectorize|sycl' 2>&1 | FileCheck %s

#include <sycl/sycl.hpp>

using namespace sycl;

void submit(handler &h, float *a, float *b, float *c, size_t n) {
#ifdef PRODUCT
  // PRODUCT: register tiles
  h.parallel_for(range(n, n), [=](id<2> at) {
    float sum = 0;
    for (size_t k = 0; k < n; ++k)
      sum += a[at[0] * n + k] * b[k * n + at[1]];
    c[at[0] * n + at[1]] = sum;
  });
#else
  // CHECK: run as loops, inside its own loops
  // CHECK-COUNT-3: vectorized loop
  const local_accessor<float> shared(n, h);
  h.parallel_for(nd_range<1>(n * n, n), [=](nd_item<1> it) {
    const float mine = a[it.get_global_id(0)];
    shared[it.get_local_id(0)] = mine;
    it.barrier();
    float sum = 0;
    for (size_t k = 0; k < n; ++k)
      sum += sycl::sqrt(mine * shared[k]);
    c[it.get_global_id(0)] = sum;
  });
#endif
}
