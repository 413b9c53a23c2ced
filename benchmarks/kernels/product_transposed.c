// A dense layer: rows times rows, with a bias and a rectifier.
//
// sizes: n m p
// writes: f32[n][m]
// reads: f32[n][p] f32[m][p] f32[m]
// small: 5 12 17
// cache: 64 129 200
// large: 600 768 901

void kernel(int n, int m, int p, float *out, const float *in,
            const float *weight, const float *bias) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float sum = bias[j];
      for (int k = 0; k < p; k++)
        sum += in[i * p + k] * weight[j * p + k];
      out[i * m + j] = sum > 0 ? sum : 0;
    }
}
