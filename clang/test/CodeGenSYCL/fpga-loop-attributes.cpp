// REQUIRES: spirv
// RUN: %device_clang -fintelfpga -S -Xclang -disable-llvm-passes %s -o - | FileCheck %s --check-prefixes=CHECK,IR
// RUN: %fpga_trip(-O0) | FileCheck %s --check-prefixes=CHECK
// RUN: %fpga_trip(-O2) | FileCheck %s --check-prefixes=CHECK
//
// Neither the host nor other devices hear of any request.
// RUN: clang++ -fsycl -fsycl-host-only -I%S/Inputs -O0 -S -emit-llvm %s -o - | not grep -E 'ivdep|llvm.loop.(ii|max|intel|coalesce|fusion|parallel)|index.group'
// RUN: %device_clang %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | not grep -E 'INTEL|ALTERA|UserSemantic'
// clang-format off

// Short loops tempt an optimizer to unroll them.
#define BODY for (int i = 0; i < 2; ++i) p[i] = i

template <int N> void dependent(int *p) { [[intel::speculated_iterations(N)]] BODY; }

[[clang::sycl_external]] void loops(int *p) {
  // CHECK-DAG: !{!"llvm.loop.ivdep.enable"}
  [[intel::ivdep(9), intel::ivdep]] BODY;
  // CHECK-DAG: !{!"llvm.loop.ivdep.safelen", i32 5}
  [[altera::ivdep(5)]] BODY;
  // CHECK-DAG: !{!"llvm.loop.ii.count", i32 6}
  [[intel::initiation_interval(6)]] while (*p) --*p;
  // CHECK-DAG: !{!"llvm.loop.max_concurrency.count", i32 0}
  [[intel::max_concurrency(0)]] do ++*p; while (*p < 2);
  // CHECK-DAG: !{!"llvm.loop.intel.pipelining.enable", i32 0}
  [[intel::disable_loop_pipelining]] while (true) { if (p[0]--) continue; if (p[1]) break; }
  // CHECK-DAG: !{!"llvm.loop.intel.pipelining.enable", i32 1}
  int two[2];
  [[intel::enable_loop_pipelining]] for (int &x : two) x = 0;
  // CHECK-DAG: !{!"llvm.loop.coalesce.enable"}
  [[intel::loop_coalesce]] BODY;
  // CHECK-DAG: !{!"llvm.loop.coalesce.count", i32 7}
  [[intel::loop_coalesce(7)]] BODY;
  // CHECK-DAG: !{!"llvm.loop.max_interleaving.count", i32 1}
  [[intel::max_interleaving(1)]] BODY;
  // CHECK-DAG: !{!"llvm.loop.fusion.disable"}
  [[intel::nofusion]] for (int i = 0; i < 2; ++i) {}
  // CHECK-DAG: !{!"llvm.loop.intel.loopcount_min", i64 1}
  // CHECK-DAG: !{!"llvm.loop.intel.loopcount_max", i64 5000000000}
  [[intel::loop_count_min(1), intel::loop_count_max(5000000000)]] BODY;
  // CHECK-DAG: !{!"llvm.loop.intel.loopcount_avg", i64 3}
  [[intel::loop_count_avg(3)]] BODY;
  // SPIR-V has no form for this one.
  // IR-DAG: !{!"llvm.loop.intel.loopcount", i64 2}
  [[intel::loop_count(2)]] BODY;
  // CHECK-DAG: !{!"llvm.loop.unroll.count", i32 2}
  // CHECK-DAG: !{!"llvm.loop.intel.max_reinvocation_delay.count", i32 8}
#pragma unroll 2
  [[intel::max_reinvocation_delay(8)]] BODY;
  // CHECK-DAG: !{!"llvm.loop.intel.speculated.iterations.count", i32 10}
  dependent<10>(p);
}
