// Interleaved sound mixed down; the inner loop is very short.
//
// sizes: n channels
// writes: f32[n]
// reads: f32[n][channels] f32[channels]
// small: 16 2
// cache: 4800 2
// large: 1000001 6

void kernel(int n, int channels, float *out, const float *in,
            const float *gain) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int c = 0; c < channels; c++)
      sum += in[i * channels + c] * gain[c];
    out[i] = sum;
  }
}
