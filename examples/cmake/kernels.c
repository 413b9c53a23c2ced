#include "kernels.h"

// -Rpass=polly says how this nest is reordered, and what is tested first.
void multiply(int n, int c[n][n], int a[n][n], int b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

// The attribute works on a function, or on one statement as here.
void multiply_as_written(int n, int c[n][n], int a[n][n], int b[n][n]) {
  [[clang::no_polly]] for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

// -Rpass-missed=polly points at the subscript that depends on data.
void count(int n, int *counts, int a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      counts[a[i][j]]++;
}
