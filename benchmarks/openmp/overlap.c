// Times a large transfer and independent host work: each alone, and then one
// after the other in the source. Prints the best of several rounds in seconds.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

static inline double work(long steps) {
  double x = 0.5;
  for (long i = 0; i < steps; ++i)
    x = 3.9 * x * (1 - x);
  return x;
}

NOINLINE static double upload_then_work(double *data, long n, long steps) {
#pragma omp target update to(data[0 : n])
  return work(steps);
}

NOINLINE static double work_then_upload(double *data, long n, long steps) {
  double x = work(steps);
#pragma omp target update to(data[0 : n])
  return x;
}

NOINLINE static double download_then_work(double *data, long n, long steps) {
#pragma omp target update from(data[0 : n])
  return work(steps);
}

typedef double Case(double *, long, long);

// Calls through a pointer return with no transfer pending.
static double seconds(Case *volatile run, double *data, long n, long steps) {
  double best = 1e9;
  for (int round = 0; round < 7; ++round) {
    double start = omp_get_wtime();
    volatile double result = run(data, n, steps);
    double elapsed = omp_get_wtime() - start;
    best = elapsed < best ? elapsed : best;
    (void)result;
  }
  return best;
}

static void report(const char *name, Case *run, double *data, long n) {
  long steps = n / 4;
  printf("%s %g", name, seconds(run, data, n, 0));
  printf(" %g", seconds(run, data, 0, steps));
  printf(" %g\n", seconds(run, data, n, steps));
}

int main(int argc, char **argv) {
  long n = argc > 1 ? atol(argv[1]) : 32 << 20;
  double *data = malloc(n * sizeof(double));
  for (long i = 0; i < n; ++i)
    data[i] = (double)i;
#pragma omp target data map(to : data[0 : n])
  {
    report("upload-then-work", upload_then_work, data, n);
    report("work-then-upload", work_then_upload, data, n);
    report("download-then-work", download_then_work, data, n);
  }
  free(data);
}
