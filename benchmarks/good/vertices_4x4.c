// One 4x4 matrix applied to many vertices.
//
// sizes: count
// writes: f32[count][4]
// reads: f32[count][4] f32[4][4]
// small: 3
// cache: 2001
// large: 1000000

void kernel(int count, float out[restrict][4], const float in[][4],
            const float matrix[4][4]) {
  for (int v = 0; v < count; v++)
    for (int i = 0; i < 4; i++) {
      float sum = 0;
      for (int k = 0; k < 4; k++)
        sum += matrix[k][i] * in[v][k];
      out[v][i] = sum;
    }
}
