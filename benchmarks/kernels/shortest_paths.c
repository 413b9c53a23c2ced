// Floyd-Warshall, storing only where a path gets shorter.
//
// sizes: n
// writes: i32[n][n]:9999
// small: 12
// cache: 127
// large: 801

void kernel(int n, int *d) {
  for (int via = 0; via < n; via++)
    for (int from = 0; from < n; from++)
      for (int to = 0; to < n; to++)
        if (d[from * n + via] + d[via * n + to] < d[from * n + to])
          d[from * n + to] = d[from * n + via] + d[via * n + to];
}
