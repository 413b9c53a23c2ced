// The same facts are found in the code for a CPU and in that for a GPU.
// DEFINE: %{remarks} = --offload-device-only -S -emit-llvm %s -o /dev/null \
// DEFINE:   -Rpass=openmp-transfer-opt -fno-caret-diagnostics 2>&1 \
// DEFINE:   | FileCheck %s --implicit-check-not=remark
// RUN: %offload-cc %{remarks}
// RUN: %clang -O2 -fopenmp --offload-arch=sm_90 -nogpulib -nogpuinc %{remarks}

// clang-format off
void unseen(int *);

static void set(int *to, const int *from) { *to = *from; }

#ifdef __NVPTX__
void setFirst(int count, ...);
#else
static void setFirst(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  *__builtin_va_arg(list, int *) = count;
  __builtin_va_end(list);
}
#endif

void kernels(int *a, int *b, long n, int m) {
  // CHECK: :[[#@LINE+2]]:1: remark: kernel argument 2 is written before it is read
  // CHECK: :[[#@LINE+1]]:1: remark: kernel argument 3 is only read
#pragma omp target teams distribute parallel for map(a[0:n], b[0:n])
  for (long i = 0; i < n; ++i)
    set(&a[i], &b[i]);

  // CHECK: :[[#@LINE+1]]:1: remark: kernel argument 2 is written before it is read
#pragma omp target teams distribute parallel for map(a[0:m * m])
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < m; ++j)
      a[i * m + j] = 0;

  // CHECK: :[[#@LINE+1]]:1: remark: kernel argument 2 is written before it is read
#pragma omp target teams loop map(a[0:m])
  for (int i = 0; i < m; ++i) {
    a[i] = i;
    a[i] *= a[i];
  }

  // The parallel region gets the pointers by reference. The write is not sure.
  // CHECK: :[[#@LINE+1]]:1: remark: kernel argument 2 is only read
#pragma omp target map(a[0:m], b[0:m])
  {
    int limit = m / 2;
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < limit; ++i)
      if (b[i])
        a[i] = 0;
  }

  // Nothing can be said of these.
#pragma omp target map(a[0:m])
  unseen(a);
#pragma omp target map(a[0:m])
  setFirst(1, a);
#pragma omp target teams distribute parallel for map(a[0:m])
  for (int i = 1; i < m; ++i)
    a[i] = a[i - 1];
#pragma omp target map(a[0:m])
  for (int i = 0; i < m; ++i) {
    if (i * i % 7 == 3)
      break;
    a[i] = 0;
  }
}
