// All-pairs gravity on global arrays, with no map clause at all.
#include <math.h>
#include <stdio.h>

#define N 1024

typedef struct {
  double x, y, z;
} Vector;

static Vector position[N], velocity[N];
static double mass[N];

int main(void) {
  for (int i = 0; i < N; ++i) {
    position[i] = (Vector){i % 11, i % 13, i % 17};
    velocity[i] = (Vector){i % 3 - 1, 0, i % 5 - 2};
    mass[i] = 1 + i % 4;
  }

#ifdef HAND
#pragma omp target data map(tofrom : position, velocity) map(to : mass)
#endif
  for (int step = 0; step < 20; ++step) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; ++i)
      for (int j = 0; j < N; ++j) {
        double dx = position[j].x - position[i].x;
        double dy = position[j].y - position[i].y;
        double dz = position[j].z - position[i].z;
        double squared = dx * dx + dy * dy + dz * dz + 0.01;
        double pull = 1e-3 * mass[j] / (squared * sqrt(squared));
        velocity[i].x += pull * dx;
        velocity[i].y += pull * dy;
        velocity[i].z += pull * dz;
      }
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; ++i) {
      position[i].x += 1e-3 * velocity[i].x;
      position[i].y += 1e-3 * velocity[i].y;
      position[i].z += 1e-3 * velocity[i].z;
    }
  }

  double spread = 0, energy = 0;
  for (int i = 0; i < N; ++i) {
    Vector p = position[i], v = velocity[i];
    spread += p.x * p.x + p.y * p.y + p.z * p.z;
    energy += mass[i] * (v.x * v.x + v.y * v.y + v.z * v.z);
  }
  printf("spread %a, energy %a\n", spread, energy);
}
