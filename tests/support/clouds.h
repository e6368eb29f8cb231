// Seeded sets of points.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "octosph/vec3.h"

namespace octosph {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double between(double low, double high) { return low + (high - low) * double(engine_() >> 11) * 0x1p-53; }

  Vec3 in(const Box& box) {
    return {between(box.min.x, box.max.x), between(box.min.y, box.max.y), between(box.min.z, box.max.z)};
  }

 private:
  std::mt19937_64 engine_;
};

inline Box cube(double low, double high) { return {{low, low, low}, {high, high, high}}; }

inline std::vector<Vec3> uniform_cloud(std::size_t count, const Box& box, std::uint64_t seed) {
  Random random(seed);
  std::vector<Vec3> points(count);
  for (Vec3& point : points) point = random.in(box);
  return points;
}

/// Clumps of many sizes and densities, from single points up, spread over `spread`.
inline std::vector<Vec3> clumpy_cloud(std::size_t count, double spread, std::uint64_t seed) {
  Random random(seed);
  std::vector<Vec3> points;
  while (points.size() < count) {
    const Vec3 centre = random.in(cube(-spread, spread));
    const double size = std::exp(random.between(-3, 2));
    const auto members = int(std::exp(random.between(0, 5.5)));
    for (int n = 0; n < members && points.size() < count; ++n) points.push_back(centre + random.in(cube(-size, size)));
  }
  return points;
}

}  // namespace octosph
