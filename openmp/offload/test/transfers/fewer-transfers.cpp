// The bytes that each pattern moves. An array is 4000 bytes.
// RUN: %offload-cxx %s -o %t && %bytes-moved %t | FileCheck %s --match-full-lines
// RUN: %offload-cxx -g -flto %s -o %t && %bytes-moved %t | FileCheck %s --match-full-lines
// RUN: %offload-cxx -fno-openmp-transfer-opt %s -o %t
// RUN: %bytes-moved %t | FileCheck %s --check-prefix=OFF

#include "Inputs/transfers.h"

static int a[N], b[N], c[N], d[N];
static volatile int thousand = N;

// CHECK: timeLoop: 50 | in 4000, out 4000
// OFF: timeLoop: 50 | in 200000, out 200000
static void timeLoop() {
  fill(a, N, 0);
  for (int t = 0; t < 50; ++t) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; ++i)
      ++a[i];
  }
  printf(" %d", a[N - 1]);
}

// b is only read, c is overwritten and d is not used.
// CHECK-NEXT: needlessCopies: 4 | in 4000, out 4000
// OFF: needlessCopies: 4 | in 12000, out 12000
static void needlessCopies() {
  fill(b, N, 3);
#pragma omp target teams distribute parallel for map(b, c, d)
  for (int i = 0; i < N; ++i)
    c[i] = b[i] + 1;
  printf(" %d", c[7]);
}

NOINLINE static void setRows(int *grid, int rows, int width, int stride) {
#pragma omp target teams distribute parallel for map(grid[0 : N])
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < width; ++j)
      grid[i * stride + j] = 1;
}

// CHECK-NEXT: wholeRows: 1 | in 0, out 4000
static void wholeRows() {
  fill(a, N, 9);
  setRows(a, thousand / 50, thousand / 20, thousand / 20);
  printf(" %d", a[49]);
}

// CHECK-NEXT: shortRows: 9 | in 4000, out 4000
static void shortRows() {
  fill(a, N, 9);
  setRows(a, 20, 49, 50);
  printf(" %d", a[49]);
}

// CHECK-NEXT: tooFewRows: 9 | in 4000, out 4000
static void tooFewRows() {
  fill(a, N, 9);
  setRows(a, 19, 50, 50);
  printf(" %d", a[N - 1]);
}

// Only the element that the host touches moves.
// CHECK-NEXT: pointSource: 110 10 | in 4036, out 4036
static void pointSource() {
  fill(a, N, 0);
  for (int t = 0; t < 10; ++t) {
    a[5] += 10;
#pragma omp target
    for (int i = 0; i < N; ++i)
      ++a[i];
  }
  printf(" %d %d", a[5], a[6]);
}

NOINLINE static void stepWithHostWrite(int *device, int *host) {
  for (int t = 0; t < 10; ++t) {
#pragma omp target map(device[0 : N])
    for (int i = 0; i < N; ++i)
      ++device[i];
    for (int i = 0; i < N; ++i)
      host[i] *= 2;
  }
}
static void (*volatile step)(int *, int *) = stepWithHostWrite;

// CHECK-NEXT: pointersApart: 10 | in 4000, out 4000
static void pointersApart() {
  fill(a, N, 0);
  step(a, b);
  printf(" %d", a[0]);
}

// CHECK-NEXT: pointersOverlap: 2046 | in 40000, out 40000
static void pointersOverlap() {
  fill(a, N, 0);
  step(a, a);
  printf(" %d", a[0]);
}

// CHECK-NEXT: deadScratch: 5 | in 0, out 4
static void deadScratch() {
  int scratch[N];
  int *heap = new int[N];
#pragma omp target
  for (int i = 0; i < N; ++i)
    scratch[i] = i;
#pragma omp target map(heap[0 : N])
  for (int i = 0; i < N; ++i)
    heap[i] = scratch[i];
  printf(" %d", heap[5]);
  delete[] heap;
}

struct Solver {
  int *state, *input;
  void advance() {
#pragma omp target map(state[0 : N]) map(to : input[0 : N])
    for (int i = 0; i < N; ++i)
      state[i] += input[i];
  }
};

// The object and its two attached pointers move at each step, the arrays once.
// CHECK-NEXT: members: 20 | in 8{{[0-9][0-9][0-9]}}, out 4{{[0-9][0-9][0-9]}}
static void members() {
  fill(a, N, 0);
  fill(b, N, 2);
  Solver solver = {a, b};
  for (int t = 0; t < 10; ++t)
    solver.advance();
  printf(" %d", a[0]);
}

NOINLINE static void stepInRegion(int *state, const int *input, int *scratch,
                                  const int *count) {
#pragma omp target data map(state[0 : N], input[0 : N], scratch[0 : N])
  for (int repeat = 0; repeat < *count; ++repeat) {
#pragma omp target
    for (int i = 0; i < N; ++i)
      scratch[i] = state[i] + input[i];
#pragma omp target
    for (int i = 0; i < N; ++i)
      state[i] = scratch[i];
  }
}

// CHECK-NEXT: regionInLoop: 40 | in 8000, out 8000
static void regionInLoop() {
  fill(a, N, 0);
  fill(b, N, 2);
  d[0] = thousand / 500;
  for (int t = 0; t < 10; ++t)
    stepInRegion(a, b, c, d);
  printf(" %d", a[0]);
}

// The host reads the count from b, which therefore is copied as written.
// CHECK-NEXT: hostReadsInRegion: 40 | in 44000, out 48000
static void hostReadsInRegion() {
  fill(a, N, 0);
  fill(b, N, thousand / 500);
  for (int t = 0; t < 10; ++t)
    stepInRegion(a, b, c, b);
  printf(" %d", a[0]);
}

// CHECK-NEXT: enterAndExit: 10 | in 8000, out 4000
static void enterAndExit() {
  fill(a, N, 0);
  fill(b, N, 1);
  for (int t = 0; t < 10; ++t) {
#pragma omp target enter data map(to : a, b, d)
#pragma omp target
    for (int i = 0; i < N; ++i)
      a[i] += b[i];
#pragma omp target exit data map(from : a) map(delete : b, d)
  }
  printf(" %d", a[0]);
}

int main() {
  RUN(timeLoop);
  RUN(needlessCopies);
  RUN(wholeRows);
  RUN(shortRows);
  RUN(tooFewRows);
  RUN(pointSource);
  RUN(pointersApart);
  RUN(pointersOverlap);
  RUN(deadScratch);
  RUN(members);
  RUN(regionInLoop);
  RUN(hostReadsInRegion);
  RUN(enterAndExit);
}
