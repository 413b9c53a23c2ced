// Fused loops run on PoCL.
//
// REQUIRES: opencl
// RUN: %clangxx -fsycl -Rpass=sycl-loop-fusion %s -o %t 2> %t.remarks
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: env CONURE_SYCL_DEVICE=opencl %t | FileCheck %s

#include <cstdio>
#include <sycl/sycl.hpp>

static void print(const char *name, const int *values, int count) {
  std::printf("%s:", name);
  for (int i = 0; i < count; ++i)
    std::printf(" %d", values[i]);
  std::puts("");
}

int main(int argc, char **) {
  sycl::queue queue;
  const int n = 3 + argc;
  int *memory = sycl::malloc_shared<int>(2 * n + 1, queue);

  auto square_and_add = [&](int *squares, int *sums) {
    queue
        .single_task([=]() [[intel::loop_fuse]] {
          for (int i = 0; i < n; ++i)
            squares[i] = i * i;
          // REMARK-DAG: :[[@LINE+1]]:{{.*}} loop fused with the previous, unless
          for (int i = 0; i < n; ++i)
            sums[i] = squares[i] + 10;
        })
        .wait();
    print("sums", sums, n);
  };
  // CHECK: sums: 10 11 14 19
  square_and_add(memory, memory + n);
  // These overlap, so the original loops run. Fused, they would give the above.
  // CHECK: sums: 10 20 30 40
  square_and_add(memory, memory + 1);

  // A false promise lets the order of the iterations show.
  // CHECK: order: 0 100 1 101 2 102 3 103
  int *next = sycl::malloc_shared<int>(1, queue);
  *next = 0;
  queue
      .single_task([=]() [[intel::loop_fuse_independent]] {
        for (int i = 0; i < n; ++i)
          memory[(*next)++] = i;
        // REMARK-DAG: :[[@LINE+1]]:{{.*}} loop fused with the previous [
        for (int i = 0; i < n; ++i)
          memory[(*next)++] = 100 + i;
      })
      .wait();
  print("order", memory, 2 * n);
  sycl::free(next, queue);
  sycl::free(memory, queue);
}
