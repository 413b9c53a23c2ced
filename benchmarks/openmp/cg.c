// Conjugate gradients on a tridiagonal system. The host reads two scalars in
// each iteration, and stops when the residual is small.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 200000;
  size_t bytes = n * sizeof(double);
  double *diagonal = malloc(bytes), *x = malloc(bytes), *r = malloc(bytes);
  double *p = malloc(bytes), *q = malloc(bytes);
  double residual = 0;
  for (int i = 0; i < n; ++i) {
    diagonal[i] = 2.01 + i % 7 * 0.01;
    r[i] = 1 + i % 5;
    residual += r[i] * r[i];
  }

  int iterations = 0;
#ifdef HAND
#pragma omp target data map(to : diagonal[0 : n], r[0 : n])                    \
    map(from : x[0 : n]) map(alloc : p[0 : n], q[0 : n])
#endif
  {
#pragma omp target teams distribute parallel for map(x[0 : n], p[0 : n],       \
                                                         r[0 : n])
    for (int i = 0; i < n; ++i) {
      x[i] = 0;
      p[i] = r[i];
    }
    for (; residual > 1e-12 && iterations < 1000; ++iterations) {
      double pq = 0, next = 0;
#pragma omp target teams distribute parallel for reduction(+ : pq)             \
    map(diagonal[0 : n], p[0 : n], q[0 : n])
      for (int i = 0; i < n; ++i) {
        q[i] = diagonal[i] * p[i] - (i > 0 ? p[i - 1] : 0) -
               (i < n - 1 ? p[i + 1] : 0);
        pq += p[i] * q[i];
      }
      double alpha = residual / pq;
#pragma omp target teams distribute parallel for reduction(+ : next)           \
    map(x[0 : n], r[0 : n], p[0 : n], q[0 : n])
      for (int i = 0; i < n; ++i) {
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
        next += r[i] * r[i];
      }
      double beta = next / residual;
      residual = next;
#pragma omp target teams distribute parallel for map(r[0 : n], p[0 : n])
      for (int i = 0; i < n; ++i)
        p[i] = r[i] + beta * p[i];
    }
  }

  double sum = 0;
  for (int i = 0; i < n; ++i)
    sum += x[i];
  printf("%d iterations, sum %a\n", iterations, sum);
  free(diagonal);
  free(x);
  free(r);
  free(p);
  free(q);
}
