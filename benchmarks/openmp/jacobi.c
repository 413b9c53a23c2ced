// Jacobi relaxation of a plate, with a scratch grid that the host never reads.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 512, cells = n * n;
  double *grid = calloc(cells, sizeof(double));
  double *next = calloc(cells, sizeof(double));
  for (int j = 0; j < n; ++j)
    grid[j] = 1;

#ifdef HAND
#pragma omp target data map(tofrom : grid[0 : cells])                          \
    map(alloc : next[0 : cells])
#endif
  for (int step = 0; step < 100; ++step) {
#pragma omp target teams distribute parallel for map(grid[0 : cells],          \
                                                         next[0 : cells])
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j) {
        int at = i * n + j, edge = i == 0 || j == 0 || i == n - 1 || j == n - 1;
        next[at] = edge ? grid[at]
                        : 0.25 * (grid[at - n] + grid[at + n] + grid[at - 1] +
                                  grid[at + 1]);
      }
#pragma omp target teams distribute parallel for map(grid[0 : cells],          \
                                                         next[0 : cells])
    for (int at = 0; at < cells; ++at)
      grid[at] = next[at];
  }

  double sum = 0;
  for (int at = 0; at < cells; ++at)
    sum += grid[at];
  printf("heat %a\n", sum);
  free(grid);
  free(next);
}
