// The panel takes under 64 KiB of probed stack, only while a large nest runs,
// and none in freestanding code.
// DEFINE: %{largest} = -fstack-usage -c %s -o %t.o && cut -f2 %t.su | sort -n | tail -1 | FileCheck %s
// RUN: %clang -O3 -march=native %{largest} --check-prefix=PANEL
// RUN: %clang -O3 -march=native -ffreestanding %{largest} --check-prefix=SMALL
// RUN: %clang -O3 -march=native -Wframe-larger-than=1024 -Werror %{largest} --check-prefix=SMALL
// RUN: %clang -O3 -march=native -pthread %s -o %t
// RUN: %t | FileCheck %s
// RUN: %clang -O3 -march=native -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR

// PANEL: {{^([1-5][0-9]|6[0-4])[0-9][0-9][0-9]$}}
// SMALL: {{^[0-9][0-9][0-9]?$}}
// IR: define {{.*}} @product.polly.nest({{.*}} [[NEST:#[0-9]+]]
// IR: attributes [[NEST]] = {{.*}} "probe-stack"="inline-asm"

#include "Inputs/arrays.h"
#include <pthread.h>

KERNEL int product(int depth, int n, double *c, double *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * a[k * n + j];
  volatile int below = depth ? product(depth - 1, n, c, a) : 0;
  return below + 1;
}

static void *work(void *size) {
  int n = (int)(intptr_t)size;
  double *c = guarded(n * n * sizeof(double)), *a = ARRAY(double, n *n);
  for (int i = 0; i < n * n; i++)
    a[i] = 1;
  int calls = product(19, n, c, a);
  printf("%d calls: %g\n", calls, c[n * n - 1]);
  return 0;
}

static void run(intptr_t n, size_t stack) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack);
  pthread_create(&thread, &attributes, work, (void *)n);
  pthread_join(thread, 0);
}

int main(void) {
  // CHECK: 20 calls: 160
  run(8, 32 << 10);
  // CHECK: 20 calls: 2000
  run(100, 96 << 10);
  return 0;
}
