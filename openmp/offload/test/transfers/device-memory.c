// The device has room for only one of three arrays. The host plug-in's memory
// comes from malloc, which this program rations.
// RUN: %offload-cc %s -o %t && %t 2>&1 | FileCheck %s --match-full-lines
// RUN: env LIBOMPTARGET_RESIDENT_LIMIT=0 %t 2>&1 | FileCheck %s --check-prefix=LIMIT

// CHECK-NOT: {{.}}
// CHECK: 5 5 5, refused: 1
// LIMIT: 5 5 5, refused: 0

#include <stdio.h>

enum { Size = 123456 };

void *__libc_malloc(size_t);
void __libc_free(void *);

static void *volatile inUse;
static volatile int refused;

void *malloc(size_t size) {
  if (size != Size)
    return __libc_malloc(size);
  if (!inUse)
    return inUse = __libc_malloc(size);
  refused = 1;
  return NULL;
}

void free(void *memory) {
  if (memory == inUse)
    inUse = NULL;
  __libc_free(memory);
}

static char a[Size], b[Size], c[Size];

int main(void) {
  for (int t = 0; t < 5; ++t) {
#pragma omp target
    ++a[0];
#pragma omp target
    ++b[0];
#pragma omp target data map(c)
#pragma omp target
    ++c[0];
  }
  printf("%d %d %d", a[0], b[0], c[0]);
  fflush(stdout);
  printf(", refused: %d\n", refused);
}
