#include "sph/boundary/boundary.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "sph/boundary/add_lanes.h"
#include "sph/boundary/find_open_faces.h"
#include "sph/boundary/find_walls.h"
#include "sph/boundary/foresee_deformations.h"
#include "sph/boundary/list_contacts.h"
#include "sph/boundary/push_bodies.h"

namespace octosph::sph {
namespace {

constexpr double SPARE_SHARE = 0.5;

constexpr int MOST_HIDDEN_BY_AN_EDGE = 3;

// A GPU's thread adds up about this many lanes in the time that it takes to launch a pass.
constexpr uint LANES_PER_THREAD = 32;
constexpr uint MOST_LANES_TO_READ = 32;
constexpr uint MOST_SUMS_TO_READ = 8192;
constexpr uint CONTACTS_PER_LANE = 32;

// That shares the work between the lanes and the thread that adds them up.
uint lanes_for(uint contacts, uint bodies) { return uint(std::ceil(std::sqrt(double(contacts) / bodies))); }

}  // namespace

Boundary::Boundary(Particles& particles, MovingSolids& solids, std::span<const uint> measured, const WallLaws& laws)
    : solids(solids),
      particles_(particles),
      laws_(laws),
      measures_any_(!measured.empty()),
      is_measured_(solids.states().capacity()) {
  for (const uint solid : measured) is_measured_[solid] = 1;
  measured_.assign(is_measured_);
  // A buffer that a pass may write has to exist.
  firsts_.reserve(1);
  given_forces_.reserve(1);
}

BoundaryState Boundary::state() const {
  return {.dt = dt_,
          .top_speed = solids.wall_top_speed(),
          .contact_reach = contact_reach_,
          .explicit_viscosity = is_viscosity_implicit ? 0.0f : 1.0f,
          .solids_move = uint(solids.any_moves()),
          .contact_count = has_coupled_ ? count_ : 0,
          .measures_loads = uint(measures_any_),
          .first_nozzle_part = uint(solids.bodies().size()),
          .gravity = laws_.gravity,
          .damping = laws_.damping,
          .adhesion = laws_.adhesion,
          .opening_count = opening_count_,
          .is_turbulent = uint(laws_.is_turbulent)};
}

void Boundary::set_openings(std::span<const OpeningPlane> planes) {
  opening_count_ = uint(planes.size());
  if (!planes.empty()) openings_.assign(planes);
}

std::vector<OpenFace> Boundary::read_open_faces() const {
  return opening_count_ > 0 ? open_faces_.read(particles_.count()) : std::vector<OpenFace>{};
}

void Boundary::find(const Step& step) {
  dt_ = step.dt;
  count_ = coupled_count_ = 0;
  has_contacts_ = has_coupled_ = false;
  closing_speed_ = 0;
  parts_liquid_ = false;

  const bool lists = lists_contacts(state());
  if (lists) firsts_.reserve(particles_.capacity());
  const Lists neighbors = particles_.tree().lists();
  const Scratch<Collision> collisions = particles_.borrow<Collision>();
  run(FindWalls{.first_rows = neighbors.first_rows,
                .counts = neighbors.counts,
                .batches = neighbors.batches,
                .contact_counts = firsts_.data(),
                .collisions = collisions.data()});
  if (lists && particles_.total() > 0) list_contacts(collisions.data());
  if (opening_count_ == 0) return;
  open_faces_.reserve(particles_.capacity());
  run(FindOpenFaces{.phase = step.phase});
}

void Boundary::foresee_deformations(double dt) {
  const DeformingWalls& deforming = solids.deforming_walls();
  if (deforming.empty() || count_ == 0) return;
  coming_velocities_.assign(deforming.trials());
  run(
      ForeseeDeformations{
          .dt = float(dt), .first_vertex = deforming.first_record(), .coming = coming_velocities_.data()},
      count_);
}

void Boundary::note_maxima(const Totals& totals) {
  closing_speed_ = max(closing_speed_, totals.float_maximum(CLOSING_SPEED_MAXIMUM));
  parts_liquid_ = parts_liquid_ || totals.maximum[HIDDEN_MAXIMUM] > MOST_HIDDEN_BY_AN_EDGE;
}

void Boundary::list_contacts(const Collision* collisions) {
  particles_.device.timed("Scan", [&] { particles_.device.exclusive_scan(firsts_.data(), particles_.count()); });
  const Totals totals = particles_.device.take_totals();
  const Totals of_all = particles_.over_ranks(totals);
  note_maxima(of_all);
  has_contacts_ = of_all.sum[CONTACT_SUM] > 0;
  has_coupled_ = of_all.sum[COUPLED_SUM] > 0;
  count_ = uint(std::lround(totals.sum[CONTACT_SUM]));
  coupled_count_ = uint(std::lround(totals.sum[COUPLED_SUM]));
  if (count_ == 0) return;
  is_sorted_ = false;
  listed_.reserve(count_, SPARE_SHARE);
  given_forces_.reserve(count_, SPARE_SHARE);
  for (Buffer<uint>* buffer : {&keys_, &order_, &spare_keys_, &spare_order_}) buffer->reserve(count_, SPARE_SHARE);
  run(ListContacts{
      .collisions = collisions, .impulses = given_forces_.data(), .keys = keys_.data(), .order = order_.data()});
}

// The lanes set the order of the sums, so here they must not depend on what is measured.
void Boundary::push_states(Buffer<BodyState>& states, const ContactForce& force, double seconds, bool starts_at_rest) {
  if (!has_coupled_) return;
  const auto bodies = uint(states.capacity());
  uint lanes = lanes_for(coupled_count_, bodies);
  sum_in_lanes(force, 1, bodies, lanes);
  if (particles_.ranks.are_several()) {
    std::vector<Wrench> wholes;
    for (const Twist& load : add_lanes(partial_sums_, lanes, bodies)) {
      Wrench& whole = wholes.emplace_back();
      whole.force = float3_of(load.linear);
      whole.torque = float3_of(load.angular);
    }
    partial_sums_.assign(wholes);
    lanes = 1;
  }
  particles_.device.run(PushBodies{.lanes = lanes,
                                   .seconds = float(seconds),
                                   .starts_at_rest = uint(starts_at_rest),
                                   .partial_sums = partial_sums_.data(),
                                   .body_states = states.data()},
                        bodies);
  solids.pass_loads_on(states, seconds);
}

std::vector<Twist> Boundary::coupled_reactions(const ContactForce& force) {
  react(solids.states(), force, 0);
  std::vector<Twist> loads;
  for (const BodyState& body : solids.states().read(is_measured_.size())) loads.push_back(load_of(body));
  return loads;
}

// A whole tank may be measured, so its contacts are spread over many more lanes, which are added up in stages.
std::vector<Twist> Boundary::reactions(const ContactForce& force, uint kinds) {
  if (!has_contacts_) return {};
  const auto bodies = uint(is_measured_.size());
  const uint loads_wanted = kinds * bodies;
  uint lanes = std::max(lanes_for(count_, bodies), count_ / (CONTACTS_PER_LANE * bodies));
  sum_in_lanes(force, kinds, bodies, lanes);
  Buffer<Wrench>* sums = &partial_sums_;
  const uint lanes_to_read = std::clamp(MOST_SUMS_TO_READ / loads_wanted, 1u, MOST_LANES_TO_READ);
  for (Buffer<Wrench>* spare = &spare_sums_; lanes > lanes_to_read; std::swap(sums, spare)) {
    const uint fewer = std::max(lanes / LANES_PER_THREAD, 1u);
    spare->reserve(std::size_t(fewer) * loads_wanted, SPARE_SHARE);
    particles_.device.run(
        AddLanes{.lanes = lanes, .fewer_lanes = fewer, .partial_sums = sums->data(), .fewer_sums = spare->data()},
        fewer * loads_wanted);
    lanes = fewer;
  }
  return add_lanes(*sums, lanes, loads_wanted);
}

// Over all ranks.
std::vector<Twist> Boundary::add_lanes(const Buffer<Wrench>& sums, uint lanes, uint count) {
  const std::vector<Wrench> parts = sums.read(std::size_t(lanes) * count);
  std::vector<Twist> loads(count);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    loads[i / lanes] = loads[i / lanes] + Twist{vec3_of(parts[i].force), vec3_of(parts[i].torque)};
  }
  particles_.ranks.add_up_members(std::span(loads));
  return loads;
}

std::vector<PressureReactions> Boundary::pressure_reactions(const Local* pressures, float3 gravity) {
  constexpr uint KINDS = ALL_SIZES - WHOLE_FORCE;
  const std::vector<Twist> sums = reactions({.kind = WHOLE_FORCE, .pressures = pressures, .gravity = gravity}, KINDS);
  std::vector<PressureReactions> loads;
  for (std::size_t at = 0; at < sums.size(); at += KINDS)
    loads.push_back({.whole = sums[at], .covered = sums[at + 1], .sizes = {sums[at + 2], sums[at + 3], sums[at + 4]}});
  return loads;
}

// Each contact is summed as if it were a solid of its own.
std::vector<Vec3> Boundary::reactions_of_each(const ContactForce& force) {
  std::vector<uint> counting(count_);
  std::iota(counting.begin(), counting.end(), 0u);
  Buffer<uint> numbers(particles_.device);
  numbers.assign(counting);
  partial_sums_.reserve(count_, SPARE_SHARE);
  run(SumReactions{.gravity = force.gravity,
                   .contact_count = count_,
                   .lanes = 1,
                   .first_kind = force.kind,
                   .kinds = 1,
                   .keys = numbers.data(),
                   .order = numbers.data(),
                   .given = given_forces_.data(),
                   .pressures = force.pressures,
                   .partial_sums = partial_sums_.data()},
      count_);
  std::vector<Vec3> forces;
  for (const Wrench& sum : partial_sums_.read(count_)) forces.push_back(vec3_of(sum.force));
  return forces;
}

void Boundary::sum_in_lanes(const ContactForce& force, uint kinds, uint bodies, uint lanes) {
  if (lanes == 0) return;
  Device& device = particles_.device;
  if (!std::exchange(is_sorted_, true)) {
    const auto bits = int(std::bit_width(bodies));
    device.timed("Sort", [&] { device.sort_pairs(keys_, order_, spare_keys_, spare_order_, count_, bits); });
  }
  partial_sums_.reserve(std::size_t(lanes) * kinds * bodies, SPARE_SHARE);
  run(SumReactions{.gravity = force.gravity,
                   .contact_count = count_,
                   .lanes = lanes,
                   .first_kind = force.kind,
                   .kinds = kinds,
                   .keys = keys_.data(),
                   .order = order_.data(),
                   .given = given_forces_.data(),
                   .pressures = force.pressures,
                   .partial_sums = partial_sums_.data()},
      lanes * kinds * bodies);
}

}  // namespace octosph::sph
