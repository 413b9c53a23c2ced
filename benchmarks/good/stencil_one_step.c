// One step of a five-point stencil: nothing to reuse over time.
//
// sizes: n
// writes: f32[n][n]
// reads: f32[n][n]
// small: 10
// cache: 181
// large: 2500

void kernel(int n, float out[n][n], const float in[n][n]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      out[i][j] = in[i - 1][j] + in[i + 1][j] + in[i][j - 1] + in[i][j + 1] -
                  4 * in[i][j];
}
