#include "fill/lattice.h"

#include "core/host_memory.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "core/bounds.h"
#include "scene/plane.h"
#include "scene/up.h"

namespace octosph::fill {
namespace {

/// Lengths that differ by this share of a spacing differ by rounding alone.
constexpr double rounding = 1e-6;

/// The nearest whole number of cells. A tie goes down, or the last site would lie on the far face.
double cells_in(double length, double pitch) { return std::floor(length / pitch + 0.5 - rounding); }

/// The lattice along one axis of a hull.
struct Division {
  double cells = 0;
  double pitch = 0;
  double start = 0;
};

double spare_length(double length, double cells, double pitch) {
  const double spare = length - cells * pitch;
  return std::abs(spare) < rounding * pitch ? 0 : spare;
}

Division centered(double length, double cells, double pitch) {
  return {cells, pitch, spare_length(length, cells, pitch) / 2};
}

Division wall_to_wall(double length, double spacing) {
  const double cells = cells_in(length, spacing);
  const double spare = spare_length(length, cells, spacing);
  if (spare != 0 && std::abs(spare) <= (0.03 + rounding) * cells * spacing) return {cells, length / cells, 0};
  return centered(length, cells, spacing);
}

Division from_the_floor(double length, double cells, double pitch, bool points_down) {
  return {cells, pitch, points_down ? spare_length(length, cells, pitch) : 0};
}

Lattice assembled(const geometry::Block& hull, const std::array<Division, 3>& divisions) {
  Lattice lattice{hull, {}, {}};
  lattice.frame.corner = hull.at({divisions[0].start, divisions[1].start, divisions[2].start});
  for (int axis = 0; axis < 3; ++axis) {
    lattice.pitch[axis] = divisions[axis].pitch;
    lattice.sites.end[axis] = static_cast<std::int64_t>(divisions[axis].cells);
  }
  return lattice;
}

int axis_along(const geometry::Block& hull, Vec3 down) {
  return longest_axis(magnitudes({dot(hull.axes[0], down), dot(hull.axes[1], down), dot(hull.axes[2], down)}));
}

Lattice box_lattice(const geometry::Block& box, double spacing, Vec3 down) {
  const int vertical = axis_along(box, down);
  std::array<Division, 3> divisions;
  double pitch = spacing;
  for (const int across : {(vertical + 1) % 3, (vertical + 2) % 3}) {
    divisions[across] = wall_to_wall(box.size[across], spacing);
    pitch *= spacing / divisions[across].pitch;
  }
  const double height = box.size[vertical];
  divisions[vertical] =
      from_the_floor(height, std::max(1.0, cells_in(height, pitch)), pitch, dot(box.axes[vertical], down) > 0);
  return assembled(box, divisions);
}

/// Each bit of `shifts` moves the lattice by half a pitch along that axis.
Lattice cubic_lattice(const geometry::Region& region, double spacing, Vec3 down, unsigned shifts) {
  const geometry::Block& hull = region.hull();
  std::array<Division, 3> divisions;
  for (int axis = 0; axis < 3; ++axis) {
    const double length = hull.size[axis];
    double cells = cells_in(length, spacing);
    if ((shifts >> axis & 1U) != 0 && cells > 0) cells += 1;
    const bool stands_on_end =
        region.kind() == geometry::Region::Kind::cylinder && axis == 2 && axis_along(hull, down) == 2;
    divisions[axis] = stands_on_end ? from_the_floor(length, cells, spacing, dot(hull.axes[axis], down) > 0)
                                    : centered(length, cells, spacing);
  }
  return assembled(hull, divisions);
}

Lattice in_scene(Lattice lattice, const Scene& scene) {
  if (!scene::is_planar(scene)) return lattice;
  const int axis = axis_along(lattice.frame, {0, 0, 1});
  lattice.sites.end[axis] = 1;
  lattice.frame.corner.z -= lattice.position({}).z;
  return lattice;
}

/// Halves z, then y, then x, so that rows are found in order.
struct Searcher {
  const Lattice& lattice;
  const std::vector<const geometry::Region*>& regions;
  double limit;
  std::uint64_t steps = 0;
  SiteSearch result{};

  /// `undecided` has a bit for each region that is not known to hold the whole range.
  void search(const SiteRange& range, unsigned undecided) {
    if (result.outcome != SiteSearch::Outcome::complete) return;
    if (++steps > 4'000'000 + 200 * result.sites.size()) {
      result.outcome = SiteSearch::Outcome::too_sparse;
      return;
    }
    geometry::Block block{lattice.position(range.begin), lattice.frame.axes};
    int split = -1;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t gaps = range.end[axis] - range.begin[axis] - 1;
      block.size[axis] = static_cast<double>(gaps) * lattice.pitch[axis];
      if (gaps > 0) split = axis;
    }
    for (std::size_t region = 0; region < regions.size(); ++region) {
      if ((undecided >> region & 1U) == 0) continue;
      const geometry::Side side = regions[region]->side_of(block);
      if (side == geometry::Side::outside) return;
      if (side == geometry::Side::inside) undecided &= ~(1U << region);
    }
    if (undecided == 0) {
      add(range);
    } else if (split >= 0) {
      SiteRange lower = range;
      SiteRange upper = range;
      lower.end[split] = upper.begin[split] = (range.begin[split] + range.end[split]) / 2;
      search(lower, undecided);
      search(upper, undecided);
    }
  }

  void add(const SiteRange& range) {
    if (static_cast<double>(result.sites.size()) + range.count() > limit) {
      result.outcome = SiteSearch::Outcome::over_limit;
      return;
    }
    for (std::int64_t z = range.begin[2]; z < range.end[2]; ++z) {
      for (std::int64_t y = range.begin[1]; y < range.end[1]; ++y) {
        result.sites.add_row({range.begin[0], y, z}, range.end[0] - range.begin[0]);
      }
    }
  }
};

}  // namespace

double SiteRange::count() const {
  double product = 1;
  for (int axis = 0; axis < 3; ++axis)
    product *= static_cast<double>(std::max<std::int64_t>(end[axis] - begin[axis], 0));
  return product;
}

Vec3 Lattice::position(const Site& site) const {
  Vec3 offset;
  for (int axis = 0; axis < 3; ++axis) offset[axis] = (static_cast<double>(site[axis]) + 0.5) * pitch[axis];
  return frame.at(offset);
}

SiteRange Lattice::sites_within(const Box& bounds) const {
  if (bounds.min.x > bounds.max.x || bounds.min.y > bounds.max.y || bounds.min.z > bounds.max.z) return {};
  const Vec3 center = frame.offset_of(middle(bounds));
  SiteRange range;
  for (int axis = 0; axis < 3; ++axis) {
    const double reach = geometry::block_of(bounds).reach(frame.axes[axis]) + 0.01 * pitch[axis];
    const auto sites_below = [&](double offset) {
      return static_cast<std::int64_t>(
          std::clamp(std::ceil(offset / pitch[axis] - 0.5), 0.0, static_cast<double>(sites.end[axis])));
    };
    range.begin[axis] = sites_below(center[axis] - reach);
    range.end[axis] = sites_below(center[axis] + reach);
  }
  return range;
}

Lattice lattice_for(const geometry::Region& region, double volume, const Scene& scene) {
  const double spacing = scene.spacing;
  const Vec3 gravity = scene.gravity;
  const Vec3 down = gravity == Vec3{} ? -scene::up_of(gravity).direction() : gravity;
  if (region.kind() == geometry::Region::Kind::box) return in_scene(box_lattice(region.hull(), spacing, down), scene);

  // Where the lattice falls matters only to a small shape, whose sites are quick to count.
  constexpr double small = 3e5;
  const double wanted = volume / (spacing * spacing * spacing);
  Lattice best = in_scene(cubic_lattice(region, spacing, down, 0), scene);
  if (wanted > small) return best;
  double least_error = std::numeric_limits<double>::infinity();
  const unsigned choices = region.kind() == geometry::Region::Kind::cylinder ? 4 : 8;
  for (unsigned shifts = 0; shifts < choices && least_error > 0.02 * wanted; ++shifts) {
    const Lattice lattice = in_scene(cubic_lattice(region, spacing, down, shifts), scene);
    const SiteSearch search = find_sites(lattice, lattice.sites, {&region}, 4 * small);
    if (search.outcome != SiteSearch::Outcome::complete) break;
    const double error = std::abs(static_cast<double>(search.sites.size()) - wanted);
    if (search.sites.size() > 0 && error < least_error - rounding * wanted) {
      least_error = error;
      best = lattice;
    }
  }
  return best;
}

void align_to_level(Lattice& lattice, int axis, double level) {
  Vec3 vertical;
  vertical[axis] = 1;
  const int own = axis_along(lattice.frame, vertical);
  const Vec3 along = lattice.frame.axes[own];
  if (std::abs(along[axis]) < 1 - rounding) return;
  const double layers = (level - lattice.frame.corner[axis]) / along[axis] / lattice.pitch[own];
  lattice.frame.corner += along * ((layers - std::ceil(layers)) * lattice.pitch[own]);
  lattice.sites.end[own] += 2;
}

void SiteSet::add_row(const Site& first, std::int64_t length) {
  if (!rows_.empty() && rows_.back().first == Site{first[0] - rows_.back().length, first[1], first[2]}) {
    rows_.back().length += length;
  } else {
    rows_.push_back({first, length, size_});
  }
  size_ += static_cast<std::uint64_t>(length);
}

std::optional<std::uint64_t> SiteSet::number_of(const Site& site) const {
  const auto after = std::upper_bound(rows_.begin(), rows_.end(), site, [](const Site& a, const Row& row) {
    return std::tie(a[2], a[1], a[0]) < std::tie(row.first[2], row.first[1], row.first[0]);
  });
  if (after == rows_.begin()) return std::nullopt;
  const Row& row = *(after - 1);
  const std::int64_t along = site[0] - row.first[0];
  if (site[1] != row.first[1] || site[2] != row.first[2] || along >= row.length) return std::nullopt;
  return row.first_number + static_cast<std::uint64_t>(along);
}

std::vector<Vec3> SiteSet::positions(const Lattice& lattice, Ranks::Part numbers) const {
  std::vector<Vec3> positions;
  reserve_in_huge_pages(positions, numbers.size());
  for (const Row& row : rows_) {
    const auto x_of = [&](std::uint64_t number) {
      return row.first[0] +
             std::clamp<std::int64_t>(std::int64_t(number) - std::int64_t(row.first_number), 0, row.length);
    };
    const std::int64_t end = x_of(numbers.end);
    for (Site site{x_of(numbers.first), row.first[1], row.first[2]}; site[0] < end; ++site[0]) {
      positions.push_back(lattice.position(site));
    }
  }
  return positions;
}

SiteSearch find_sites(const Lattice& lattice, const SiteRange& range,
                      const std::vector<const geometry::Region*>& regions, double limit) {
  Searcher searcher{lattice, regions, limit};
  if (range.count() > 0) searcher.search(range, (1U << regions.size()) - 1);
  return std::move(searcher.result);
}

}  // namespace octosph::fill
