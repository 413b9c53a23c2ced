// REQUIRES: spirv
// RUN: %device_clang -fintelfpga -S -Xclang -disable-llvm-passes %s -o - | FileCheck %s --check-prefixes=CHECK,IR
// RUN: %fpga_trip(-O0) | FileCheck %s --check-prefixes=CHECK,BACK
// RUN: %fpga_trip(-O2) | FileCheck %s --check-prefixes=CHECK,BACK
//
// Neither the host nor other devices hear of any request.
// RUN: clang++ -fsycl -fsycl-host-only -I%S/Inputs -O0 -S -emit-llvm %s -o - | not grep -E 'call.*annotation|global.annotations'
// RUN: %device_clang %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | not grep -E 'INTEL|ALTERA|UserSemantic'
// clang-format off

struct Record {
  // CHECK-DAG: @[[FIELD:[.a-z0-9]+]] = {{.*}} c"{memory:DEFAULT}{numbanks:64}\00"
  [[intel::numbanks(64)]] int first[2];
};
// CHECK-DAG: @[[TABLE:[.a-z0-9]+]] = {{.*}} c"{memory:DEFAULT}{bankwidth:32}\00"
// CHECK-DAG: @llvm.global.annotations = {{.*}}table{{.*}} @[[TABLE]]
[[intel::bankwidth(32)]] const int table[2] = {1, 2};

template <int N> int dependent() {
  // CHECK-DAG: c"{memory:DEFAULT}{max_replicates:5}\00"
  [[intel::max_replicates(N)]] int x = 0;
  return x;
}

[[clang::sycl_external]] int memories(int i) {
  // CHECK-DAG: @[[LOCAL:[.a-z0-9]+]] = {{.*}} c"{register:1}\00"
  [[intel::fpga_register]] int a = i;
  // CHECK-DAG: c"{memory:DEFAULT}\00"
  [[altera::fpga_memory]] int b[2];
  // CHECK-DAG: c"{memory:MLAB}{pump:1}\00"
  [[intel::fpga_memory("MLAB"), intel::singlepump]] int c[2];
  // CHECK-DAG: c"{memory:BLOCK_RAM}{pump:2}{simple_dual_port:1}\00"
  [[intel::fpga_memory("BLOCK_RAM"), intel::doublepump, intel::simple_dual_port]] int d[2];
  // CHECK-DAG: c"{memory:DEFAULT}{private_copies:3}{force_pow2_depth:0}\00"
  [[intel::private_copies(3), intel::force_pow2_depth(0)]] int e[2];
  // CHECK-DAG: c"{memory:DEFAULT}{merge:pair:width}\00"
  [[intel::merge("pair", "width")]] int f[2];
  // IR-DAG: c"{memory:DEFAULT}{bank_bits:4,3}{numbanks:4}\00"
  // BACK-DAG: c"{memory:DEFAULT}{numbanks:4}{bank_bits:4,3}\00"
  [[intel::bank_bits(4, 3)]] int g[32];

  // CHECK: call void @llvm.var.annotation{{.*}} @[[LOCAL]],
  // CHECK: @llvm.ptr.annotation{{.*}} @[[FIELD]],
  Record record;
  record.first[i] = a;
  return table[i] + dependent<5>();
}
