#include "setup/seeds.h"

#include <algorithm>
#include <random>

#include "core/bounds.h"
#include "fill/shared_lists.h"

namespace octosph::setup {
namespace {

// In spacings, along each axis.
constexpr double LONGEST_JITTER = 0.02;
constexpr double JITTER_ROOM = 2 * LONGEST_JITTER;

// The walls are still in the scene's poses, so the point is taken back along the way of each solid that starts
// elsewhere.
bool has_room(const Scene& scene, const sph::Problem& problem, std::span<const bodies::Body> posed, Vec3 point) {
  const Coordinates& coordinates = problem.units.coordinates;
  const auto is_clear = [&](Vec3 place) {
    const auto radius = float(JITTER_ROOM);
    return walls::nearest_wall(problem.solids.data(), coordinates.space(), coordinates.position(place), radius).gap >=
           radius;
  };
  if (scene.bounds && !overlaps(padded(*scene.bounds, -JITTER_ROOM * scene.spacing), {point, point})) return false;
  return is_clear(point) &&
         std::ranges::all_of(posed, [&](const bodies::Body& body) { return is_clear(body.in_scene(point)); });
}

}  // namespace

void apply_seeds(const Scene& scene, sph::Problem& problem) {
  std::vector<bodies::Body> posed;
  for (const bodies::Body& body : problem.bodies.all()) {
    if (body.pose != Pose{body.center}) posed.push_back(body);
  }
  for (std::size_t fluid = 0; fluid < scene.fluids.size(); ++fluid) {
    const std::optional<std::uint64_t> seed = scene.fluids[fluid].seed;
    if (!seed) continue;
    // Unlike its distributions, the standard library's engines are the same everywhere.
    std::seed_seq words{std::uint32_t(*seed), std::uint32_t(*seed >> 32U), std::uint32_t(fluid)};
    std::mt19937 random(words);
    std::vector<Vec3>& points = problem.particles.fluids[fluid].points;
    random.discard(scene.dimensions * fill::stretch_of(points.size(), *problem.ranks).first);
    for (Vec3& point : points) {
      Vec3 jitter;
      for (int axis = 0; axis < scene.dimensions; ++axis) jitter[axis] = double(random()) * 0x1p-31 - 1;
      if (has_room(scene, problem, posed, point)) point += LONGEST_JITTER * scene.spacing * jitter;
    }
  }
}

}  // namespace octosph::setup
