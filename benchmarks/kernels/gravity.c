// The pull of every body on every other.
//
// sizes: n
// writes: f32[n][3]
// reads: f32[n][4]
// small: 11
// cache: 400
// large: 9001

#include <math.h>

void kernel(int n, float pull[n][3], const float body[n][4]) {
  for (int i = 0; i < n; i++) {
    float x = 0, y = 0, z = 0;
    for (int j = 0; j < n; j++) {
      float dx = body[j][0] - body[i][0];
      float dy = body[j][1] - body[i][1];
      float dz = body[j][2] - body[i][2];
      float squared = dx * dx + dy * dy + dz * dz + 0.01f;
      float strength = body[j][3] / (squared * sqrtf(squared));
      x += dx * strength;
      y += dy * strength;
      z += dz * strength;
    }
    pull[i][0] = x;
    pull[i][1] = y;
    pull[i][2] = z;
  }
}
