#include "bodies/crushing.h"

#include <algorithm>
#include <limits>
#include <map>

#include "bodies/newton.h"

namespace octosph::bodies {
namespace {

constexpr std::size_t WALL_SWEEPS = 20;
constexpr std::size_t FIRST_ESCAPE_SWEEPS = 20;
constexpr std::size_t ESCAPE_SWEEPS = 200;
constexpr std::size_t ESCAPE_WORK = 1'000'000;
constexpr double ESCAPE_ACCURACY = 0.02;  // Of the intrusion that is to be undone.
constexpr double RETREAT = 0.2;           // Of an overlap, in one step.

constexpr double LONGEST_ESCAPE = 0.2;  // Of a body's radius, in one step. Contacts say little about what lies further.
constexpr double LEAST_LOAD = 0.05;     // Of the greatest, for a solid to be named.

// As shares of a body's limit.
constexpr double TIGHT = 1.0 / 3;
constexpr double LARGEST_GAIN = 0.125;
constexpr double LARGEST_LAST_GAIN = 0.03;
constexpr double DEEPEST_AT_A_NOZZLE = 0.025;

bool has_lock(const Body& body) {
  const auto& [linear, angular] = body.mobility;
  return std::min({linear.x, linear.y, linear.z, angular[0].x, angular[1].y, angular[2].z}) == 0;
}

/// Otherwise the bodies could all move as one with the solids around them.
bool may_lack_room(const Island& island) {
  const Body* first = nullptr;
  bool is_driven = false;
  bool is_opposed = false;
  for (const Row& row : island.rows) {
    const Body& other = island.bodies[row.contact->pair.b];
    is_opposed = is_opposed || island.is_linked(row.contact->pair) || has_lock(island.bodies[row.contact->pair.a]) ||
                 (other.is_free() && has_lock(other));
    if (other.is_free()) continue;
    if (first == nullptr) first = &other;
    is_driven = is_driven || other.trial != Twist{};
    is_opposed = is_opposed || &other != first;
  }
  return is_driven && is_opposed;
}

/// Calls `visit(body, depth)` with how much deeper each row's free bodies come to overlap.
void for_each_intrusion(const Island& island, double seconds, const auto& visit) {
  for (const Row& row : island.rows) {
    const double depth = -seconds * island.spare_speed(row);
    for (const std::uint32_t solid : {row.contact->pair.a, row.contact->pair.b}) {
      if (depth > 0 && island.bodies[solid].is_free()) visit(solid, depth);
    }
  }
}

struct Tightness {
  double share = 0;  ///< Of its limit, that the most squeezed body would reach.
  double speed = 0;  ///< Of the fastest intrusion.
};

Tightness tightness(const Island& island, double dt, std::span<const Squeeze> squeezes) {
  Tightness most;
  for_each_intrusion(island, dt, [&](std::uint32_t body, double depth) {
    most = {std::max(most.share, (squeezes[body].depth + depth) / squeezes[body].limit),
            std::max(most.speed, depth / dt)};
  });
  return most;
}

/// Undoes some of each overlap, if that can be done. A body that is pinched again and again would otherwise be squeezed
/// ever deeper.
bool seek_retreat(const Island& island, double dt, double tolerance) {
  std::vector<Row> rows(island.rows.begin(), island.rows.end());
  for (Row& row : rows) {
    const double speed = RETREAT * std::max(-row.contact->gap - row.contact->tolerance, 0.0) / dt;
    row.allowed_approach -= speed;
    tolerance = std::max(tolerance, ESCAPE_ACCURACY * speed);
  }
  return solve_by_newton({island.bodies, rows, island.twists, island.linkages}, {tolerance, tolerance, ESCAPE_WORK})
      .has_improved;
}

/// A body between faces that are nearly parallel would have to go very far, so it goes only part of the way.
void seek_escape(const Island& island, double dt, double tolerance) {
  const std::vector<std::uint32_t> members = island.free_bodies();
  std::vector<Twist> before(members.size());
  std::ranges::transform(members, before.begin(), [&](std::uint32_t solid) { return island.twists[solid]; });

  const NewtonLimits limits{tolerance, std::numeric_limits<double>::infinity(), ESCAPE_WORK};
  if (!seek_retreat(island, dt, tolerance) && !solve_by_newton(island, limits).has_improved) {
    island.relax(ESCAPE_SWEEPS, tolerance);
  }

  double share = 1;
  for (std::size_t index = 0; index < members.size(); ++index) {
    const double radius = island.bodies[members[index]].radius;
    const double way = dt * top_speed(island.twists[members[index]] - before[index], radius);
    if (way > 0) share = std::min(share, LONGEST_ESCAPE * radius / way);
  }
  for (std::size_t index = 0; index < members.size(); ++index) {
    Twist& twist = island.twists[members[index]];
    twist = before[index] + share * (twist - before[index]);
  }
}

/// Bodies that overlap come apart again, but one that has passed through a wall is lost.
void put_walls_first(const Island& island, double tolerance) {
  std::vector<Row> rows;
  for (const Row& row : island.rows) {
    if (island.bodies[row.contact->pair.b].is_free()) continue;
    rows.push_back(row);
    rows.back().impulse = {};
  }
  Island{island.bodies, rows, island.twists, island.linkages}.relax(WALL_SWEEPS, tolerance);
}

std::vector<std::uint32_t> loaded_solids(const Island& island, double tolerance) {
  std::map<std::uint32_t, double> loads;
  std::map<std::uint32_t, bool> meets_lock;
  double greatest = 0;
  for (const Row& row : island.rows) {
    const std::uint32_t solid = row.contact->pair.b;
    if (island.bodies[solid].is_free()) continue;
    greatest = std::max(greatest, loads[solid] += length(row.impulse));
    meets_lock[solid] |= row.normal_mass == 0 && island.spare_speed(row) < -tolerance;
  }
  std::vector<std::uint32_t> solids;
  for (const auto& [solid, load] : loads) {
    if (load > LEAST_LOAD * greatest || meets_lock[solid]) solids.push_back(solid);
  }
  return solids;
}

std::vector<SolidPair> pressed_nozzles(const Island& island) {
  std::vector<SolidPair> pairs;
  for (const Row& row : island.rows) {
    const Contact& contact = *row.contact;
    if (contact.is_nozzle && (contact.force != Vec3{} || row.impulse != Vec3{} || island.spare_speed(row) < 0)) {
      pairs.push_back(contact.pair);
    }
  }
  return pairs;
}

}  // namespace

bool Squeeze::needs_shorter_step() const {
  return depth > TIGHT * limit && gain > (depth > limit ? LARGEST_LAST_GAIN : LARGEST_GAIN) * limit;
}

void ease_squeezes(std::span<const Contact> contacts, std::span<Squeeze> squeezes) {
  std::vector<double> overlaps(squeezes.size());
  for (const Contact& contact : contacts) {
    for (const std::uint32_t solid : {contact.pair.a, contact.pair.b}) {
      overlaps[solid] = std::max(overlaps[solid], -contact.gap);
    }
  }
  for (std::size_t solid = 0; solid < squeezes.size(); ++solid) {
    squeezes[solid].depth = std::min(squeezes[solid].depth, overlaps[solid]);
    squeezes[solid].gain = 0;
  }
}

std::optional<Crush> make_room(const Island& island, double dt, double seconds, std::span<Squeeze> squeezes) {
  double tolerance = std::numeric_limits<double>::infinity();
  for (const Row& row : island.rows) tolerance = std::min(tolerance, 0.01 * row.contact->tolerance / dt);
  if (!may_lack_room(island)) {
    put_walls_first(island, tolerance);
    return std::nullopt;
  }

  // The nearer a body is to being crushed, the more work is spent on finding it room.
  const std::vector<SolidPair> at_nozzles = pressed_nozzles(island);
  const double deepest = at_nozzles.empty() ? 1 : DEEPEST_AT_A_NOZZLE;
  if (tightness(island, dt, squeezes).share > TIGHT / 2 * deepest) island.relax(FIRST_ESCAPE_SWEEPS, tolerance);
  const Tightness left = tightness(island, dt, squeezes);
  const bool is_tight = left.share > TIGHT * deepest && left.speed > tolerance;
  if (is_tight && at_nozzles.empty()) seek_escape(island, dt, std::max(tolerance, ESCAPE_ACCURACY * left.speed));

  std::map<std::uint32_t, double> depths;
  for_each_intrusion(island, seconds,
                     [&](std::uint32_t body, double depth) { depths[body] = std::max(depths[body], depth); });
  std::optional<Crush> crush;
  double worst = deepest;
  for (const auto& [body, depth] : depths) {
    squeezes[body].gain = depth;
    const double share = (squeezes[body].depth += depth) / squeezes[body].limit;
    if (is_tight && share > worst) {
      worst = share;
      crush = {body, loaded_solids(island, tolerance), at_nozzles.empty() ? pressed_nozzles(island) : at_nozzles};
    }
  }
  return crush;
}

}  // namespace octosph::bodies
