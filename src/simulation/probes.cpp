#include "simulation/probes.h"

#include <algorithm>
#include <cmath>

namespace octosph {
namespace {

// A vertical line is sampled this many spacings apart, as far as this many spacings from its point.
constexpr double LINE_PITCH = 0.5;
constexpr double LINE_REACH = 4096;

constexpr float SURFACE_FILL = 0.5f;

bool is_vector(const Probe& probe) { return probe.kind == Probe::Kind::velocity || probe.kind == Probe::Kind::force; }

// Where a probe's samples lie among all of them.
struct Stretch {
  std::size_t first = 0;
  std::size_t count = 0;
  double bottom = 0;  // Of a line: half a pitch under its first sample.
};

// Samples only where there may be liquid, but always at the same heights.
Stretch add_line(const Probe& probe, const Units& units, const Extent& extent, std::vector<Position>& positions) {
  const double pitch = LINE_PITCH * units.spacing();
  const double lowest = units.coordinates.metres({extent.low, {-1, -1, -1}}).y;
  const double highest = units.coordinates.metres({extent.high, {2, 2, 2}}).y;
  const double most = LINE_REACH / LINE_PITCH;
  const double least = probe.kind == Probe::Kind::height ? 0 : -most;
  const auto first = int(std::clamp(std::floor((lowest - probe.point.y) / pitch), least, most));
  const auto last = int(std::clamp(std::ceil((highest - probe.point.y) / pitch), least, most));
  const Stretch stretch{positions.size(), std::size_t(last - first), probe.point.y + first * pitch};
  for (int index = first; index < last; ++index) {
    positions.push_back(units.coordinates.position(probe.point + Vec3{0, (index + 0.5) * pitch, 0}));
  }
  return stretch;
}

std::vector<Interval> wet_intervals(std::span<const Sample> samples, double bottom, double pitch) {
  std::vector<Interval> intervals;
  bool wet = false;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const float fill = samples[index].fill;
    if (wet == (fill > SURFACE_FILL)) continue;
    // The surface is where the fill passes a half. Next to a wall it jumps, and the wall is between the samples.
    const float below = index > 0 ? samples[index - 1].fill : 0;
    const double back = std::min(fill, below) > 0 ? (fill - SURFACE_FILL) / (fill - below) : 0.5;
    const double y = bottom + (double(index) + 0.5 - back) * pitch;
    wet = !wet;
    if (wet) {
      intervals.push_back({y, bottom + double(samples.size()) * pitch});
    } else {
      intervals.back().max = y;
    }
  }
  return intervals;
}

double line_value(const Probe& probe, const std::vector<Interval>& wet) {
  const auto length_of = [](const Interval& interval) { return interval.max - interval.min; };
  if (probe.kind == Probe::Kind::elevation) {
    return wet.empty() ? probe.point.y : std::ranges::max(wet, {}, length_of).max;
  }
  double height = 0;
  for (const Interval& interval : wet) height += length_of(interval);
  return height;
}

}  // namespace

std::vector<std::string> probe_columns_of(const Scene& scene) {
  std::vector<std::string> columns;
  for (const Probe& probe : scene.probes) {
    if (is_vector(probe)) {
      for (const char* axis : {"_x", "_y", "_z"}) columns.push_back(probe.name + axis);
    } else {
      columns.push_back(probe.name);
    }
  }
  return columns;
}

std::vector<double> read_probes(const Scene& scene, const Units& units, Solver& solver) {
  std::vector<Position> positions;
  std::vector<Stretch> stretches;
  for (const Probe& probe : scene.probes) {
    if (probe.kind == Probe::Kind::height || probe.kind == Probe::Kind::elevation) {
      stretches.push_back(add_line(probe, units, solver.extent(), positions));
    } else {
      stretches.push_back({positions.size(), 1, 0});
      if (probe.kind != Probe::Kind::force) positions.push_back(units.coordinates.position(probe.point));
    }
  }
  const std::vector<Sample> samples = solver.sample(positions);

  std::vector<double> values;
  const auto add_vector = [&](Vec3 v) { values.insert(values.end(), {v.x, v.y, v.z}); };
  for (std::size_t index = 0; index < scene.probes.size(); ++index) {
    const Probe& probe = scene.probes[index];
    const Stretch& stretch = stretches[index];
    switch (probe.kind) {
      case Probe::Kind::pressure:
        values.push_back(units.pressure(samples[stretch.first].pressure));
        break;
      case Probe::Kind::velocity:
        add_vector(units.velocity(samples[stretch.first].velocity));
        break;
      case Probe::Kind::height:
      case Probe::Kind::elevation:
        values.push_back(line_value(probe, wet_intervals(std::span(samples).subspan(stretch.first, stretch.count),
                                                         stretch.bottom, LINE_PITCH * units.spacing())));
        break;
      case Probe::Kind::force:
        const auto solid = std::ranges::find(scene.solids, probe.solid, &Solid::name) - scene.solids.begin();
        add_vector(units.force(solver.force_on(uint(solid))));
        break;
    }
  }
  return values;
}

}  // namespace octosph
