#include "scene/wave_keys.h"

#include <fmt/format.h>

#include "scene/dispersion.h"
#include "scene/special_values.h"
#include "scene/wave_direction.h"

namespace octosph::scene {
namespace {

constexpr auto WAVE_KIND_NAMES = std::to_array<std::string_view>({"regular", "irregular", "solitary"});
constexpr auto PADDLE_NAMES = std::to_array<std::string_view>({"piston", "flap"});

constexpr Range WAVE_ORDER{.limits = Interval{1, 2}};
constexpr Range PEAK_ENHANCEMENT{.limits = Interval{1, 10}};

constexpr double MOST_DIRECTION_SLOPE = 0.1;
constexpr double MOST_DEPTHS_IN_A_WAVE = 1000;

/// Where waves break: their height over the depth, and over their length in deep water.
struct Breaking {
  double over_depth = 0;
  double steepness = 0;
};

constexpr Breaking SINGLE_BREAKING{0.78, 0.142};  // McCowan's and Miche's.
constexpr Breaking SIGNIFICANT_BREAKING{0.6, 0.1};

void check_keys_of_kind(const Location& at, const Wave& wave) {
  const Wave plain;
  const bool is_irregular = wave.kind == Wave::Kind::irregular;
  at.require(is_irregular || wave.gamma == plain.gamma, "gamma", "is only for irregular waves");
  at.require(is_irregular || wave.seed == plain.seed, "seed", "is only for irregular waves");
  at.require(wave.kind == Wave::Kind::regular || wave.order == plain.order, "order", "is only for regular waves");
  if (wave.kind == Wave::Kind::solitary) {
    at.require(!wave.end, "end", "is not for a solitary wave, which ends by itself");
    at.require(!wave.ramp, "ramp", "is not for a solitary wave, which starts smoothly by itself");
  } else {
    at.require(wave.period.has_value(), "period", "is required for regular and irregular waves, but missing");
  }
  const double end = wave.end.value_or(wave.start);
  at.require(end >= wave.start, "end", fmt::format("must not be before the start at {}, but is {}", wave.start, end));
}

void check_unbroken(const Location& at, const Wave& wave, double gravity) {
  const bool is_irregular = wave.kind == Wave::Kind::irregular;
  const Breaking breaking = is_irregular ? SIGNIFICANT_BREAKING : SINGLE_BREAKING;
  const std::string_view height = is_irregular ? "significant height" : "height";
  const double highest = breaking.over_depth * wave.depth;
  double steepest = HUGE_VAL;
  double wavelength = 0;
  if (wave.period && wave.kind != Wave::Kind::solitary) {
    wavelength = Dispersion{wave.depth, gravity}.wavelength(*wave.period);
    at.require(
        wavelength <= MOST_DEPTHS_IN_A_WAVE * wave.depth, "period",
        fmt::format("gives a wave that is over {} depths long, which no paddle can make", MOST_DEPTHS_IN_A_WAVE));
    steepest = breaking.steepness * wavelength * std::tanh(FULL_CYCLE * wave.depth / wavelength);
  }
  if (wave.height <= std::min(highest, steepest)) return;
  at.require(highest < steepest, "height",
             fmt::format("{} m is steeper than can exist: with this period and depth a wave is {:.3g} m long, and "
                         "breaks above a {} of {:.3g} m",
                         wave.height, wavelength, height, steepest));
  (at / "height")
      .fail(fmt::format("{} m is higher than can exist: in a depth of {} m a wave breaks above a {} of {:.3g} m",
                        wave.height, wave.depth, height, highest));
}

}  // namespace

void wave_keys(Keys& keys, Wave& wave) {
  keys.add("kind", wave.kind, WAVE_KIND_NAMES, "The kind of wave.");
  keys.add("height", wave.height, POSITIVE, "From trough to crest, or the significant height, in meters.").required();
  keys.add("period", wave.period, POSITIVE, "The period, or that of the spectrum's peak, in seconds.");
  keys.add("depth", wave.depth, POSITIVE, "The depth of the still water at the paddle, in meters.").required();
  keys.add("direction", wave.direction, bind_direction, "The level direction in which the waves leave.");
  keys.add("paddle", wave.paddle, PADDLE_NAMES, "Whether the solid slides, or turns about a hinge.");
  keys.add("absorb", wave.absorb, "Whether the paddle also absorbs the waves that come back to it.");
  keys.add("start", wave.start, NOT_NEGATIVE, "The time at which the waves start, in seconds.");
  keys.add("end", wave.end, "The time at which the waves begin to fade, in seconds.");
  keys.add("ramp", wave.ramp, POSITIVE, "The seconds in which the waves grow and fade. The default is two periods.");
  keys.add("order", wave.order, WAVE_ORDER, "The order of the theory for regular waves.");
  keys.add("gamma", wave.gamma, PEAK_ENHANCEMENT, "The peak enhancement of the JONSWAP spectrum of irregular waves.");
  keys.add("seed", wave.seed, "The seed of the random phases of irregular waves.");
}

void check_wave(const Location& at, const Motion& motion) {
  if (!motion.wave) return;
  const Wave& wave = *motion.wave;
  const Location own = at / "wave";
  own.require(motion.file.empty() && motion.keyframes.empty() && motion.velocity == Vec3{} && motion.spin == Vec3{},
              R"(moves the solid by itself, so it cannot be used with "file", "keyframes", "velocity" or "spin")");
  const Scene& scene = at.scene();
  own.require(length(scene.gravity) > 0, "needs gravity, and the scene has none");
  const double level = length(level_direction(scene, wave));
  own.require(level > 0 && std::abs(up_of(scene.gravity).height_of(wave.direction)) <= MOST_DIRECTION_SLOPE * level,
              "direction", scene.dimensions == 2 ? "must be level, and lie in the x-y plane" : "must be level");
  check_keys_of_kind(own, wave);
  check_unbroken(own, wave, length(scene.gravity));
}

}  // namespace octosph::scene
