// Integer sums along rows.
//
// sizes: n m
// writes: i32[n]
// reads: i32[n][m]:1000
// small: 6 16
// cache: 200 301
// large: 3000 3001

void kernel(int n, int m, int *sums, const int *a) {
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j];
    sums[i] = sum;
  }
}
