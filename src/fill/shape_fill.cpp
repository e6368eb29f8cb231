#include "fill/shape_fill.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "fill/containers.h"
#include "fill/large_shapes.h"
#include "fill/random_fill.h"
#include "scene/plane.h"
#include "scene/problem.h"
#include "scene/up.h"

namespace octosph::fill {
namespace {

/// No lattice particle lies farther than this many spacings outside its shape: a film still gets a whole layer.
constexpr double overhang = 0.6;

double in_particles(double volume, double spacing) { return volume / spacing / spacing / spacing; }

bool has_ground(const Scene& scene) { return std::ranges::any_of(scene.solids, &Solid::ground); }

}  // namespace

ShapeFill::ShapeFill(const Scene& scene, std::size_t index, SceneShapes& shapes)
    : FluidFill(scene, index),
      region_(shapes.enclosed_region(fluid_.shape, key_)),
      volume_(scene::slab_share(scene) * region_.volume()),
      count_by_volume_(in_particles(volume_, scene.spacing)) {
  add_clips(shapes);
  if (!fluid_.random) {
    lattice_ = lattice_for(region_, volume_, scene);
    // On a flat floor the layers count from that, as in any tank. On sloping ground only the surface is a guide.
    const bool is_round = region_.kind() == Region::Kind::sphere || region_.kind() == Region::Kind::mesh;
    if (fluid_.level && (has_ground(scene) || is_round))
      align_to_level(lattice_, scene::up_of(scene.gravity).axis, *fluid_.level);
    Box bounds = padded(region_.hull().bounds(), overhang * scene.spacing);
    for (const Clip& clip : clips_) bounds = intersection(bounds, clip.region.hull().bounds());
    window_ = lattice_.sites_within(bounds);
  }
  add_warnings(shapes);
}

void ShapeFill::add_clips(SceneShapes& shapes) {
  const Box reach = padded(region_.hull().bounds(), scene_.spacing);
  const auto add = [&](Region region, std::string name) {
    if (region.side_of(geometry::block_of(reach)) != Side::inside)
      clips_.push_back({std::move(region), std::move(name)});
  };
  if (!fluid_.inside.empty()) {
    Region inside = container(shapes);
    std::string name = fmt::format("container \"{}\"", fluid_.inside);
    if (lies_in_hollow(region_, inside, scene_.dimensions)) {
      name +=
          ", whose walls are thick, so that its inside is their material and not the hollow between them; "
          "drop \"inside\" and \"container\", and shape the fluid to end within the walls";
      warnings_.push_back("is clipped to " + name);
    } else if (const double size = longest_side(inside.hull().bounds());
               inside.kind() == Region::Kind::mesh && dwarfs(size, longest_side(reach), scene_.spacing)) {
      name += fmt::format(", which is {:.4g} m across; {}", size, units_hint);
    }
    add(std::move(inside), std::move(name));
  }
  // Limits may be as large as a number can be. Only their part near the fluid matters.
  const Box everywhere = padded(reach, scene_.spacing);
  auto boxes = limits(everywhere, 2 * Region::tolerance);
  if (fluid_.level && has_ground(scene_)) {
    const scene::Up up = scene::up_of(scene_.gravity);
    Box held = up.upright(shapes.bounds_of_walls());
    bottom_ = held.min.y;
    held.min.y -= fluid_.random ? 0 : scene_.spacing;  // The ground may cut a cell above its site.
    held.max.y = HUGE_VAL;
    boxes.emplace_back(up.in_world(held), "the space over the solids");
  }
  for (const auto& [box, name] : boxes) {
    const Box near = overlaps(box, everywhere) ? intersection(box, everywhere) : Box{everywhere.max, everywhere.max};
    add(Region(Shape{near}, scene_.spacing), name);
  }
}

void ShapeFill::add_warnings(SceneShapes& shapes) {
  const auto* mesh = std::get_if<Mesh>(&fluid_.shape.geometry);
  if (mesh != nullptr && !shapes.interior(fluid_.shape, key_, MeshInterior::Sheets::capped)->has_closed_part()) {
    warnings_.push_back(mesh->file.string() + " is an open sheet, and is filled as if it were capped");
  }
  if (fluid_.random && expected_count() > 1.2 * count_by_volume_ + 1) {
    warnings_.push_back(fmt::format("{} random particles will swell out of a shape that holds about {:.0f}",
                                    fluid_.random->count, count_by_volume_));
  }
  const Vec3 size = region_.hull().size;
  const auto is_thick = [&](int axis) { return window_.end[axis] - window_.begin[axis] >= 2; };
  const bool thin = fluid_.random ? std::min({size.x, size.y, size.z}) < 1.5 * scene_.spacing
                                  : std::ranges::count_if(std::array{0, 1, 2}, is_thick) < scene_.dimensions;
  if (thin) warnings_.emplace_back("is under 2 particles thick; use a smaller spacing");
}

double ShapeFill::expected_count() const {
  if (fluid_.random) return static_cast<double>(fluid_.random->count);
  if (clips_.empty()) return region_.kind() == Region::Kind::box ? lattice_.sites.count() : count_by_volume_;
  double most = window_.count();
  if (region_.kind() != Region::Kind::box) most = std::min(most, count_by_volume_);
  for (const Clip& clip : clips_)
    most = std::min(most, in_particles(scene::slab_share(scene_) * clip.region.volume(), scene_.spacing));
  return most;
}

void ShapeFill::refuse_count(double count, std::uint64_t limit) const {
  const std::string problem = too_many(count, limit);
  if (fluid_.random) throw scene::scene_error(scene_, key_ + ".random.count", problem);
  throw scene::scene_error(scene_, key_,
                           fmt::format("{}: it is {:.4g} m across at a spacing of {:g} m; {}", problem,
                                       longest_side(region_.hull().bounds()), scene_.spacing, units_hint));
}

double ShapeFill::unclipped_count() const {
  if (region_.kind() == Region::Kind::box) return lattice_.sites.count();
  constexpr double most_counted = 2e7;
  if (count_by_volume_ < most_counted) {
    const SiteSearch search = find_sites(lattice_, lattice_.sites, {&region_}, 2 * most_counted);
    if (search.outcome == SiteSearch::Outcome::complete) return static_cast<double>(search.sites.size());
  }
  return std::round(count_by_volume_);
}

std::vector<Vec3> ShapeFill::lattice_points(std::uint64_t room, std::uint64_t limit, const Ranks& ranks) {
  std::vector<const Region*> regions;
  if (region_.kind() != Region::Kind::box || fluid_.level) regions.push_back(&region_);  // A box's lattice is the box.
  for (const Clip& clip : clips_) regions.push_back(&clip.region);
  SiteSearch search = find_sites(lattice_, window_, regions, static_cast<double>(room));
  if (search.outcome == SiteSearch::Outcome::over_limit) {
    const auto most = static_cast<double>(limit);
    refuse_count(std::max(most + 1, most - static_cast<double>(room) + expected_count()), limit);
  }
  if (search.outcome == SiteSearch::Outcome::too_sparse) {
    throw scene::scene_error(
        scene_, key_,
        fmt::format("is {:.3g} spacings across, but too thin for the spacing nearly everywhere; {}",
                    longest_side(region_.hull().bounds()) / scene_.spacing, units_hint));
  }
  sites_ = std::move(search.sites);
  if (!clips_.empty()) left_out_ = std::max(0.0, unclipped_count() - static_cast<double>(sites_.size()));
  return sites_.positions(lattice_, ranks.part_of(sites_.size()));
}

// An even slope or a flat bed would cut every column of cells alike, and so add or lose up to half a layer. So each
// column tests its cells at a height of its own, and a particle moves there if that changes which side it is on.
void ShapeFill::fit_to_ground(std::vector<Vec3>& points, Vec3 first, NamedObstacles& blockers) const {
  const scene::Up up = scene::up_of(scene_.gravity);
  std::vector<Vec3> tests = points;
  for (Vec3& test : tests) {
    const Vec3 place = up.upright(test - first) / scene_.spacing;
    const double turns = 0.7548776662466927 * place.x + 0.5698402909980532 * place.z;  // A low-discrepancy sequence.
    test += up.direction() * ((turns - std::round(turns)) * lattice_.pitch[up.axis]);
  }
  const std::vector<bool> is_clear = cull(points, blockers.grounds).kept;
  const std::vector<bool> tests_clear = cull(tests, blockers.grounds).kept;
  for (std::size_t index = 0; index < points.size(); ++index) {
    if (is_clear[index] != tests_clear[index]) points[index] = tests[index];
  }
  blockers.obstacles.emplace_back(
      [up, bottom = bottom_](const Box& box) { return up.upright(box).min.y > bottom ? Side::outside : Side::both; });
  blockers.places.emplace_back("under all the solids");
}

std::vector<Vec3> ShapeFill::clipped_random_points(const RandomFill& random, Ranks& ranks) {
  std::optional<std::vector<Vec3>> points = random_points(region_, random, ranks);
  if (!points) throw scene::scene_error(scene_, key_, "has next to no volume to put random particles in");
  const auto is_clipped = [&](Vec3 point) { return side_of_clips({point}) != Side::inside; };
  left_out_ = static_cast<double>(ranks.sum(std::erase_if(*points, is_clipped)));
  return std::move(*points);
}

Points ShapeFill::fill(const NamedObstacles& blockers, std::uint64_t room, std::uint64_t limit, Ranks& ranks) {
  if (fluid_.random && fluid_.random->count > room) {
    refuse_count(static_cast<double>(limit - room) + expected_count(), limit);
  }
  std::vector<Vec3> points =
      fluid_.random ? clipped_random_points(*fluid_.random, ranks) : lattice_points(room, limit, ranks);
  if (scene::is_planar(scene_)) {
    for (Vec3& point : points) point.z = 0;
  }
  const std::optional<Vec3> first = first_of_all(points, ranks);
  if (!first && left_out_ == 0) {
    why_empty_ = fmt::format("it is too thin for a spacing of {:g} m; check its units, \"scale\" and the spacing",
                             scene_.spacing);
  } else if (!first) {
    for (const Clip& clip : clips_) why_empty_ += (why_empty_.empty() ? "it all lies outside " : " or ") + clip.name;
  }
  NamedObstacles own_blockers = blockers;
  if (first && bottom_ && !fluid_.random) fit_to_ground(points, *first, own_blockers);
  kept_ = KeptItems(leave_out(points, own_blockers, ranks), ranks);
  even_out(points, ranks);
  if (fluid_.level) left_out_ = 0;  // Its shape is meant to be cut.
  return {.positions = std::move(points)};
}

Box ShapeFill::shape_bounds() const {
  Box bounds = region_.hull().bounds();
  for (const Clip& clip : clips_) bounds = intersection(bounds, clip.region.hull().bounds());
  return bounds;
}

Side ShapeFill::side_of_clips(const geometry::Block& block) const {
  Side side = Side::inside;
  for (const Clip& clip : clips_) side = std::min(side, clip.region.side_of(block));
  return side;
}

bool ShapeFill::has_particle_near(Vec3 point) const {
  if (fluid_.random) return false;
  const double gap = (least_gap - Region::tolerance) * scene_.spacing;
  const auto [begin, end] = lattice_.sites_within(padded({point, point}, gap));
  for (std::int64_t z = begin[2]; z < end[2]; ++z) {
    for (std::int64_t y = begin[1]; y < end[1]; ++y) {
      for (std::int64_t x = begin[0]; x < end[0]; ++x) {
        if (length(lattice_.position({x, y, z}) - point) >= gap) continue;
        const std::optional<std::uint64_t> number = sites_.number_of({x, y, z});
        if (number && kept_.has(*number)) return true;
      }
    }
  }
  return false;
}

Side ShapeFill::side_of(const Box& box) const {
  const auto side_of_shape = [&](const Box& part) {
    const Side side = region_.side_of(geometry::block_of(part));
    return side == Side::outside ? side : std::min(side, side_of_clips(geometry::block_of(part)));
  };
  const Side side = side_of_shape(box);
  if (side != Side::outside) return side;
  if (box.min == box.max) return has_particle_near(box.min) ? Side::inside : Side::outside;
  return std::min(Side::both, side_of_shape(padded(box, (least_gap + overhang) * scene_.spacing)));
}

}  // namespace octosph::fill
