// Many 16x16 products, in the order that -O3 keeps in registers.
//
// sizes: count
// writes: f32[count][16][16]
// reads: f32[count][16][16] f32[count][16][16]
// small: 1
// cache: 51
// large: 8000

void kernel(int count, float c[restrict][16][16], const float a[][16][16],
            const float b[][16][16]) {
  for (int s = 0; s < count; s++)
    for (int i = 0; i < 16; i++)
      for (int k = 0; k < 16; k++)
        for (int j = 0; j < 16; j++)
          c[s][i][j] += a[s][i][k] * b[s][k][j];
}
