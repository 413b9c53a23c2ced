#ifndef KERNELS_H
#define KERNELS_H

void multiply(int n, int c[n][n], int a[n][n], int b[n][n]);
void multiply_as_written(int n, int c[n][n], int a[n][n], int b[n][n]);
void count(int n, int *counts, int a[n][n]);

#endif
