#include "sph/compartments/compartments.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "sph/compartments/admit_air.h"
#include "sph/compartments/center_residuals.h"
#include "sph/compartments/find_joins.h"
#include "sph/compartments/level_pressures.h"
#include "sph/compartments/liquid_bodies.h"
#include "sph/compartments/sum_pressures.h"
#include "sph/compartments/sum_residuals.h"

namespace octosph::sph {
namespace {

// Finding them takes as long as many steps on a GPU, so mere suspicion does not call for it more often.
constexpr int STEPS_BETWEEN_SUSPICIONS = 100;

constexpr double MOST_COMPRESSION = 0.06;
constexpr double MOST_STRETCH = 0.025;

}  // namespace

void Compartments::find() {
  const auto [bodies, numbers] = find_sealed_bodies(particles_, boundary_);
  const bool is_first = first_density_ == 0;
  sealed_ = 0;
  for (const LiquidBody& body : bodies) {
    sealed_ += body.size;
    if (!is_first) continue;
    const double density = body.densities / double(body.size);
    first_density_ = std::max({first_density_, density, 1.0});
    loosest_density_ = std::min(loosest_density_, density);
  }
  count_ = uint(std::min<std::size_t>(bodies.size(), MOST_COMPARTMENTS));
  steps_since_found_ = 0;

  std::vector<Attributes> attributes = particles_.read(ATTRIBUTES);
  // Any more than there are numbers for share their means.
  for (std::size_t i = 0; i < attributes.size(); ++i)
    attributes[i] = with_compartment(attributes[i], numbers[i] == 0 ? 0 : 1 + (numbers[i] - 1) % MOST_COMPARTMENTS);
  particles_.write(ATTRIBUTES, attributes);
}

void Compartments::update(const FlowMeasures& flow, bool solve_was_hard) {
  sealed_ = flow.sealed;
  const bool may_suspect = steps_since_found_ >= STEPS_BETWEEN_SUSPICIONS;
  if (!may_suspect) ++steps_since_found_;
  const bool lacks_air = flow.exposed == 0 && sealed_ + LEAST_SEALED_PARTICLES <= particles_.total();
  if (flow.has_broken_seal || (lacks_air && (may_suspect || count_ == 0)) || (solve_was_hard && may_suspect) ||
      any_has_joined())
    find();
}

bool Compartments::any_has_joined() {
  if (count_ == 0 || (count_ == 1 && hold_all())) return false;
  particles_.run(FindJoins{});
  return particles_.take_totals().maximum[0] > 0;
}

void Compartments::center_residuals(uint number, float dt, Row* rows, float* additions, bool has_additions) {
  const float squared_dt = dt * dt;

  particles_.run(SumResiduals{.number = number,
                              .squared_dt = squared_dt,
                              .has_additions = uint(has_additions),
                              .rows = rows,
                              .additions = additions});
  const auto sums = particles_.take_totals().sum;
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
  const Totals totals = particles_.take_totals();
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
