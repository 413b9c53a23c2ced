// A 3x3 layer of a neural network, channels first.
//
// sizes: outs ins n
// writes: f32[outs][n][n]
// reads: f32[ins][n+2][n+2] f32[outs][ins][3][3]
// small: 3 2 6
// cache: 16 12 27
// large: 96 96 75

void kernel(int outs, int ins, int n, float out[outs][n][n],
            const float in[ins][n + 2][n + 2],
            const float weight[outs][ins][3][3]) {
  for (int o = 0; o < outs; o++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++) {
        float sum = 0;
        for (int c = 0; c < ins; c++)
          for (int dy = 0; dy < 3; dy++)
            for (int dx = 0; dx < 3; dx++)
              sum += in[c][y + dy][x + dx] * weight[o][c][dy][dx];
        out[o][y][x] = sum;
      }
}
