#pragma once

#include "support/scenes.h"

namespace octosph {

/// It is small enough for the sanitizers and for a software driver.
inline Scene every_feature(double viscosity) {
  using enum Probe::Kind;
  Scene scene = pool({0.24, 0.1, 0.12});
  scene.materials.push_back({"oil", 800, viscosity, 0.5});
  scene.fluids[0].material = "oil";
  scene.solids[0].motion = Motion{.velocity = {0.05, 0, 0.02}, .spin = {0, 20, 5}};
  for (int index = 0; index < 5; ++index) {
    const Vec3 center{0.03 + 0.045 * index, 0.101, 0.031};
    scene.solids.push_back({.name = "float" + std::to_string(index), .shape = {Sphere{center, 0.02}}, .density = 400});
  }
  scene.emitters = {{.center = {0.06, 0.04, 0.08}, .direction = {1, 0.1, 0}, .radius = 0.025, .speed = {{0, 1.5}}}};
  scene.sinks = {{{Box{{0.2, 0, 0.08}, {0.3, 0.04, 0.2}}}}};
  scene.probes = {{"f", force, {}, "tank"}, {"t", torque, {}, "tank"}, {"p", position, {}, "float2"}};
  return scene;
}

}  // namespace octosph
