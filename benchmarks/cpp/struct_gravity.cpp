// Vectors of small structs.
//
// twin: gravity

#include <cmath>
#include <cstddef>
#include <vector>

struct Point {
  float x, y, z;
};

struct Body {
  Point at;
  float mass;
};

void kernel(std::vector<Point> &pull, const std::vector<Body> &bodies) {
  for (size_t i = 0; i < bodies.size(); i++) {
    Point sum{};
    for (const Body &other : bodies) {
      const float dx = other.at.x - bodies[i].at.x;
      const float dy = other.at.y - bodies[i].at.y;
      const float dz = other.at.z - bodies[i].at.z;
      const float squared = dx * dx + dy * dy + dz * dz + 0.01f;
      const float strength = other.mass / (squared * std::sqrt(squared));
      sum.x += dx * strength;
      sum.y += dy * strength;
      sum.z += dz * strength;
    }
    pull[i] = sum;
  }
}
