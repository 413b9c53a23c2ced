// Each case prints a line of results to stdout. With LIBOMPTARGET_INFO=32, the
// copies that it makes come before that line in the merged output.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

enum { N = 1000 };

static inline void fill(int *data, int count, int value) {
  for (int i = 0; i < count; ++i)
    data[i] = value;
}

#define RUN(test)                                                              \
  do {                                                                         \
    void (*volatile run)(void) = test;                                         \
    printf("%s:", #test);                                                      \
    run();                                                                     \
    printf("\n");                                                              \
    fflush(stdout);                                                            \
  } while (0)
