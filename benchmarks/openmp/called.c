// A wave equation whose kernels are in functions that are not inlined, and
// whose three time levels rotate through three pointers.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void advance(double *next, const double *now,
                                       const double *before, int n) {
#pragma omp target teams distribute parallel for map(from : next[0 : n])       \
    map(to : now[0 : n], before[0 : n])
  for (int i = 0; i < n; ++i)
    next[i] = 2 * now[i] - before[i] +
              0.25 * (now[(i + 1) % n] - 2 * now[i] + now[(i + n - 1) % n]);
}

__attribute__((noinline)) void damp(double *wave, int n) {
#pragma omp target teams distribute parallel for map(wave[0 : n])
  for (int i = 0; i < n; ++i)
    wave[i] *= 0.9999;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 250000;
  size_t bytes = n * sizeof(double);
  double *before = malloc(bytes), *now = malloc(bytes), *next = malloc(bytes);
  for (int i = 0; i < n; ++i)
    before[i] = now[i] = i % 100 * 0.01;

#ifdef HAND
#pragma omp target data map(to : before[0 : n], now[0 : n])                    \
    map(alloc : next[0 : n])
#endif
  {
    for (int step = 0; step < 100; ++step) {
      advance(next, now, before, n);
      damp(next, n);
      double *oldest = before;
      before = now;
      now = next;
      next = oldest;
    }
#ifdef HAND
#pragma omp target update from(now[0 : n])
#endif
  }

  double energy = 0;
  for (int i = 0; i < n; ++i)
    energy += now[i] * now[i];
  printf("energy %a\n", energy);
  free(before);
  free(now);
  free(next);
}
