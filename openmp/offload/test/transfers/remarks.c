// RUN: %offload-cc -c %s -o %t.o -fno-caret-diagnostics \
// RUN:   -Rpass=openmp-transfer-opt -Rpass-missed=openmp-transfer-opt \
// RUN:   -Rpass-analysis=openmp-transfer-opt 2> %t
// RUN: FileCheck %s < %t

// One flag turns it all off, as do -O1 and -Os.
// DEFINE: %{untouched} = %offload-cc -c %s -Rpass=openmp-transfer-opt -o %t.o
// DEFINE: %{check} = 2>&1 | count 0 && llvm-strings %t.o \
// DEFINE:   | not grep -e _access_summary -e _deferred -e __tgt_host
// RUN: %{untouched} -fno-openmp-transfer-opt %{check}
// RUN: %{untouched} -O1 %{check}
// RUN: %{untouched} -Os %{check}

// clang-format off
void unseen(void);

void kept(double *a, double *b, double *unused, double *log, int n) {
  for (int t = 0; t < n; ++t) {
    // CHECK-DAG: remarks.c:[[#@LINE+4]]:1:{{.*}} kernel argument 2 is written before it is read
    // CHECK-DAG: remarks.c:[[#@LINE+3]]:1:{{.*}} kernel argument 3 is only read: it is not copied back
    // CHECK-DAG: remarks.c:[[#@LINE+2]]:1:{{.*}} 'a[0:n]' stays on the device until the host needs it
    // CHECK-DAG: remarks.c:[[#@LINE+1]]:1:{{.*}} 'b[0:n]' is copied each time: it is mapped 'always'
#pragma omp target map(a[0:n]) map(always, to: b[0:n])
    for (int i = 0; i < n; ++i)
      a[i] = b[i];
    // CHECK-DAG: remarks.c:[[#@LINE+2]]:14:{{.*}} this host read brings back the part of 'a[0:n]' that it touches
    // CHECK-DAG: remarks.c:[[#@LINE+1]]:12:{{.*}} this host write is tested at run time for overlap with mapped data
    log[t] = a[0];
  }
}

void prevented(double *a, int *index, int n) {
  for (int t = 0; t < n; ++t) {
#pragma omp target map(a[0:n])
    ++a[0];
    if (t % 3)
      // CHECK-DAG: remarks.c:[[#@LINE+1]]:7:{{.*}} all data is copied back here: {{.*}}unseen{{.*}} may write it
      unseen();
    else
      for (int i = 0; i < n; ++i)
        // CHECK-DAG: remarks.c:[[#@LINE+1]]:21:{{.*}} all data is copied back for this host write, whose addresses are not known in advance
        a[index[i]] = 0;
  }
}
