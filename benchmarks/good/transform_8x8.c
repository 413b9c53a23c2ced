// The row pass of an 8x8 integer transform on many blocks.
//
// sizes: count
// writes: i32[count][8][8]
// reads: i16[count][8][8]:256 i16[8][8]:256
// small: 1
// cache: 201
// large: 30000

#include <stdint.h>

void kernel(int count, int32_t out[][8][8], const int16_t in[][8][8],
            const int16_t basis[8][8]) {
  for (int s = 0; s < count; s++)
    for (int i = 0; i < 8; i++)
      for (int j = 0; j < 8; j++) {
        int32_t sum = 0;
        for (int k = 0; k < 8; k++)
          sum += in[s][i][k] * basis[k][j];
        out[s][i][j] = sum;
      }
}
