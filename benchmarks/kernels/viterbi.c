// The likeliest path's score in a hidden Markov model.
//
// sizes: steps n
// writes: f32[steps][n]
// reads: f32[n][n] f32[steps][n]
// small: 6 9
// cache: 40 101
// large: 1000 500

void kernel(int steps, int n, float *score, const float *move,
            const float *emit) {
  for (int t = 1; t < steps; t++)
    for (int to = 0; to < n; to++) {
      float best = -1e30f;
      for (int from = 0; from < n; from++) {
        float next = score[(t - 1) * n + from] + move[from * n + to];
        if (next > best)
          best = next;
      }
      score[t * n + to] = best + emit[t * n + to];
    }
}
