#include "clouds.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace octosph {

std::vector<Vec3> turned_cloud(int side) {
  std::mt19937_64 engine(1);
  std::uniform_real_distribution<double> jitter(-0.2, 0.2);
  const Vec3 x_axis{0.8, 0.6 * std::cos(0.5), 0.6 * std::sin(0.5)};
  const Vec3 z_axis{0, -std::sin(0.5), std::cos(0.5)};
  const Vec3 y_axis = cross(z_axis, x_axis);
  const Vec3 center = Vec3{0.5, 0.5, 0.5} * side;
  const int reach = int(0.9 * side);
  std::vector<Vec3> points;
  for (int z = -reach; z < reach; ++z) {
    for (int y = -reach; y < reach; ++y) {
      for (int x = -reach; x < reach; ++x) {
        const Vec3 site = center + x_axis * (x + 0.5) + y_axis * (y + 0.5) + z_axis * (z + 0.5);
        const Vec3 at = site + Vec3{jitter(engine), jitter(engine), jitter(engine)};
        if (std::min({at.x, at.y, at.z}) >= 0 && std::max({at.x, at.y, at.z}) < side) points.push_back(at);
      }
    }
  }
  return points;
}

CloudWithRadii fourfold_cloud(int side) {
  const std::vector<Vec3> fine = turned_cloud(side);
  CloudWithRadii cloud{fine, std::vector<double>(fine.size(), CLOUD_RADIUS)};
  for (const Vec3& point : fine) {
    if (4 * std::max({point.x, point.y, point.z}) > side) cloud.points.push_back(point * 4);
  }
  cloud.radii.resize(cloud.points.size(), 4 * CLOUD_RADIUS);
  return cloud;
}

}  // namespace octosph
