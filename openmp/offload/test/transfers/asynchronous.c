// Large copies run beside the host's work. This needs no clock: a copy is held
// at a protected page until the work is done, or the work until the copy has
// reached that page.
// RUN: %offload-cc -DWORK -c %s -o %t.o
// RUN: %offload-cc %s %t.o -o %t && %t | FileCheck %s --match-full-lines

#include "Inputs/transfers.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { Size = 1 << 20, Page = 1 << 16 };

#ifdef WORK
static volatile enum { Idle, OnMainThread, InBackground } copy;
static volatile int worked;
static _Thread_local int isMainThread;
static void *guarded;

static void onFault(int number) {
  (void)number;
  copy = isMainThread ? OnMainThread : InBackground;
  while (copy == InBackground && !worked)
    usleep(100);
  mprotect(guarded, Page, PROT_READ | PROT_WRITE);
}

void holdNextCopy(void *data) {
  copy = Idle;
  worked = 0;
  isMainThread = 1;
  guarded = data;
  signal(SIGSEGV, onFault);
  mprotect(data, Page, PROT_NONE);
}

int work(int round) {
  (void)round;
  for (int naps = 0; copy == Idle && naps < 10000; ++naps)
    usleep(1000);
  int overlapped = copy == InBackground;
  worked = 1;
  return overlapped;
}
#else
void holdNextCopy(void *data);
// As far as the compiler knows, this touches no memory.
__attribute__((const, nothrow)) int work(int round);

static _Alignas(Page) int data[Size];

// CHECK: workAfterUpload: 1 1
static void workAfterUpload(void) {
  data[0] = 1;
  holdNextCopy(data);
#pragma omp target enter data map(to : data)
  printf(" %d", work(0));
  data[0] = 0;
#pragma omp target exit data map(from : data)
  printf(" %d", data[0]);
}

// CHECK-NEXT: workBeforeUpload: 1 2
static void workBeforeUpload(void) {
  data[0] = 2;
  holdNextCopy(data);
  printf(" %d", work(1));
#pragma omp target enter data map(to : data)
  data[0] = 0;
#pragma omp target exit data map(from : data)
  printf(" %d", data[0]);
}

// CHECK-NEXT: workBeforeKernel: 1 3
static void workBeforeKernel(void) {
  holdNextCopy(data);
  printf(" %d", work(2));
#pragma omp target
  ++data[0];
  printf(" %d", data[0]);
}

// CHECK-NEXT: workAfterKernel: 1 5
static void workAfterKernel(void) {
  holdNextCopy(data);
#pragma omp target map(from : data)
  for (int i = 0; i < Size; ++i)
    data[i] = 5;
  printf(" %d", work(3));
  int least = data[Size - 1];
  for (int i = 0; i < Size; ++i)
    least = data[i] < least ? data[i] : least;
  printf(" %d", least);
}

// CHECK-NEXT: workInRegion: 1 6
static void workInRegion(void) {
  holdNextCopy(data);
#pragma omp target data map(data)
  {
    printf(" %d", work(4));
#pragma omp target
    ++data[0];
  }
  printf(" %d", data[0]);
}

int main(void) {
  RUN(workAfterUpload);
  RUN(workBeforeUpload);
  RUN(workBeforeKernel);
  RUN(workAfterKernel);
  RUN(workInRegion);
}
#endif
