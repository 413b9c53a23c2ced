// Past its budget a nest is left as it was, wherever the budget runs out.
// DEFINE: %{compile} = %clang -O3 -S %s %remarks
// RUN: %{compile} -fno-polly -o %t.off
// RUN: %{compile} -fpolly=budget=50 -o %t.on 2>&1 | FileCheck %s && diff %t.on %t.off
// RUN: %{compile} -fpolly=budget=1500 -o %t.on 2>&1 | FileCheck %s && diff %t.on %t.off
// RUN: %{compile} -fpolly=budget=20000 -o %t.on 2>&1 | FileCheck %s && diff %t.on %t.off
// CHECK: remark: loop nest left alone: analysing it takes more than the compile budget

// A function has a few nests' budgets, and no more.
// RUN: %{compile} -fpolly=budget=300000 -DMANY -o %t.on 2>&1 | FileCheck %s --check-prefix=MANY
// MANY: remark: blocked
// MANY: remark: loop nest left alone: analysing it takes more than the compile budget

static inline __attribute__((always_inline)) void product(int n, float *c,
                                                          float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * a[k * n + j];
}

void products(int *n, float *c, float *a) {
  product(n[0], c, a);
#ifdef MANY
#pragma unroll
  for (int which = 1; which < 12; which++)
    product(n[which], c, a);
#endif
}
