// A signal against itself at every lag.
//
// sizes: n lags
// writes: f32[lags]
// reads: f32[n]
// small: 40 6
// cache: 3000 65
// large: 200001 1500

void kernel(int n, int lags, float *out, const float *x) {
  for (int lag = 0; lag < lags; lag++) {
    float sum = 0;
    for (int i = lag; i < n; i++)
      sum += x[i] * x[i - lag];
    out[lag] = sum;
  }
}
