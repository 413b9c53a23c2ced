// Levenshtein's table for two strings.
//
// sizes: n m
// writes: i32[n+1][m+1]:1
// reads: u8[n]:4 u8[m]:4
// small: 10 13
// cache: 250 301
// large: 5000 5501

#include <stdint.h>

static int smaller(int a, int b) { return a < b ? a : b; }

void kernel(int n, int m, int d[n + 1][m + 1], const uint8_t *s,
            const uint8_t *t) {
  for (int i = 0; i <= n; i++)
    d[i][0] = i;
  for (int j = 0; j <= m; j++)
    d[0][j] = j;
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      d[i][j] = smaller(smaller(d[i - 1][j], d[i][j - 1]) + 1,
                        d[i - 1][j - 1] + (s[i - 1] != t[j - 1]));
}
