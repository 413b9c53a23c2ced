// Squared distances from every point to every centre.
//
// sizes: n m d
// writes: f32[n][m]
// reads: f32[n][d] f32[m][d]
// small: 14 6 5
// cache: 200 65 48
// large: 4000 801 128

void kernel(int n, int m, int d, float *out, const float *points,
            const float *centres) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int k = 0; k < d; k++) {
        float gap = points[i * d + k] - centres[j * d + k];
        sum += gap * gap;
      }
      out[i * m + j] = sum;
    }
}
