// The files of one grid or map.
#pragma once

#include <optional>

#include "run/frame_series.h"
#include "run/output_names.h"
#include "run/sampler.h"
#include "sph/probes/field_sampler.h"

namespace octosph::runner {

class FieldWriter {
 public:
  using Warn = std::function<void(const std::string&)>;

  /// It goes on from `now`, with so many frames written and with that history. Without a manifest it only samples.
  FieldWriter(Manifest* manifest, const Scene& scene, GridFiles files, sph::FieldSampler& sampler, std::uint64_t frames,
              const sph::FieldHistory& history, double now);
  FieldWriter(const FieldWriter&) = delete;
  FieldWriter& operator=(const FieldWriter&) = delete;

  /// As those of `Sampler`.
  void before_step(double end);
  void after_step(double end);

  [[nodiscard]] std::uint64_t frames() const { return frames_ ? frames_->count() : 0; }

  /// Completes the index and the statistics. `on_warning` hears of files that another program keeps in use.
  sph::FieldHistory finish(const Warn& on_warning);

 private:
  void add_to_statistics(double now);
  void write_image(std::ostream& stream, const sph::SampledFields& fields) const;
  void write_raster(std::ostream& stream, const sph::SampledField& field) const;

  Manifest* manifest_;
  GridFiles files_;
  const FieldGrid& grid_ = *files_.grid;
  sph::FieldSampler& sampler_;
  double duration_;
  std::vector<std::string_view> scalars_;
  FrameSeries series_;
  std::optional<Sampler<sph::SampledFields>> frames_;
};

}  // namespace octosph::runner
