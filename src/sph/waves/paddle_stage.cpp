// Reads the surface in front of each paddle that absorbs, after every step, and tells the paddle.
#include <algorithm>
#include <numeric>

#include "bodies/waves/paddle.h"
#include "sph/probes/gauges.h"
#include "sph/step/stages.h"

namespace octosph::sph {
namespace {

// Each point of a gauge samples a short line around where it last found the surface. The lengths are in spacings.
constexpr int GAUGE_SAMPLES = 12;
constexpr double GAUGE_PITCH = 0.5;
constexpr double GAUGE_REACH = GAUGE_SAMPLES * GAUGE_PITCH / 2;

class PaddleGauges final : public Stage {
 public:
  explicit PaddleGauges(const StageContext& context)
      : coordinates_(context.problem.units.coordinates),
        solids_(context.boundary.solids),
        sampler_(context.particles, context.boundary) {
    for (const PaddleGauge& gauge : context.problem.paddle_gauges)
      gauges_.push_back({gauge, std::vector<double>(gauge.points.size())});
  }

  void after_step(double seconds, const FlowMeasures& /*flow*/) override {
    const bool is_first = time_ == 0;
    time_ += seconds;
    for (Tracked& gauge : gauges_) {
      // A program may have taken the solid over.
      bodies::Paddle* paddle = solids_.paddle(gauge.place.solid);
      if (paddle == nullptr) continue;
      const double elevation = read(gauge, *paddle);
      if (is_first) gauge.still_elevation = elevation;
      paddle->sense(time_, elevation - gauge.still_elevation);
    }
  }

  void serialize(checkpoint::Archive& archive) override {
    archive("paddles.time", time_);
    archive.require(time_ >= 0 && std::isfinite(time_), "paddles.time");
    for (Tracked& gauge : gauges_) {
      const std::string name = "paddles." + std::to_string(gauge.place.solid);
      archive.each(name + ".elevations", gauge.elevations, std::identity{});
      archive(name + ".still", gauge.still_elevation);
      const auto is_finite = [](double number) { return std::isfinite(number); };
      archive.require(is_finite(gauge.still_elevation) && std::ranges::all_of(gauge.elevations, is_finite), name);
      if (bodies::Paddle* paddle = solids_.paddle(gauge.place.solid)) paddle->serialize(archive, name + ".absorption");
    }
  }

 private:
  struct Tracked {
    PaddleGauge place;
    std::vector<double> elevations;  // At each point.
    double still_elevation = 0;
  };

  // The mean over its points. Their lines lean with a flap, and stay clear of the bed.
  double read(Tracked& gauge, const bodies::Paddle& paddle) {
    const double spacing = coordinates_.spacing();
    const double depth = gauge.place.depth;
    const auto [offset, lean] = paddle.face_at(time_);
    const bodies::PaddleSite& site = paddle.site();
    std::vector<Position> positions;
    for (std::size_t point = 0; point < gauge.elevations.size(); ++point) {
      double& bottom = gauge.elevations[point];
      bottom = std::clamp(bottom - GAUGE_REACH * spacing, -depth, depth);
      for (int sample = 0; sample < GAUGE_SAMPLES; ++sample) {
        const double height = bottom + (sample + 0.5) * GAUGE_PITCH * spacing;
        positions.push_back(coordinates_.position(gauge.place.points[point] + height * site.up +
                                                  (offset + lean * height) * site.direction));
      }
    }
    const std::vector<Sample> samples = sampler_.sample(positions);
    for (std::size_t index = 0; index < samples.size(); ++index)
      gauge.elevations[index / GAUGE_SAMPLES] += samples[index].fill * GAUGE_PITCH * spacing;
    return std::accumulate(gauge.elevations.begin(), gauge.elevations.end(), 0.0) / double(gauge.elevations.size());
  }

  Coordinates coordinates_;
  MovingSolids& solids_;
  Gauges sampler_;
  std::vector<Tracked> gauges_;
  double time_ = 0;
};

}  // namespace

std::unique_ptr<Stage> paddle_stage(const StageContext& context) {
  return context.problem.paddle_gauges.empty() ? nullptr : std::make_unique<PaddleGauges>(context);
}

}  // namespace octosph::sph
