// Programs that a careless optimisation would change.
// RUN: %offload-cxx -fno-openmp-transfer-opt %s -o %t.off
// RUN: %t.off | FileCheck %s --match-full-lines
// RUN: %offload-cxx %s -o %t
// RUN: %t | FileCheck %s --match-full-lines
// RUN: env LIBOMPTARGET_RESIDENT_LIMIT=0 %t | FileCheck %s --match-full-lines

#include "Inputs/transfers.h"

#include <setjmp.h>

static int a[N], b[N];
static volatile int zero;

static void increment(int *data, int device = 0, bool offload = true) {
#pragma omp target map(data[0 : N]) device(device) if (offload)
  for (int i = 0; i < N; ++i)
    ++data[i];
}

// Mapping the pointer would crash.
// CHECK: zeroTrip: 0
static void zeroTrip() {
  int *volatile unknown = reinterpret_cast<int *>(64);
  int *invalid = unknown, trips = zero;
  for (int t = 0; t < trips; ++t)
    increment(invalid);
  printf(" %d", trips);
}

// Each launch gets a fresh copy.
// CHECK-NEXT: kernelWritesToCopy: 3 1
static void kernelWritesToCopy() {
  int sum = 0;
  a[0] = 1;
  for (int t = 0; t < 3; ++t) {
#pragma omp target map(to : a) map(sum)
    {
      sum += a[0];
      a[0] *= 10;
    }
  }
  printf(" %d %d", sum, a[0]);
}

// The first kernel's result must not be lost to the second's scribbling.
// CHECK-NEXT: toCopyOverPendingResult: 1
static void toCopyOverPendingResult() {
  fill(a, N, 0);
  increment(a);
#pragma omp target map(to : a)
  a[0] = 99;
  printf(" %d", a[0]);
}

// CHECK-NEXT: always: 6 7
static void always() {
  a[0] = 0;
#pragma omp target data map(to : a)
  for (int t = 0; t < 2; ++t) {
    a[0] = 5 + t;
#pragma omp target map(always, tofrom : a)
    ++a[0];
    printf(" %d", a[0]);
  }
}

// Data that is kept on the device is not present.
// CHECK-NEXT: present: 0 2
static void present() {
  fill(a, N, 0);
  increment(a);
  printf(" %d", omp_target_is_present(a, 0));
#pragma omp target data map(a)
#pragma omp target map(present, tofrom : a)
  ++a[0];
  printf(" %d", a[0]);
}

// CHECK-NEXT: nowait: 11
static void nowait() {
  fill(a, N, 0);
  increment(a);
#pragma omp target nowait map(a)
  a[0] *= 10;
#pragma omp taskwait
  increment(a);
  printf(" %d", a[0]);
}

// CHECK-NEXT: ifClause: 6
static void ifClause() {
  fill(a, N, 0);
  for (int t = 0, end = 6 + zero; t < end; ++t)
    increment(a, 0, t % 3);
  printf(" %d", a[0]);
}

// CHECK-NEXT: deviceClause: 6
static void deviceClause() {
  fill(a, N, 0);
  for (int t = 0; t < 6; ++t)
    increment(a, t % 2);
  printf(" %d", a[0]);
}

// CHECK-NEXT: hostFallback: 3
static void hostFallback() {
  int host = omp_get_initial_device();
  fill(a, N, 0);
  increment(a);
  increment(a, host);
  increment(a);
  printf(" %d", a[0]);
}

struct Deep {
  int *data;
};
#pragma omp declare mapper(Deep deep) map(deep, deep.data[0 : N])

// CHECK-NEXT: mapper: 11
static void mapper() {
  static Deep deep = {a};
  fill(a, N, 0);
  increment(a);
#pragma omp target map(deep)
  deep.data[0] *= 10;
  increment(a);
  printf(" %d", a[0]);
}

// The host sees nothing until the last reference goes.
// CHECK-NEXT: alreadyMapped: 1 50 3
static void alreadyMapped() {
  fill(a, N, 0);
  increment(a);
#pragma omp target enter data map(to : a)
  increment(a);
  printf(" %d", a[0]);
  a[0] = 50;
  increment(a);
  printf(" %d", a[0]);
#pragma omp target exit data map(from : a)
  printf(" %d", a[0]);
}

NOINLINE static void peekInRegion(int *data, const int *peeked) {
#pragma omp target data map(data[0 : N])
  {
    increment(data);
    printf(" %d", *peeked);
  }
}

// Inside a region, the host still has the value from before it.
// CHECK-NEXT: hostLooksInRegion: 1 2
static void hostLooksInRegion() {
  int offset = zero;
  fill(a, N, 0);
  increment(a);
  peekInRegion(a, &a[offset]);
  printf(" %d", a[0]);
}

NOINLINE static void incrementUntilThrow(int last) {
  for (int t = 0;; ++t) {
    increment(a);
    if (t == last)
      throw t;
  }
}

// CHECK-NEXT: exception: 3
static void exception() {
  void (*volatile unseen)(int) = incrementUntilThrow;
  fill(a, N, 0);
  try {
    unseen(2);
  } catch (int) {
    printf(" %d", a[0]);
  }
}

static jmp_buf escape;
NOINLINE static void incrementUntilExit(int how) {
  for (int t = 0; t < 100; ++t) {
    increment(a);
    if (t == 1 && how == 0)
      return;
    if (t == 1 && how == 1)
      break;
    if (t == 1)
      longjmp(escape, 1);
  }
}

// CHECK-NEXT: earlyExits: 2 4 6
static void earlyExits() {
  void (*volatile unseen)(int) = incrementUntilExit;
  fill(a, N, 0);
  for (int how = 0; how < 2; ++how) {
    unseen(how);
    printf(" %d", a[0]);
  }
  if (!setjmp(escape))
    unseen(2);
  printf(" %d", a[0]);
}

// The host's version of this region writes nothing.
// CHECK-NEXT: deviceOnlyCode: 1
static void deviceOnlyCode() {
  a[0] = 0;
#pragma omp target map(a)
  if (!omp_is_initial_device())
    a[0] = 1;
  printf(" %d", a[0]);
}

// One thread alone would never write b.
// CHECK-NEXT: secondThreadWrites: 1 1
static void secondThreadWrites() {
  a[0] = b[0] = 0;
#pragma omp target map(a, b)
  {
    int *next = a;
#pragma omp parallel num_threads(2)
#pragma omp critical
    {
      ++*next;
      next = b;
    }
  }
  printf(" %d %d", a[0], b[0]);
}

// The kernel writes the section through a pointer that has no map clause.
// CHECK-NEXT: aliasInKernel: 8
static void aliasInKernel() {
  int *section = a, *alias = a + 1;
  fill(a, N, 4);
#pragma omp target map(section[0 : N])
  alias[0] = 2 * section[0];
  printf(" %d", a[1]);
}

struct Swapper {
  int *first, *second;
  void run() {
#pragma omp target map(to : this[0 : 1]) map(first[0 : N], second[0 : N])
    {
      first = second;
      first[0] = 7;
    }
  }
};

// CHECK-NEXT: kernelMovesPointer: 0 7
static void kernelMovesPointer() {
  a[0] = b[0] = 0;
  Swapper{a, b}.run();
  printf(" %d %d", a[0], b[0]);
}

// A new object at an old address must not find the old one's copy.
// CHECK-NEXT: addressReused: 1 2 3
static void addressReused() {
  for (int t = 0; t < 3; ++t) {
    int *data = static_cast<int *>(calloc(N, sizeof(int)));
    data[1] = t;
    increment(data);
    printf(" %d", data[0] + data[1] - 1);
    free(data);
  }
}

// Threads that map the same data at once share one copy.
// CHECK-NEXT: threads: 4000
static void threads() {
  int count = 0;
#pragma omp parallel num_threads(4)
  for (int t = 0; t < 500; ++t) {
#pragma omp target map(count)
#pragma omp atomic
    ++count;
  }
#pragma omp parallel num_threads(4)
  for (int t = 0; t < 500; ++t) {
#pragma omp target data map(count)
#pragma omp target map(count)
#pragma omp atomic
    ++count;
  }
  printf(" %d", count);
}

int main() {
  RUN(zeroTrip);
  RUN(kernelWritesToCopy);
  RUN(toCopyOverPendingResult);
  RUN(always);
  RUN(present);
  RUN(nowait);
  RUN(ifClause);
  RUN(deviceClause);
  RUN(hostFallback);
  RUN(mapper);
  RUN(alreadyMapped);
  RUN(hostLooksInRegion);
  RUN(exception);
  RUN(earlyExits);
  RUN(deviceOnlyCode);
  RUN(secondThreadWrites);
  RUN(aliasInKernel);
  RUN(kernelMovesPointer);
  RUN(addressReused);
  RUN(threads);

  // CHECK-NEXT: exit: 1
  atexit([] { printf("exit: %d\n", a[0]); });
  fill(a, N, 0);
  increment(a);
  exit(0);
}
