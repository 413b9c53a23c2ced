// A long filter over a signal.
//
// sizes: n taps
// writes: f64[n]
// reads: f64[n+taps-1] f64[taps]
// small: 30 7
// cache: 4001 64
// large: 1000000 301

void kernel(int n, int taps, double *out, const double *in,
            const double *weight) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = 0; k < taps; k++)
      sum += in[i + k] * weight[k];
    out[i] = sum;
  }
}
