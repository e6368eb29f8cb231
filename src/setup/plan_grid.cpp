#include "setup/plan_grid.h"

#include <algorithm>
#include <cmath>
#include <queue>

#include "scene/plane.h"
#include "scene/up.h"

namespace octosph::setup {
namespace {

constexpr double MOST_COLUMNS = 1 << 20;
constexpr double MOST_COLUMNS_ALONG = 1 << 16;

}  // namespace

PlanGrid::PlanGrid(const Scene& scene, const Box& bounds) {
  const int up = scene::up_of(scene.gravity).axis;
  axes_ = {(up + 1) % 3, (up + 2) % 3};
  std::array<double, 2> lengths{};
  for (int index = 0; index < 2; ++index) {
    const int axis = axes_[index];
    const bool is_flat = scene::is_planar(scene) && axis == 2;
    const Interval range = is_flat ? Interval{-scene.spacing, scene.spacing}
                                   : scene.periodic[axis].value_or(Interval{bounds.min[axis], bounds.max[axis]});
    is_periodic_[index] = scene.periodic[axis].has_value();
    corner_[axis] = range.min;
    lengths[index] = range.max - range.min;
  }
  const double width = std::max({2 * scene.spacing, std::sqrt(lengths[0] * lengths[1] / MOST_COLUMNS),
                                 std::ranges::max(lengths) / MOST_COLUMNS_ALONG});
  for (int index = 0; index < 2; ++index) {
    counts_[index] = std::size_t(std::max(lengths[index] / width + 1e-6, 1.0));
    widths_[index] = lengths[index] / double(counts_[index]);
  }
}

std::optional<std::size_t> PlanGrid::column_of(Vec3 point) const {
  std::array<std::size_t, 2> place{};
  for (int index = 0; index < 2; ++index) {
    const auto count = double(counts_[index]);
    double whole = std::floor((point - corner_)[axes_[index]] / widths_[index]);
    if (is_periodic_[index]) whole -= count * std::floor(whole / count);
    if (whole < 0 || whole >= count) return std::nullopt;
    place[index] = std::size_t(whole);
  }
  return place[0] + counts_[0] * place[1];
}

Vec3 PlanGrid::side(int index) const {
  Vec3 side;
  side[axes_[index]] = widths_[index];
  return side;
}

Vec3 PlanGrid::center_of(std::size_t column) const {
  const auto [first, second] = place_of(column);
  return point_at(double(first) + 0.5, double(second) + 0.5);
}

template <class Visit>
void PlanGrid::for_each_neighbor(std::size_t column, const Visit& visit) const {
  const Vec3 center = center_of(column);
  for (const double first : {-1.0, 0.0, 1.0}) {
    for (const double second : {-1.0, 0.0, 1.0}) {
      const Vec3 step = first * side(0) + second * side(1);
      if (const std::optional<std::size_t> next = column_of(center + step)) visit(*next, length(step));
    }
  }
}

std::vector<std::size_t> PlanGrid::take_group(std::size_t column, std::vector<bool>& is_member) const {
  std::vector<std::size_t> group{column};
  is_member[column] = false;
  for (std::size_t done = 0; done < group.size(); ++done) {
    for_each_neighbor(group[done], [&](std::size_t next, double /*distance*/) {
      if (is_member[next]) group.push_back(next);
      is_member[next] = false;
    });
  }
  return group;
}

std::vector<double> PlanGrid::distances_from(const std::vector<std::size_t>& sources) const {
  using Reached = std::pair<double, std::size_t>;
  std::vector<double> distances(size(), HUGE_VAL);
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> front;
  const auto reach = [&](std::size_t column, double distance) {
    if (distance >= distances[column]) return;
    distances[column] = distance;
    front.emplace(distance, column);
  };
  for (const std::size_t column : sources) reach(column, 0);
  while (!front.empty()) {
    const Reached nearest = front.top();
    front.pop();
    if (nearest.first > distances[nearest.second]) continue;
    for_each_neighbor(nearest.second, [&](std::size_t next, double step) { reach(next, nearest.first + step); });
  }
  return distances;
}

}  // namespace octosph::setup
