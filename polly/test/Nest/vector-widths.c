// The register tile fills the target's registers.
// DEFINE: %{emit} = %clang -O2 -S -emit-llvm %s -o - -Rpass=polly
// RUN: %{emit} --target=x86_64-linux-gnu 2>&1 | FileCheck %s -DTILE='6 x 4' -DLANES=2
// RUN: %{emit} --target=x86_64-linux-gnu -march=x86-64-v3 2>&1 | FileCheck %s -DTILE='6 x 8' -DLANES=4
// RUN: %{emit} --target=x86_64-linux-gnu -march=znver4 2>&1 | FileCheck %s -DTILE='6 x 32' -DLANES=8
// RUN: %if aarch64-registered-target %{ %{emit} --target=aarch64-linux-gnu 2>&1 | FileCheck %s -DTILE='6 x 8' -DLANES=2 %}
// RUN: %if aarch64-registered-target %{ %{emit} --target=arm64-apple-macos 2>&1 | FileCheck %s -DTILE='6 x 8' -DLANES=2 %}
// RUN: %clang -O2 -c %s -o %t.o --target=x86_64-windows-msvc

// CHECK: into [[TILE]] register tiles
// CHECK-LABEL: define {{.*}} @product.polly.nest(
// CHECK-COUNT-12: @llvm.fmuladd.v[[LANES]]f64

void product(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}
