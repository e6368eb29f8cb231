// Mixes momentum as the eddies of a turbulent boundary layer do. Without that, a bed would slow only the liquid
// that touches it, and a channel would run far too fast.
#include <algorithm>
#include <cmath>

#include "sph/step/stages.h"
#include "sph/turbulence/find_eddy_viscosities.h"
#include "sph/turbulence/measure_vorticity.h"
#include "sph/turbulence/mix_momentum.h"

namespace octosph::sph {
namespace {

// That is enough for a channel 100 particles deep on a slope of 1 %.
constexpr float MOST_MIXING_STEPS = 30;

// The mixing length over the height. It is Karman's 0.41 at the wall, but falls behind that further out, where the
// depth bounds the eddies. This is its mean over a channel, calibrated to Colebrook's formula.
constexpr float LENGTH_BY_HEIGHT = 0.28f;

class EddyViscosity final : public Stage {
 public:
  EddyViscosity(Particles& particles, Boundary& boundary) : particles_(particles), boundary_(boundary) {}

  [[nodiscard]] bool adds_forces() const override { return true; }

  // It takes the step to be as long as the last, and the sub-steps have room for its growth.
  void add_forces(const AddedForces& forces) override {
    const BoundaryState state = boundary_.state();
    const float stable_in_one = VISCOUS_STEP / state.dt;
    Scratch<Eddy> eddies = particles_.borrow<Eddy>();
    particles_.run(MeasureVorticity{.eddies = eddies.data()});
    boundary_.run(FindEddyViscosities{.length_by_height = LENGTH_BY_HEIGHT,
                                      .most_viscosity = MOST_MIXING_STEPS * stable_in_one,
                                      .eddies = eddies.data()});
    const float highest = particles_.take_totals().float_maximum(0);
    if (!std::isfinite(highest)) return;
    const auto substeps = int(std::ceil(highest / stable_in_one));
    for (int done = 0; done < substeps; ++done) {
      Scratch<Eddy> mixed = particles_.borrow<Eddy>();
      particles_.run(MixMomentum{.damping = state.damping,
                                 .seconds = state.dt / float(substeps),
                                 .share = 1 / float(substeps),
                                 .eddies = eddies.data(),
                                 .mixed = mixed.data(),
                                 .forces = forces.on_particles});
      eddies = std::move(mixed);
    }
  }

 private:
  Particles& particles_;
  Boundary& boundary_;
};

}  // namespace

std::unique_ptr<Stage> turbulence_stage(const StageContext& context) {
  if (!context.problem.is_turbulent) return nullptr;
  return std::make_unique<EddyViscosity>(context.particles, context.boundary);
}

}  // namespace octosph::sph
