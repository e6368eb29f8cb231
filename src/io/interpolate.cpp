#include "io/interpolate.h"

#include <cmath>

namespace octosph {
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

}  // namespace

Frame interpolate(const Frame& before, const Frame& after, double weight,
                  const std::array<std::optional<Interval>, 3>& periodic) {
  Frame frame = after;
  frame.time = mix(before.time, after.time, weight);
  std::size_t old = 0;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    while (old < before.size() && before.ids[old] < frame.ids[i]) ++old;
    if (old == before.size() || before.ids[old] != frame.ids[i]) continue;
    for (int axis = 0; axis < 3; ++axis) {
      const double from = before.positions[old][axis];
      double& position = frame.positions[i][axis];
      const auto& period = periodic[axis];
      position = period ? mix_in_period(from, position, weight, *period) : mix(from, position, weight);
      frame.velocities[i][axis] = mix(before.velocities[old][axis], after.velocities[i][axis], weight);
    }
    frame.densities[i] = mix(before.densities[old], after.densities[i], weight);
    frame.pressures[i] = mix(before.pressures[old], after.pressures[i], weight);
  }
  return frame;
}

std::vector<double> interpolate(const std::vector<double>& before, const std::vector<double>& after, double weight) {
  std::vector<double> values(after.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = mix(before[i], after[i], weight);
  return values;
}

}  // namespace octosph
