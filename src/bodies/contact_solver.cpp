#include "bodies/contact_solver.h"

#include <algorithm>

#include "bodies/newton.h"
#include "geometry/disjoint_sets.h"

namespace octosph::bodies {
namespace {

// A few contacts are solved to the tolerance. Many share a budget, and go on from the last step's forces.
constexpr std::size_t CONTACT_VISITS = 4000;
constexpr std::size_t FEWEST_SWEEPS = 6;
constexpr std::size_t MOST_SWEEPS = 500;

constexpr std::size_t NEWTON_WORK = 300;  // The most for each row.
// A heap stands without Newton's method, so it waits until its sweeps have had this many times the method's work.
constexpr std::size_t SWEEPS_PER_NEWTON = 5;

constexpr double FLATNESS = 10;  // In tolerances of the gap.
constexpr double FEWEST_STACKED = 4;
constexpr double STACKED_SHARE = 0.9;
constexpr double UNEVEN_MASSES = 10;

constexpr double SHARE_OF_OVERLAP_UNDONE = 0.2;

/// Whether a pair's rows are those of two parallel faces.
bool lie_flat(std::span<const Row> rows) {
  if (rows.size() < 3) return false;
  const Contact& nearest = *std::ranges::min(rows, {}, [](const Row& row) { return row.contact->gap; }).contact;
  const auto is_level = [&](const Row& row) { return row.contact->gap < nearest.gap + FLATNESS * nearest.tolerance; };
  return std::ranges::count_if(rows, is_level) >= 3;
}

/// Whether nearly all of the bodies lie face to face, as in a tower or a wall, or else form a chain of very uneven
/// masses. Sweeps alone would let those fall.
bool is_stacked(const Island& island, std::span<const std::uint32_t> members) {
  std::size_t links = 0;
  bool is_in_flight = true;
  std::vector<bool> lies_flat(island.bodies.size());
  for (auto first = island.rows.begin(), end = first; first != island.rows.end(); first = end) {
    const SolidPair pair = first->contact->pair;
    end = std::find_if(first, island.rows.end(), [&](const Row& row) { return row.contact->pair != pair; });
    if (!island.bodies[pair.b].is_free()) {
      is_in_flight = false;
      continue;
    }
    ++links;
    if (lie_flat({first, end})) lies_flat[pair.a] = lies_flat[pair.b] = true;
  }
  if (is_in_flight) return false;
  const auto flat = double(std::count(lies_flat.begin(), lies_flat.end(), true));
  const bool is_chain = links < members.size();
  if (flat >= std::max(FEWEST_STACKED, is_chain ? 0 : STACKED_SHARE * double(members.size()))) return true;
  const auto lightness = [&](std::uint32_t solid) { return length(island.bodies[solid].mobility.linear); };
  const auto [heaviest, lightest] = std::ranges::minmax(members, {}, lightness);
  return is_chain && lightness(lightest) > UNEVEN_MASSES * lightness(heaviest);
}

/// Returns whether it reached the tolerance.
bool solve_twists(const Island& island, std::size_t sweeps, double tolerance, std::span<int> waits) {
  island.warm_start();
  const double error = island.relax(sweeps, tolerance);
  if (error <= tolerance) return true;

  const std::vector<std::uint32_t> members = island.free_bodies();
  if (members.size() < 2) return false;
  const bool may_wait = !is_stacked(island, members);
  if (may_wait && std::ranges::any_of(members, [&](std::uint32_t solid) { return waits[solid] > 0; })) return false;
  const NewtonResult result = solve_by_newton(island, {tolerance, error, NEWTON_WORK * island.rows.size()});
  const auto wait = int(SWEEPS_PER_NEWTON * result.work / (sweeps * island.rows.size()));
  for (const std::uint32_t solid : members) waits[solid] = wait;
  return result.is_solved;
}

/// Returns whether anything overlapped.
bool part_overlaps(const Island& pushed, std::size_t sweeps, const ContactSettings& settings) {
  bool overlaps = false;
  for (Row& row : pushed.rows) {
    const Contact& contact = *row.contact;
    const double overlap = std::max(-contact.gap - contact.tolerance, 0.0);
    overlaps = overlaps || overlap > contact.tolerance;
    const double push = std::min(SHARE_OF_OVERLAP_UNDONE * overlap, settings.longest_push);
    row.allowed_approach = (std::max(contact.gap, 0.0) - push) / settings.dt;
    row.impulse = {};
    row.friction = 0;
  }
  if (overlaps) pushed.relax(sweeps, settings.speed_tolerance);
  return overlaps;
}

/// Asks of the pushes that, together with the island's twists, they deepen no overlap past its tolerance.
void forbid_intrusion(const Island& island, double dt) {
  for (Row& row : island.rows) {
    const Contact& contact = *row.contact;
    const double room = std::max(contact.gap + contact.tolerance, 0.0) - contact.bend;
    row.allowed_approach = room / dt + dot(island.velocity_of(row), contact.normal);
    row.impulse = {};
  }
}

}  // namespace

std::optional<Crush> solve_contacts(std::span<const Body> bodies, std::span<Contact> contacts, Linkages& linkages,
                                    const ContactSettings& settings, ContactUnknowns& unknowns) {
  ease_squeezes(contacts, unknowns.squeezes);
  for (int& wait : unknowns.waits) wait = std::max(wait, 1) - 1;
  for (Linkage& linkage : linkages.all()) {
    linkage.enforce_on_variant(unknowns.twists);
    linkage.start_stops(unknowns.twists, settings.speed_tolerance);
  }
  if (contacts.empty()) return std::nullopt;

  geometry::DisjointSets islands(bodies.size());
  for (const Contact& contact : contacts) {
    if (bodies[contact.pair.b].is_free()) islands.merge(contact.pair.b, contact.pair.a);
  }
  for (const Linkage& linkage : linkages.all()) {
    for (const std::uint32_t solid : linkage.members()) islands.merge(solid, linkage.members()[0]);
  }
  std::vector<std::vector<Row>> rows_of_island(bodies.size());
  for (Contact& contact : contacts) {
    const double allowed_approach = (std::max(contact.gap, 0.0) - contact.bend) / settings.dt;
    rows_of_island[islands.root(contact.pair.a)].push_back(
        {&contact, settings.dt * contact.force, allowed_approach, contact.friction});
  }

  const std::size_t sweeps = std::clamp(CONTACT_VISITS / contacts.size(), FEWEST_SWEEPS, MOST_SWEEPS);
  std::optional<Crush> crush;
  for (std::vector<Row>& rows : rows_of_island) {
    if (rows.empty()) continue;
    std::vector<Linkage*> stopping;
    for (Linkage& linkage : linkages.all()) {
      if (islands.root(linkage.members()[0]) == islands.root(rows[0].contact->pair.a)) stopping.push_back(&linkage);
    }
    const Island island{bodies, rows, unknowns.twists, &linkages, stopping};
    const bool is_solved = solve_twists(island, sweeps, settings.speed_tolerance, unknowns.waits);
    for (const Row& row : rows) row.contact->force = row.impulse * (1 / settings.dt);

    const Island pushed{bodies, rows, unknowns.pushes, &linkages};
    const bool overlaps = part_overlaps(pushed, sweeps / 2, settings);
    if (crush || (is_solved && !overlaps)) continue;
    forbid_intrusion(island, settings.dt);
    crush = make_room(pushed, settings.dt, settings.share * settings.dt, unknowns.squeezes);
  }
  return crush;
}

}  // namespace octosph::bodies
