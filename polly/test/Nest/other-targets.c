// Scalable vectors and targets without a cost model are left alone.
// DEFINE: %{compile} = %clang -O3 -S -emit-llvm %s -o -
// RUN: %if aarch64-registered-target %{ %{compile} --target=aarch64-linux-gnu -march=armv8-a+sve | FileCheck %s %}
// RUN: %if riscv-registered-target %{ %{compile} --target=riscv64-linux-gnu -march=rv64gcv | FileCheck %s %}
// RUN: %{compile} --target=i686-linux-gnu | FileCheck %s
// RUN: %{compile} --target=x86_64-linux-gnu -mgeneral-regs-only | FileCheck %s

#ifdef __ARM_FEATURE_SVE
typedef __SVInt32_t Element;
#else
typedef int Element;
#endif

// CHECK: define {{.*}} @copy(
// CHECK-NOT: .polly
void copy(int n, int *out, int *in) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      *(Element *)(out + i * 4096 + j * 64) = *(Element *)(in + i * 4096 + j);
}
