// The files of the pressure and the shear on solids' surfaces.
#pragma once

#include "formats/vtu.h"
#include "octosph/simulation.h"
#include "run/frame_series.h"
#include "run/sampler.h"
#include "sph/probes/stress_meter.h"

namespace octosph::runner {

class StressWriter {
 public:
  /// It goes on from the simulation's time, with so many frames written. Without a manifest it only measures.
  StressWriter(Manifest* manifest, const Simulation& simulation, std::uint64_t frames);
  StressWriter(const StressWriter&) = delete;
  StressWriter& operator=(const StressWriter&) = delete;

  /// As those of `Sampler`.
  void before_step(double end);
  void after_step(double end) { frames_.after_step(end); }

  [[nodiscard]] std::uint64_t frames() const { return frames_.count(); }

  void finish(const std::function<void(const std::string&)>& on_warning) { series_.write_index(on_warning); }

 private:
  void write(std::ostream& stream, std::span<const Pose> poses) const;

  const Simulation& simulation_;
  sph::StressMeter& meter_;
  scene::Schedule times_;
  std::vector<formats::PolygonCells> surfaces_;  // In the scene's poses.
  FrameSeries series_;
  Sampler<std::vector<Pose>> frames_;  // Last, since it writes the first frame at once.
};

}  // namespace octosph::runner
