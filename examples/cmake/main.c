#include "kernels.h"
#include <stdio.h>
#include <string.h>

enum { N = 500 };
static int a[N][N], fast[N][N], plain[N][N];

int main(void) {
  for (int i = 0; i < N * N; i++)
    a[i / N][i % N] = i % 7;
  multiply(N, fast, a, a);
  multiply_as_written(N, plain, a, a);
  int differs = memcmp(fast, plain, sizeof fast);

  int counts[7] = {0};
  count(N, counts, a);
  printf("%s products, %d zeros\n", differs ? "unequal" : "equal", counts[0]);
  return differs != 0;
}
