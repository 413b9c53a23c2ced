// A time loop with plain map clauses and no `target data`. The rod goes to the
// device once, and only the temperatures that are printed come back.
//
//   clang -O2 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu heat.c -o heat
//   LIBOMPTARGET_INFO=32 ./heat
//
// Add -Rpass=openmp-transfer-opt to see why, or -fno-openmp-transfer-opt to see
// every transfer as it is written.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int n = 100000;
  double *rod = calloc(n, sizeof(double)), *next = calloc(n, sizeof(double));
  rod[0] = 100;

  for (int step = 1; step <= 300; ++step) {
#pragma omp target teams distribute parallel for map(rod[0 : n], next[0 : n])
    for (int i = 0; i < n; ++i)
      next[i] = i == 0 || i == n - 1 ? rod[i] : (rod[i - 1] + rod[i + 1]) / 2;

    double *old = rod;
    rod = next;
    next = old;
    if (step % 100 == 0)
      printf("step %d: %.2f degrees\n", step, rod[10]);
  }
  free(rod);
  free(next);
}
