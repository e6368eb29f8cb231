// Small scenes, and what tests measure in their frames.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "octosph/simulation.h"

namespace octosph {

/// The spacing of most scenes.
constexpr double D = 0.02;

constexpr double G = 9.81;

inline Solid tank(const Box& box, std::string name = "tank") { return {std::move(name), {box}, true}; }

inline Scene liquid_alone(const Shape& shape, double spacing = 0.02) {
  Scene scene;
  scene.spacing = spacing;
  scene.duration = 1;
  scene.fluids = {{shape}};
  return scene;
}

/// Still water from the origin to `size`, in a tank twice as high.
inline Scene pool(Vec3 size, double spacing = 0.02) {
  Scene scene = liquid_alone({Box{{}, size}}, spacing);
  scene.solids = {tank({{}, {size.x, 2 * size.y, size.z}})};
  return scene;
}

/// A column of 10 by 12 by 6 particles in a tank that starts at `corner`.
inline Scene small_dam_break(Vec3 corner = {}, double spacing = 0.02) {
  Scene scene = liquid_alone({Box{corner, corner + Vec3{10, 12, 6} * spacing}}, spacing);
  scene.solids = {tank({corner, corner + Vec3{50, 25, 6} * spacing})};
  return scene;
}

inline Vec3 velocity_of(const Frame& frame, std::size_t i) {
  return {frame.velocities[i][0], frame.velocities[i][1], frame.velocities[i][2]};
}

template <class Value>
auto mean_over(const Frame& frame, const Value& value) {
  decltype(value(0)) sum{};
  for (std::size_t i = 0; i < frame.size(); ++i) sum += value(i);
  return sum / double(frame.size());
}

template <class Value>
double max_over(const Frame& frame, const Value& value) {
  double highest = -HUGE_VAL;
  for (std::size_t i = 0; i < frame.size(); ++i) highest = std::max<double>(highest, value(i));
  return highest;
}

inline double mean_speed(const Frame& frame) {
  return mean_over(frame, [&](std::size_t i) { return length(velocity_of(frame, i)); });
}

inline double max_speed(const Frame& frame) {
  return max_over(frame, [&](std::size_t i) { return length(velocity_of(frame, i)); });
}

/// Per kilogram, kinetic plus potential above `floor`.
inline double energy(const Frame& frame, double floor) {
  return mean_over(frame, [&](std::size_t i) {
    return dot(velocity_of(frame, i), velocity_of(frame, i)) / 2 + G * (frame.positions[i].y - floor);
  });
}

inline bool holds(const Box& box, Vec3 p) {
  return p.x > box.min.x && p.y > box.min.y && p.z > box.min.z && p.x < box.max.x && p.y < box.max.y && p.z < box.max.z;
}

/// Calls `watch` at the start and after every step, and stops early if a test has failed.
inline void watch_until(Simulation& simulation, double end, const std::function<void(const Frame&)>& watch) {
  watch(simulation.frame());
  while (simulation.time() < end && !testing::Test::HasFailure()) {
    simulation.step(end);
    watch(simulation.frame());
  }
}

}  // namespace octosph
