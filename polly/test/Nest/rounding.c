// On AArch64, LLVM rounds the products of a sum that it vectorises, but not
// those of the remainder. No other order has the same bits.
// REQUIRES: aarch64-registered-target
// DEFINE: %{compile} = %clang --target=aarch64-linux-gnu -O3 -c %s -o %t.o %remarks
// RUN: %{compile} 2>&1 | FileCheck %s
// RUN: %{compile} -ffp-contract=off 2>&1 | FileCheck %s --check-prefix=UNFUSED

// Likewise, a vector library serves only the iterations that fill a vector.
// RUN: %clang --target=x86_64-linux-gnu -O3 -fno-math-errno -fveclib=libmvec -c %s -o %t.o %remarks 2>&1 | FileCheck %s --check-prefix=LIBRARY

void by_rows(int n, float *c, const float *a, const float *b) {
  // UNFUSED: .c:[[#@LINE+1]]:3: remark: blocked
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        // CHECK: .c:[[#@LINE+1]]:{{.*}} depends on how it is vectorised
        c[i * n + j] += a[i * n + k] * b[j * n + k];
}

void decay(int n, double *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      // LIBRARY: .c:[[#@LINE+1]]:{{.*}} the vector library may round
      a[i * n + j] = __builtin_exp(a[i * n + j]);
}
