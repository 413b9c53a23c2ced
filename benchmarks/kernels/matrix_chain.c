// The cheapest way to bracket a chain of products.
//
// sizes: n
// writes: i64[n][n]:1
// reads: i64[n+1]:100
// small: 14
// cache: 140
// large: 1101

#include <stdint.h>

void kernel(int n, int64_t cost[n][n], const int64_t *side) {
  for (int span = 1; span < n; span++)
    for (int i = 0; i + span < n; i++) {
      int j = i + span;
      int64_t best = INT64_MAX;
      for (int k = i; k < j; k++) {
        int64_t total =
            cost[i][k] + cost[k + 1][j] + side[i] * side[k + 1] * side[j + 1];
        if (total < best)
          best = total;
      }
      cost[i][j] = best;
    }
}
