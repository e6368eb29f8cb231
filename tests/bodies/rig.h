// Solids with no liquid, and a clock to step them by.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "bodies/bodies.h"
#include "bodies/matrix.h"
#include "checkpoint/archive.h"
#include "geometry/surfaces.h"
#include "octosph/error.h"

namespace octosph {

inline constexpr double G = 9.81;
inline constexpr double DT = 0.005;

/// A solid with its surface, which a mesh would otherwise need a file for.
struct Part {
  Solid solid;
  geometry::TriangleMesh surface;
};

inline Part part(const Solid& solid) {
  return {solid, geometry::placed(geometry::primitive_surface(solid, 0.02), solid.shape)};
}
inline Part fixed(const Shape& shape) { return part({.name = "wall", .shape = shape}); }
inline Part loose(const Shape& shape) { return part({.name = "body", .shape = shape, .density = 500}); }

inline Part shell(const Shape& shape, std::vector<std::string> open = {}, std::optional<double> mass = {}) {
  return part({.name = "shell", .shape = shape, .container = true, .open = std::move(open), .mass = mass});
}

inline Part as_mesh(Part primitive) {
  primitive.solid.shape = {Mesh{}};
  return primitive;
}

inline Shape block(Vec3 center, Vec3 half, Vec3 rotate = {}) {
  return {.geometry = Box{-half, half}, .rotate = rotate, .translate = center};
}

inline Shape cube(Vec3 center, Vec3 rotate = {}) { return block(center, {0.1, 0.1, 0.1}, rotate); }

/// Its top is at y = 0.
inline Part slab() { return fixed(block({0, -1, 0}, {10, 1, 10})); }

inline Part with_velocity(Part solid, Vec3 velocity) {
  solid.solid.motion = Motion{.velocity = velocity};
  return solid;
}

struct Rig {
  explicit Rig(const std::vector<Part>& parts, Scene settings = {})
      : scene(scene_of(parts, std::move(settings))), bodies(scene, surfaces_of(parts)) {}

  bodies::Body& operator[](std::size_t solid) { return bodies.all()[solid]; }

  void step(double dt = DT, double share = 1) {
    bodies.propose({time, dt, share});
    bodies.move({time, dt, share});
    time += share * dt;
  }

  void run(double seconds) {
    for (const double end = time + seconds; time < end - 1e-12;) {
      const double dt = std::min(DT, bodies.longest_step());
      step(dt, std::min(1.0, (end - time) / dt));
    }
  }

  [[nodiscard]] checkpoint::Checkpoint state() {
    checkpoint::Checkpoint sections;
    checkpoint::Archive archive = checkpoint::Archive::saving_to(sections);
    archive("time", time);
    bodies.serialize(archive);
    return sections;
  }

  void restore(const checkpoint::Checkpoint& sections) {
    checkpoint::Archive archive = checkpoint::Archive::restoring_from(sections);
    archive("time", time);
    bodies.serialize(archive);
  }

  Scene scene;
  bodies::Bodies bodies;
  double time = 0;

 private:
  static Scene scene_of(const std::vector<Part>& parts, Scene scene) {
    scene.spacing = 0.02;
    for (const Part& each : parts) scene.solids.push_back(each.solid);
    return scene;
  }

  static std::vector<geometry::TriangleMesh> surfaces_of(const std::vector<Part>& parts) {
    std::vector<geometry::TriangleMesh> surfaces(parts.size());
    std::transform(parts.begin(), parts.end(), surfaces.begin(), [](const Part& each) { return each.surface; });
    return surfaces;
  }
};

inline Scene with_gravity(Vec3 gravity) { return {.gravity = gravity}; }

inline std::string refusal_of(const std::vector<Part>& parts) {
  try {
    const Rig rig(parts);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

inline testing::AssertionResult near(Vec3 value, Vec3 truth, double tolerance) {
  if (length(value - truth) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << value.x << ' ' << value.y << ' ' << value.z << " is " << length(value - truth)
                                     << " from " << truth.x << ' ' << truth.y << ' ' << truth.z;
}

inline double mass_of(const bodies::Body& body) { return 1 / body.mobility.linear.x; }
inline Vec3 spin_momentum(const bodies::Body& body) {
  using namespace bodies;
  return inverse(body.mobility.angular) * body.twist.angular;
}

inline double kinetic_energy(const bodies::Body& body) {
  return (mass_of(body) * bodies::squared(body.twist.linear) + dot(body.twist.angular, spin_momentum(body))) / 2;
}

inline Vec3 now_at(const bodies::Body& body, Vec3 point) { return body.placed(point); }

/// Each component is between -size and size.
inline Vec3 random_vector(std::mt19937_64& generator, double size) {
  const auto next = [&] { return size * (static_cast<double>(generator() >> 11U) * 0x1p-52 - 1); };
  return {next(), next(), next()};
}

}  // namespace octosph
