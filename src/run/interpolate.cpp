#include "run/interpolate.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/fields.h"

namespace octosph::runner {
namespace {

template <class Number>
Number mix(Number before, Number after, double weight) {
  return Number(before + (double(after) - before) * weight);
}

double mix_in_period(double before, double after, double weight, Interval period) {
  const double extent = period.max - period.min;
  const double mixed = before + std::remainder(after - before, extent) * weight;
  return mixed - extent * std::floor((mixed - period.min) / extent);
}

/// Calls `visit(now, then)` with each particle's index in `after`, and that in `before` unless it is new.
template <class Visit>
void for_each_particle(const Frame& before, const Frame& after, const Visit& visit) {
  std::size_t then = 0;
  for (std::size_t now = 0; now < after.size(); ++now) {
    while (then < before.size() && before.id(then) < after.id(now)) ++then;
    const bool is_new = then == before.size() || before.id(then) != after.id(now);
    visit(now, is_new ? std::nullopt : std::optional(then));
  }
}

}  // namespace

std::vector<Pose> interpolate(const std::vector<Pose>& before, const std::vector<Pose>& after, double weight) {
  std::vector<Pose> poses = after;
  for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i)
    poses[i] = between(before[i], after[i], weight);
  return poses;
}

Frame interpolate(const Frame& before, Frame after, double weight,
                  const std::array<std::optional<Interval>, 3>& periodic) {
  const double step = after.time - before.time;
  Frame frame = std::move(after);
  frame.time = mix(before.time, frame.time, weight);
  frame.poses = interpolate(before.poses, frame.poses, weight);
  frame.emitter_poses = interpolate(before.emitter_poses, frame.emitter_poses, weight);
  for (std::size_t mesh = 0; mesh < before.deformations.size(); ++mesh) {
    const std::vector<Vec3>& earlier = before.deformations[mesh].vertices;
    std::vector<Vec3>& vertices = frame.deformations[mesh].vertices;
    for (std::size_t i = 0; i < vertices.size(); ++i) vertices[i] = earlier[i] + weight * (vertices[i] - earlier[i]);
  }
  for_each_particle(before, frame, [&](std::size_t now, std::optional<std::size_t> then) {
    for (int axis = 0; axis < 3; ++axis) {
      double& position = frame.positions[now][axis];
      const double from = then ? before.positions[*then][axis] : position - frame.velocities[now][axis] * step;
      const auto& period = periodic[axis];
      position = period ? mix_in_period(from, position, weight, *period) : mix(from, position, weight);
    }
  });
  const auto mix_field = [&]<class Array>(const FieldInfo& field, const Array& earlier, Array& values) {
    if (!field.is_interpolated || field.key == ParticleField::positions || earlier.empty() || values.empty()) return;
    for_each_particle(before, frame, [&](std::size_t now, std::optional<std::size_t> then) {
      for (int part = 0; then && part < COMPONENTS_IN<Array>; ++part) {
        auto& number = component(values[now], part);
        number = mix(component(earlier[*then], part), number, weight);
      }
    });
  };
  for_each_built_in_field(mix_field, before, frame);
  for (auto& [name, values] : frame.scalars) {
    if (const auto* earlier = find_scalar(before, name)) mix_field({.name = name}, *earlier, values);
  }
  return frame;
}

std::vector<std::size_t> orientation_columns(std::span<const Probe> probes, std::span<const std::string> columns) {
  std::vector<std::size_t> firsts;
  for (const Probe& probe : probes) {
    if (probe.kind != Probe::Kind::orientation) continue;
    const auto first = std::size_t(std::ranges::find(columns, probe.name + "_w") - columns.begin());
    if (first + 3 < columns.size()) firsts.push_back(first);
  }
  return firsts;
}

std::vector<double> interpolate(const std::vector<double>& before, const std::vector<double>& after, double weight,
                                std::span<const std::size_t> orientations) {
  std::vector<double> values(after.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = mix(before[i], after[i], weight);
  for (const std::size_t first : orientations) {
    const Quaternion turn = normalized({values[first], values[first + 1], values[first + 2], values[first + 3]});
    std::ranges::copy(std::array{turn.w, turn.x, turn.y, turn.z}, &values[first]);
  }
  return values;
}

}  // namespace octosph::runner
