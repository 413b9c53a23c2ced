// A nest that would not gain, or may not be reordered, gets one reason and
// compiles to the same code as without Polly.
// RUN: %clang -O3 -march=x86-64-v3 -S %s -o %t.on %remarks 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: %clang -O3 -march=x86-64-v3 -S %s -o %t.off %remarks -fno-polly
// RUN: diff %t.on %t.off

void pixels(int h, int w, unsigned char *out, const unsigned char *in) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: loop nest left alone: no order of its loops
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      for (int c = 0; c < 3; c++)
        out[(y * w + x) * 3 + c] = in[(y * w + x) * 3 + c] / 2;
}

// LLVM has unrolled the inner loops, and will make vectors of them.
void blocks(int n, int c[restrict][8][8], short a[][8][8], short b[8][8]) {
  // CHECK: .c:[[#@LINE+1]]:3: remark: loop nest left alone: no order of its loops
  for (int s = 0; s < n; s++)
    for (int i = 0; i < 8; i++)
      for (int j = 0; j < 8; j++)
        for (int k = 0; k < 8; k++)
          c[s][i][j] += a[s][i][k] * b[k][j];
}

float one_sum(int n, const float *a) {
  float sum = 0;
  // CHECK: .c:[[#@LINE+1]]:3: remark: loop nest left alone: no order of its loops
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sum += a[i * n + j];
  return sum;
}

void device(int n, volatile float *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      // CHECK: .c:[[#@LINE+1]]:{{.*}} remark: {{.*}} volatile or atomic
      a[i * n + j] = 0;
}

void shared(int n, _Atomic int *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      // CHECK: .c:[[#@LINE+1]]:{{.*}} remark: {{.*}} volatile or atomic
      a[i * n + j] += 1;
}

double log(double);
void logarithms(int n, double *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      // CHECK: .c:[[#@LINE+1]]:{{.*}} remark: {{.*}} -fno-math-errno would help
      a[i * n + j] = log(a[i * n + j]);
}

void ring(int n, long start, int a[64][64]) {
  for (int i = 0; i < n; i++)
    for (int j = (short)(start + i); j < n; j++)
      // CHECK: .c:[[#@LINE+1]]:{{.*}} remark: {{.*}} not a linear function
      a[j & 63][i] += 1;
}

void hinted(int n, float *a) {
  for (int j = 0; j < n; j++)
#pragma clang loop interleave_count(2)
    // CHECK: .c:[[#@LINE+1]]:{{.*}} remark: {{.*}} a pragma says
    for (int i = 0; i < n; i++)
      a[i * n + j] += 1;
}

__attribute__((optnone)) void unoptimised(int n, float *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i * n + j] += 1;
}
