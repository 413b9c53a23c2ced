// Stands in for a kernel of the blas suite. GEMM names the CBLAS routine.

#include <cblas.h>

void kernel(int n, void *c, const void *a, const void *b) {
  GEMM(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 1, c,
       n);
}
