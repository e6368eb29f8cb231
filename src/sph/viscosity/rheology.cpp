#include "sph/viscosity/rheology.h"

#include "sph/viscosity/find_viscosities.h"
#include "sph/viscosity/limit_additions.h"
#include "sph/viscosity/renew_drags.h"
#include "sph/viscosity/shear_spin.h"
#include "sph/viscosity/shear_turn.h"
#include "sph/viscosity/take_viscosities.h"

namespace octosph::sph {
namespace {

// The root mean square of the share by which a solve's viscosities may be too high. One that is too low does no harm
// for a step. But a plug that kept its viscosity through an impact would stop dead.
constexpr double MOST_MEAN_EXCESS = 0.05;

}  // namespace

Rheology::Rheology(Particles& particles, Boundary& boundary, std::span<const FlowCurve> curves)
    : particles_(particles), boundary_(boundary) {
  curves_.assign(curves);
}

void Rheology::renew_drags(const Velocity* predictions) {
  if (boundary_.count() > 0) boundary_.run(RenewDrags{.predictions = predictions}, boundary_.count());
}

bool Rheology::renew(const Velocity* predictions) {
  const Scratch<Velocity> directions = particles_.borrow<Velocity>();
  const Scratch<Spin> spins = particles_.borrow<Spin>();
  renewed_ = particles_.borrow<Velocity>();
  particles_.run(ShearTurn{.kept = 0,
                           .residuals = predictions,
                           .last_directions = predictions,
                           .viscosities = predictions,
                           .directions = directions.data()});
  boundary_.run(ShearSpin{.belt_share = 1, .directions = directions.data(), .spins = spins.data()});
  boundary_.run(FindViscosities{.curves = curves_.data(),
                                .predictions = predictions,
                                .directions = directions.data(),
                                .spins = spins.data(),
                                .renewed = renewed_.data()});
  return particles_.take_totals().sum[0] <= MOST_MEAN_EXCESS * MOST_MEAN_EXCESS * double(particles_.total());
}

void Rheology::give_viscosities(Velocity* targets) {
  particles_.run(TakeViscosities{.sources = renewed_.data(), .targets = targets});
}

void Rheology::accept() {
  if (renewed_.data() != nullptr) give_viscosities(particles_.of(VELOCITIES));
  renewed_.release();
}

void Rheology::limit_additions(const float* rates, float* additions) {
  particles_.run(LimitAdditions{.curves = curves_.data(), .rates = rates, .additions = additions});
}

}  // namespace octosph::sph
