#include "sph/compartments/compartments.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "geometry/disjoint_sets.h"
#include "sph/compartments/admit_air.h"
#include "sph/compartments/center_residuals.h"
#include "sph/compartments/find_joins.h"
#include "sph/compartments/level_pressures.h"
#include "sph/compartments/sum_pressures.h"
#include "sph/compartments/sum_residuals.h"

namespace octosph::sph {
namespace {

// Fewer particles than this are a speck in a crack, whose rows leak anyway.
constexpr uint LEAST_PARTICLES = 8;

// Finding them takes as long as many steps on a GPU, so mere suspicion does not call for it more often.
constexpr int STEPS_BETWEEN_SUSPICIONS = 100;

constexpr double MOST_COMPRESSION = 0.06;
constexpr double MOST_STRETCH = 0.025;

geometry::DisjointSets bodies_of_liquid(const tree::ListReader& lists, uint count) {
  geometry::DisjointSets sets(count);
  for (uint i = 0; i < count; ++i) {
    for (uint batch = 0; batch < batch_count(lists.length(i)); ++batch) {
      const uint4 four = lists.batch(i, batch);
      for (const uint j : {four.x, four.y, four.z, four.w}) {
        if (j < i) sets.merge(i, j);
      }
    }
  }
  return sets;
}

}  // namespace

void Compartments::find() {
  const uint count = particles_.count();
  geometry::DisjointSets sets = bodies_of_liquid(particles_.tree().read_lists(count).reader(), count);
  const std::vector<Surroundings> surroundings = particles_.surroundings.read(count);
  const std::vector<OpenFace> faces = boundary_.read_open_faces();
  std::vector<uint> sizes(count);
  std::vector<bool> is_open(count);
  std::vector<double> densities(count);
  for (uint i = 0; i < count; ++i) {
    const uint root = sets.root(i);
    ++sizes[root];
    densities[root] += surroundings[i].density;
    if (surroundings[i].exposure > 0 || (!faces.empty() && faces[i].holds_pressure != 0)) is_open[root] = true;
  }

  const bool is_first = first_density_ == 0;
  std::vector<uint> numbers(count);
  uint found = 0;
  sealed_ = 0;
  for (uint root = 0; root < count; ++root) {
    if (sizes[root] < LEAST_PARTICLES || is_open[root]) continue;
    numbers[root] = 1 + found++ % MOST_COMPARTMENTS;  // Any more share their means.
    sealed_ += sizes[root];
    if (!is_first) continue;
    first_density_ = std::max({first_density_, densities[root] / sizes[root], 1.0});
    loosest_density_ = std::min(loosest_density_, densities[root] / sizes[root]);
  }
  count_ = std::min(found, MOST_COMPARTMENTS);
  steps_since_found_ = 0;

  std::vector<Attributes> attributes = particles_.read(ATTRIBUTES);
  for (uint i = 0; i < count; ++i) attributes[i] = with_compartment(attributes[i], numbers[sets.root(i)]);
  particles_.write(ATTRIBUTES, attributes);
}

void Compartments::update(const FlowMeasures& flow, bool solve_was_hard) {
  sealed_ = flow.sealed;
  const bool may_suspect = steps_since_found_ >= STEPS_BETWEEN_SUSPICIONS;
  if (!may_suspect) ++steps_since_found_;
  const bool lacks_air = flow.exposed == 0 && sealed_ + LEAST_PARTICLES <= particles_.count();
  if (flow.has_broken_seal || (lacks_air && (may_suspect || count_ == 0)) || (solve_was_hard && may_suspect) ||
      any_has_joined())
    find();
}

bool Compartments::any_has_joined() {
  if (count_ == 0 || (count_ == 1 && hold_all())) return false;
  particles_.run(FindJoins{});
  return particles_.device.take_totals().maximum[0] > 0;
}

void Compartments::center_residuals(uint number, float dt, Row* rows, float* additions, bool has_additions) {
  const float squared_dt = dt * dt;

  particles_.run(SumResiduals{.number = number,
                              .squared_dt = squared_dt,
                              .has_additions = uint(has_additions),
                              .rows = rows,
                              .additions = additions});
  const auto sums = particles_.device.take_totals().sum;
  const auto [count, residuals, added, densities] = std::array{sums[0], sums[1], sums[2], sums[3]};
  if (count == 0) return;
  are_overfull_ = are_overfull_ || densities / count > first_density_ + MOST_COMPRESSION;
  stretched_ = (stretched_ & ~(1u << number)) | uint(densities / count < loosest_density_ - MOST_STRETCH) << number;
  particles_.run(CenterResiduals{.number = number,
                                 .mean_residual = float(residuals / count / squared_dt),
                                 .mean_addition = float(added / count / squared_dt),
                                 .rows = rows,
                                 .additions = additions});
}

void Compartments::center_pressures(uint number, float dt, Local* pressures) {
  particles_.run(SumPressures{.number = number, .squared_dt = dt * dt, .pressures = pressures});
  const Totals totals = particles_.device.take_totals();
  const auto mean = float(totals.sum[1] / std::max(totals.sum[0], 1.0) / (dt * dt));
  particles_.run(LevelPressures{.number = number, .kept = 1, .added = -mean, .pressures = pressures});
}

void Compartments::admit_air() {
  if (stretched_ != 0) particles_.run(AdmitAir{.compartments = std::exchange(stretched_, 0)});
}

void Compartments::press_alone(uint number, Local* pressures) {
  particles_.run(LevelPressures{.number = number, .kept = 0, .added = 1, .pressures = pressures});
}

void Compartments::serialize(checkpoint::Archive& archive) {
  checkpoint::Archive later = archive.optional();
  later("compartments.count", count_);
  later("compartments.sealed", sealed_);
  later("compartments.steps", steps_since_found_);
  later("compartments.first_density", first_density_);
  later("compartments.loosest_density", loosest_density_);
  later("compartments.are_overfull", are_overfull_);
  archive.require(count_ <= MOST_COMPARTMENTS, "compartments.count");
}

}  // namespace octosph::sph
