// Two coupled populations. Every tenth step, the host reports on one of them.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 250000;
  double *prey = malloc(n * sizeof(double));
  double *predators = malloc(n * sizeof(double));
  for (int i = 0; i < n; ++i) {
    prey[i] = 1 + i % 10 * 0.1;
    predators[i] = 1 + i % 7 * 0.1;
  }

#ifdef HAND
#pragma omp target data map(to : prey[0 : n], predators[0 : n])
#endif
  for (int step = 1; step <= 100; ++step) {
#pragma omp target teams distribute parallel for map(prey[0 : n],              \
                                                         predators[0 : n])
    for (int i = 0; i < n; ++i) {
      prey[i] += 0.01 * prey[i] * (1 - predators[i]);
      predators[i] += 0.01 * predators[i] * (prey[i] - 1);
    }
    if (step % 10 == 0) {
#ifdef HAND
#pragma omp target update from(prey[0 : n])
#endif
      double total = 0;
      for (int i = 0; i < n; ++i)
        total += prey[i];
      printf("step %d: %a\n", step, total);
    }
  }
  free(prey);
  free(predators);
}
