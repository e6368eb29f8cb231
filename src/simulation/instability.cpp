#include "simulation/instability.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace octosph::simulation {
namespace {

constexpr std::string_view NO_ROOM =
    "give the liquid room: an emitter or a solid may press it into a full, closed space";

InstabilityError unstable_at(double time, const std::optional<Vec3>& place, std::string_view what) {
  const std::string where = place ? fmt::format(", near ({:.4g}, {:.4g}, {:.4g}) m", place->x, place->y, place->z) : "";
  return InstabilityError(fmt::format("the run became unstable at {:.6g} s{}: {}", time, where, what));
}

std::string blow_up() {
  return fmt::format("its values grew without bound. Lower solver.max_step or solver.fixed_step, or {}", NO_ROOM);
}

struct PressurePeak {
  int height = -1;
  Vec3 place{};
};

std::optional<Vec3> place_of_most_pressure(const sph::Solver& solver) {
  const sph::Particles& particles = solver.particles();
  const std::vector<sph::Local> locals = particles.read(sph::LOCALS);
  // Without its sign bit a NaN is the highest of all.
  const auto height_of = [](sph::Local own) { return asint(own.pressure) & 0x7fffffff; };
  PressurePeak peak;
  if (const auto worst = std::ranges::max_element(locals, {}, height_of); worst != locals.end()) {
    peak = {height_of(*worst),
            solver.units().coordinates.metres(position_of(particles.read(sph::CELLS)[worst - locals.begin()], *worst))};
  }
  peak = std::ranges::max(particles.ranks.gather(peak), {}, &PressurePeak::height);
  return peak.height >= 0 ? std::optional(peak.place) : std::nullopt;
}

}  // namespace

InstabilityError instability(const sph::Solver& solver, double time, sph::Trouble trouble) {
  const double step = solver.next_step(time);
  std::string what = blow_up();
  if (trouble == sph::Trouble::missed_tolerance) {
    what = fmt::format(
        "it keeps missing solver.tolerance, even with steps of {:.2g} s. Raise solver.tolerance or "
        "solver.max_iterations, or {}",
        step, NO_ROOM);
  } else if (trouble == sph::Trouble::no_room) {
    what = fmt::format("sealed liquid is being compressed. You must {}", NO_ROOM);
  } else if (trouble == sph::Trouble::collapsed_step) {
    what = fmt::format("its step has collapsed to {:.2g} s. Check the sizes and speeds there, and {}", step, NO_ROOM);
  }
  return unstable_at(time, place_of_most_pressure(solver), what);
}

void check_finite(const sph::Solver& solver, double time) {
  const sph::Particles& particles = solver.particles();
  const bool is_finite =
      std::ranges::all_of(particles.read(sph::LOCALS), [](sph::Local own) { return std::isfinite(own.pressure); }) &&
      std::ranges::all_of(particles.read(sph::VELOCITIES),
                          [](sph::Velocity own) { return std::isfinite(length(own.value)); });
  if (particles.ranks.any(!is_finite)) throw instability(solver, time, sph::Trouble::blow_up);
}

void check_finite(const Frame& frame) {
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const auto& [vx, vy, vz] = frame.velocities[i];
    if (!std::isfinite(vx + vy + vz + frame.pressures[i] + frame.densities[i])) {
      throw unstable_at(frame.time, frame.positions[i], blow_up());
    }
  }
}

void check_finite(double time, std::span<const double> readings) {
  if (!std::ranges::all_of(readings, [](double reading) { return std::isfinite(reading); })) {
    throw unstable_at(time, std::nullopt, blow_up());
  }
}

}  // namespace octosph::simulation
