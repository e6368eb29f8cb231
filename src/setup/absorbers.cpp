// An absorber's damping grows with the square of the distance from the open water, whatever its shape. It is a matched
// layer for the wave that is as long as the zone: damping the level velocity raises the water's impedance, and damping
// the vertical one lowers it again. docs/waves.md has the rates, and what linear theory says of them.
#include <fmt/format.h>

#include <algorithm>

#include "core/bounds.h"
#include "fill/scene_shapes.h"
#include "fill/shared_lists.h"
#include "scene/dispersion.h"
#include "scene/problem.h"
#include "scene/up.h"
#include "setup/plan_grid.h"
#include "setup/waves.h"

namespace octosph::setup {
namespace {

// The horizontal rate over that wave's frequency, and the vertical rate over the horizontal one times omega^2 h / g.
constexpr double HORIZONTAL_DAMPING = 1.25;
constexpr double VERTICAL_DAMPING = 3.5;

// The current is the mean velocity over so many of its periods.
constexpr double CURRENT_PERIODS = 2;

// A zone reflects much of a wave that is more than this many times as long.
constexpr double LONGEST_ABSORBED = 1.5;

// A column is in a zone if any of so many points on it are.
constexpr int HEIGHTS_TRIED = 9;

struct WaterColumn {
  double particles = 0;
  Vec3 point{};  // One of them.
  Vec3 velocity{};
  double bottom = HUGE_VAL;
  double top = -HUGE_VAL;
  int zones = 0;
  double highest_rate = 0;  // Where zones overlap, only the strongest acts.
  std::size_t strongest_zone = 0;

  [[nodiscard]] bool is_wet() const { return particles > 0; }
};

struct Footprint {
  Box bounds;  // In upright axes.
  std::vector<std::size_t> columns{};
  std::vector<double> shares{};  // Of each of those.
  double length = 0;
  scene::Dispersion water{};

  [[nodiscard]] double frequency() const { return water.frequency(scene::FULL_CYCLE / length); }
};

std::string absorber_key(std::size_t index) { return fmt::format("absorbers.{}", index); }

// A zone may be drawn far larger than the water. It then reaches only as far beyond as that is long.
Box plan_bounds(const Scene& scene, const sph::Problem& problem, std::span<const geometry::Region> regions) {
  Box water = empty_bounds();
  for (const sph::FirstFluid& fluid : problem.particles.fluids) {
    for (const Vec3 point : fluid.points) grow(water, point);
  }
  water = padded(fill::bounds_of_all(water, *problem.ranks), scene.spacing / 2);
  Box bounds = water;
  for (const geometry::Region& region : regions) {
    const Box zone = region.hull().bounds();
    grow(bounds, overlaps(zone, water) ? intersection(zone, padded(water, longest_side(water))) : zone);
  }
  return bounds;
}

class ZonePlan {
 public:
  ZonePlan(const Scene& scene, const sph::Problem& problem, std::span<const geometry::Region> regions)
      : scene_(scene),
        up_(scene::up_of(scene.gravity)),
        gravity_(problem.gravity_scale * scene.spacing),
        grid_(scene, plan_bounds(scene, problem, regions)),
        columns_(grid_.size()) {
    for (const sph::FirstFluid& fluid : problem.particles.fluids)
      fill::change_in_turn(std::as_writable_bytes(std::span(columns_)), *problem.ranks, [&] { add_water(fluid); });
    for (const geometry::Region& region : regions) footprints_.push_back(footprint_of(region));
  }

  void find_rates(const std::vector<Vec3>& sources) {
    const std::vector<double> distances = grid_.distances_from(open_water(sources));
    for (std::size_t index = 0; index < footprints_.size(); ++index) {
      Footprint& zone = footprints_[index];
      if (zone.columns.empty()) continue;
      find_shares(zone, distances);
      zone.water = {depth_of(zone), gravity_};
      for (std::size_t own = 0; own < zone.columns.size(); ++own) {
        WaterColumn& column = columns_[zone.columns[own]];
        const double rate = zone.shares[own] * zone.frequency();
        if (rate > column.highest_rate) std::tie(column.highest_rate, column.strongest_zone) = std::pair(rate, index);
      }
    }
  }

  [[nodiscard]] const Footprint& footprint(std::size_t index) const { return footprints_[index]; }

  [[nodiscard]] bool holds_water(const Footprint& zone) const {
    return std::ranges::any_of(zone.columns, [&](std::size_t index) {
      return columns_[index].top > zone.bounds.min.y && columns_[index].bottom < zone.bounds.max.y;
    });
  }

  [[nodiscard]] sph::DampedZone damped_zone(std::size_t index) const {
    const Footprint& zone = footprints_[index];
    std::array<std::size_t, 2> low = grid_.place_of(zone.columns.front());
    std::array<std::size_t, 2> high = grid_.place_of(zone.columns.back());
    for (const std::size_t column : zone.columns) {
      low[0] = std::min(low[0], grid_.place_of(column)[0]);
      high[0] = std::max(high[0], grid_.place_of(column)[0]);
    }
    const double frequency = zone.frequency();
    sph::DampedZone damped{
        .corner = grid_.point_at(double(low[0]), double(low[1])) + zone.bounds.min.y * up_.direction(),
        .up = up_.direction(),
        .height = zone.bounds.max.y - zone.bounds.min.y,
        .sides = {grid_.side(0), grid_.side(1)},
        .counts = {high[0] - low[0] + 1, high[1] - low[1] + 1},
        .horizontal_rate = HORIZONTAL_DAMPING * frequency,
        .vertical_rate = HORIZONTAL_DAMPING * VERTICAL_DAMPING * gravity_ / (frequency * zone.water.depth),
        .current_rate = frequency / (CURRENT_PERIODS * scene::FULL_CYCLE)};
    damped.shares.resize(damped.counts[0] * damped.counts[1]);
    double weight = 0;
    for (std::size_t own = 0; own < zone.columns.size(); ++own) {
      const WaterColumn& column = columns_[zone.columns[own]];
      if (column.strongest_zone != index) continue;
      const auto [first, second] = grid_.place_of(zone.columns[own]);
      damped.shares[first - low[0] + damped.counts[0] * (second - low[1])] = float(zone.shares[own]);
      damped.current += zone.shares[own] * column.velocity;
      weight += zone.shares[own] * column.particles;
    }
    damped.current[up_.axis] = 0;
    if (weight > 0) damped.current = damped.current / weight;
    return damped;
  }

 private:
  void add_water(const sph::FirstFluid& fluid) {
    for (std::size_t index = 0; index < fluid.points.size(); ++index) {
      const Vec3 point = fluid.points[index];
      const std::optional<std::size_t> place = grid_.column_of(point);
      if (!place) continue;
      WaterColumn& column = columns_[*place];
      ++column.particles;
      column.point = point;
      column.velocity += fluid.velocity_of(index);
      column.bottom = std::min(column.bottom, up_.height_of(point) - scene_.spacing / 2);
      column.top = std::max(column.top, up_.height_of(point) + scene_.spacing / 2);
    }
  }

  // A wet column is tried at a particle, since its middle may lie beyond the wall at which a zone ends.
  Footprint footprint_of(const geometry::Region& region) {
    const Box bounds = region.hull().bounds();
    Footprint zone{up_.upright(bounds)};
    const auto holds = [&](Vec3 point) {
      for (int tried = 0; tried < HEIGHTS_TRIED; ++tried) {
        point[up_.axis] = std::lerp(bounds.min[up_.axis], bounds.max[up_.axis], (tried + 0.5) / HEIGHTS_TRIED);
        if (!overlaps(bounds, {point, point})) return false;
        if (region.side_of({.corner = point}) != geometry::Side::outside) return true;
      }
      return false;
    };
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      if (!holds(columns_[index].is_wet() ? columns_[index].point : grid_.center_of(index))) continue;
      zone.columns.push_back(index);
      ++columns_[index].zones;
    }
    return zone;
  }

  // No waves come from a pocket behind a zone.
  [[nodiscard]] std::vector<std::size_t> open_water(const std::vector<Vec3>& sources) const {
    std::vector<bool> is_free(columns_.size());
    for (std::size_t index = 0; index < columns_.size(); ++index)
      is_free[index] = columns_[index].is_wet() && columns_[index].zones == 0;
    std::vector<std::vector<std::size_t>> groups;
    for (const Vec3 source : sources) {
      const std::optional<std::size_t> column = grid_.column_of(source);
      if (column && is_free[*column]) groups.push_back(grid_.take_group(*column, is_free));
    }
    std::size_t largest = 0;
    for (std::size_t index = groups.empty() ? 0 : columns_.size(); index < columns_.size(); ++index) {
      if (is_free[index]) largest = std::max(largest, groups.emplace_back(grid_.take_group(index, is_free)).size());
    }
    std::vector<std::size_t> open;
    for (const std::vector<std::size_t>& group : groups) {
      if (2 * group.size() >= largest) open.insert(open.end(), group.begin(), group.end());
    }
    return open;
  }

  // The zone's length is that of its wet part, and of the part that it shares with no other zone, if it has such.
  void find_shares(Footprint& zone, const std::vector<double>& distances) const {
    const double width = std::min(length(grid_.side(0)), length(grid_.side(1)));
    double nearest = HUGE_VAL;
    std::pair<int, double> farthest{};
    for (const std::size_t index : zone.columns) {
      const WaterColumn& column = columns_[index];
      nearest = std::min(nearest, distances[index]);
      farthest = std::max(farthest, {(column.is_wet() ? 2 : 0) + (column.zones == 1 ? 1 : 0), distances[index]});
    }
    if (std::isinf(nearest)) {
      zone.length = std::max(zone.bounds.max.x - zone.bounds.min.x, zone.bounds.max.z - zone.bounds.min.z);
      zone.shares.assign(zone.columns.size(), 1);
      return;
    }
    zone.length = farthest.second - nearest + width;
    for (const std::size_t index : zone.columns)
      zone.shares.push_back(std::pow(std::min((distances[index] - nearest + width / 2) / zone.length, 1.0), 2));
  }

  // A zone that starts dry is taken to fill half way.
  [[nodiscard]] double depth_of(const Footprint& zone) const {
    double sum = 0;
    double wet = 0;
    for (const std::size_t index : zone.columns) {
      if (!columns_[index].is_wet()) continue;
      sum += columns_[index].top - columns_[index].bottom;
      ++wet;
    }
    return wet > 0 ? sum / wet : (zone.bounds.max.y - zone.bounds.min.y) / 2;
  }

  const Scene& scene_;
  scene::Up up_;
  double gravity_;
  PlanGrid grid_;
  std::vector<WaterColumn> columns_;
  std::vector<Footprint> footprints_;
};

double longest_period(const Scene& scene) {
  double longest = 0;
  for (const Solid& solid : scene.solids) {
    if (solid.motion && solid.motion->wave && solid.motion->wave->kind != Wave::Kind::solitary)
      longest = std::max(longest, solid.motion->wave->period.value_or(0));
  }
  return longest;
}

}  // namespace

void add_absorbers(const Scene& scene, const std::vector<Vec3>& sources, sph::Problem& problem,
                   std::vector<std::string>& warnings) {
  if (scene.absorbers.empty()) return;
  fill::SceneShapes shapes(scene);
  std::vector<geometry::Region> regions;
  for (const Absorber& absorber : scene.absorbers)
    regions.push_back(shapes.enclosed_region(absorber.shape, absorber_key(regions.size())));
  ZonePlan plan(scene, problem, regions);
  plan.find_rates(sources);

  const double period = longest_period(scene);
  for (std::size_t index = 0; index < regions.size(); ++index) {
    const auto warn = [&](std::string_view cause) {
      warnings.push_back(scene::scene_warning(scene, absorber_key(index), cause));
    };
    const Footprint& zone = plan.footprint(index);
    if (zone.columns.empty()) {
      warn("is under two spacings wide, or lies outside the period, so it absorbs nothing");
      continue;
    }
    if (!plan.holds_water(zone)) {
      warn("no liquid starts in it, so its strength is a guess");
    } else if (period > 0 && zone.water.wavelength(period) > LONGEST_ABSORBED * zone.length) {
      warn(
          fmt::format("reaches only {:.3g} m from the open water, and will reflect waves that are {:.3g} m long; make "
                      "it as long as they are",
                      zone.length, zone.water.wavelength(period)));
    }
    problem.absorbers.push_back(plan.damped_zone(index));
  }
}

}  // namespace octosph::setup
