// Programs find their libraries by themselves, and -mllvm may be on a link
// line.
// RUN: %offload-cc -mllvm -inline-threshold=99 %s -o %t
// RUN: env -u LD_LIBRARY_PATH %t | FileCheck %s
// RUN: %offload-cc -c %s -o %t.o
// RUN: %offload-cc -mllvm -inline-threshold=99 -fuse-ld=bfd %t.o -o %t
// RUN: %t | FileCheck %s

// With offload LTO, the option reaches the device's link.
// RUN: %offload-cc -foffload-lto -fuse-ld=lld -c %s -o %t.o
// RUN: not %offload-cc -foffload-lto -mllvm -no-such-option %t.o -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BAD
// BAD: Unknown command line argument '-no-such-option'

// OpenMPOpt's own splitting has its entry points.
// RUN: %offload-cc -mllvm -openmp-hide-memory-transfer-latency %s -o %t
// RUN: llvm-nm %t | FileCheck %s --check-prefix=SPLIT
// RUN: %t | FileCheck %s
// SPLIT: U __tgt_target_data_begin_mapper_issue

// CHECK: on the device: 1, 6

#include <omp.h>
#include <stdio.h>

__attribute__((noinline)) int enter(int *data, int x) {
#pragma omp target enter data map(to : data[0 : 1])
  return x * x % 7;
}

int main(int argc, char **argv) {
  (void)argv;
  int offloaded = 0, value = 5, one = enter(&value, argc);
#pragma omp target map(from : offloaded) map(value)
  {
    offloaded = !omp_is_initial_device();
    value += one;
  }
#pragma omp target exit data map(from : value)
  printf("on the device: %d, %d\n", offloaded, value);
}
