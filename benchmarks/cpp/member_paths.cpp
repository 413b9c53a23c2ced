// A member function whose stores could change its own int bound.
//
// twin: shortest_paths

struct Graph {
  int n;
  int *d;

  __attribute__((noinline)) void shorten() {
    for (int via = 0; via < n; via++)
      for (int from = 0; from < n; from++)
        for (int to = 0; to < n; to++)
          if (d[from * n + via] + d[via * n + to] < d[from * n + to])
            d[from * n + to] = d[from * n + via] + d[via * n + to];
  }
};

void kernel(int n, int *d) { Graph{n, d}.shorten(); }
