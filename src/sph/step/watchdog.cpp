#include "sph/step/watchdog.h"

#include <algorithm>

#include "core/position.h"

namespace octosph::sph {
namespace {

// Mean density errors: one that no use would put up with, and one that is no result at all.
constexpr double GROSS_ERROR = 0.02;
constexpr double BLOWN_UP_ERROR = 1;

// Particles have run through each other.
constexpr double HEAP_DENSITY = 1.5;
constexpr double HEAPING_CLOSURE = 0.6;  // Spacings in a step.

// A pressure that throws a particle past its neighbors was not found for the liquid that it would act on.
constexpr double LONGEST_PUSH = SUPPORT;

// Nor was one that throws a body into the first layer of particles.
constexpr double LONGEST_BODY_PUSH = 0.4;

// A crowded start or a pinch misses for a while, and a shorter step would only part its particles faster.
constexpr int MISSES_PER_HALVING = 64;
constexpr int MOST_MISSES = 8 * MISSES_PER_HALVING;
constexpr double FALLEN_ERROR = 0.7;

// A miss by this many tolerances counts for several.
constexpr double WIDE_MISS = 10;
constexpr int WIDE_MISS_COUNT = 8;

// Liquid would have to fall some 100,000 spacings to need this.
constexpr double COLLAPSED_SHARE = 1.0 / 300;
constexpr int MOST_SHORT_STEPS = 500;

}  // namespace

// Whoever lowers the limit on iterations has traded accuracy for time.
bool Watchdog::falls_short(const Attempt& attempt) const {
  const bool is_capped = settings_.max_iterations < SolverSettings{}.max_iterations;
  return attempt.missed && !has_fixed_iterations() && (!is_capped || attempt.error > GROSS_ERROR);
}

bool Watchdog::rejects(const Attempt& attempt) const {
  if (!(attempt.error < BLOWN_UP_ERROR && attempt.longest_push < LONGEST_PUSH && attempt.body_push < LONGEST_BODY_PUSH))
    return true;
  if (attempt.is_retry) return false;
  if (attempt.is_forced) return falls_short(attempt) || (has_heap_ && !has_fixed_iterations());
  return falls_short(attempt) && misses_ % MISSES_PER_HALVING + count_of(attempt) >= MISSES_PER_HALVING;
}

int Watchdog::count_of(const Attempt& miss) const {
  return miss.error > WIDE_MISS * settings_.tolerance ? WIDE_MISS_COUNT : 1;
}

void Watchdog::after_step(const Attempt& attempt, double highest_density, double step_share) {
  has_heap_ = highest_density > HEAP_DENSITY;
  if (falls_short(attempt)) {
    if (attempt.error < FALLEN_ERROR * first_error_) misses_ = 0;
    if (misses_ == 0) first_error_ = attempt.error;
    misses_ += count_of(attempt);
  } else {
    misses_ = std::max(misses_ - WIDE_MISS_COUNT, 0);
  }
  short_steps_ = step_share < COLLAPSED_SHARE ? short_steps_ + 1 : std::max(short_steps_ - 1, 0);
}

void Watchdog::foresee(double closing) { has_heap_ |= closing > HEAPING_CLOSURE; }

Trouble Watchdog::trouble() const {
  if (misses_ >= MOST_MISSES) return Trouble::missed_tolerance;
  return short_steps_ >= MOST_SHORT_STEPS ? Trouble::collapsed_step : Trouble::none;
}

void Watchdog::serialize(checkpoint::Archive& archive) {
  checkpoint::Archive history = archive.optional();
  history("watchdog.has_heap", has_heap_);
  history("watchdog.misses", misses_);
  history("watchdog.first_error", first_error_);
  history("watchdog.short_steps", short_steps_);
}

}  // namespace octosph::sph
