// The library's FPGA features reach the SPIR-V image.
//
// REQUIRES: spirv
// RUN: %clangxx -fsycl -fintelfpga -fsycl-device-only %s -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

#include <sycl/ext/intel/fpga_extensions.hpp>

namespace intel = sycl::ext::intel;

struct design {
  int *data;

  // CHECK-DAG: OpDecorate %{{.*}} InitiationInterval{{[A-Z]+}} 3
  static auto get(sycl::ext::oneapi::experimental::properties_tag) {
    return sycl::ext::oneapi::experimental::properties{
        intel::experimental::pipelined<3>};
  }

  void operator()() const {
    // CHECK-DAG: OpReadPipeBlocking
    // CHECK-DAG: OpFPGAReg
    const int word = intel::fpga_reg(intel::pipe<class in, int, 8>::read());
    // CHECK-DAG: BurstCoalesce
    intel::lsu<intel::burst_coalesce<true>>::store(intel::device_ptr<int>(data),
                                                   word);
  }
};

void submit(sycl::queue &q, int *data) { q.single_task(design{data}); }
