// A five-point derivative of each of several signals.
//
// sizes: n m
// writes: f32[n][m]
// reads: f32[n][m+4]
// small: 2 24
// cache: 16 2001
// large: 64 100000

void kernel(int n, int m, float out[n][m], const float in[n][m + 4]) {
  for (int s = 0; s < n; s++)
    for (int i = 0; i < m; i++)
      out[s][i] =
          (in[s][i] - in[s][i + 4] + 8 * (in[s][i + 3] - in[s][i + 1])) / 12;
}
