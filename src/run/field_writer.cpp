#include "run/field_writer.h"

#include <algorithm>
#include <cmath>

#include "core/bounds.h"
#include "core/file.h"
#include "formats/esri_writer.h"
#include "formats/vti.h"
#include "scene/names.h"

namespace octosph::runner {
namespace {

// A first sample at the very start stands for this long, so that a mean of it alone is that sample.
constexpr double LEAST_SAMPLE_SECONDS = 1e-12;

sph::SampledFields fields_at(const Sample<sph::SampledFields>& sample) {
  sph::SampledFields fields = *sample.after;
  for (std::size_t index = 0; sample.before && index < fields.size(); ++index) {
    std::vector<float>& values = fields[index].values;
    std::ranges::transform((*sample.before)[index].values, values, values.begin(),
                           [&](float before, float after) { return std::lerp(before, after, float(sample.weight)); });
  }
  return fields;
}

}  // namespace

FieldWriter::FieldWriter(Manifest* manifest, const Scene& scene, GridFiles files, sph::FieldSampler& sampler,
                         std::uint64_t frames, const sph::FieldHistory& history, double now)
    : manifest_(manifest),
      files_(files),
      sampler_(sampler),
      duration_(scene.duration),
      scalars_(scene::scalar_names(scene)),
      series_(
          manifest, files_.index(), [this](std::uint64_t frame) { return files_.frame(frame); },
          {scene.output.fps, scene.duration}, frames) {
  sampler_.go_on_from(history, scalars_.size());
  if (history.samples == 0) add_to_statistics(now);
  if (!grid_.frames) return;
  frames_.emplace(
      scene::Schedule{scene.output.fps, scene.duration},
      [this] { return std::make_shared<sph::SampledFields>(sampler_.read(scalars_)); },
      [this](const Sample<sph::SampledFields>& sample) {
        series_.add([&](std::ostream& stream) { write_image(stream, fields_at(sample)); });
      },
      frames, now);
}

void FieldWriter::before_step(double end) {
  if (frames_) frames_->before_step(end);
}

void FieldWriter::after_step(double end) {
  if (frames_) frames_->after_step(end);
  add_to_statistics(end);
}

// Each sample stands for the time since the one before.
void FieldWriter::add_to_statistics(double now) {
  if (!grid_.statistics || now < grid_.start) return;
  const double last = grid_.start + sampler_.seconds();
  const bool may_wait = grid_.rate && sampler_.seconds() > 0 && now < duration_;
  if (may_wait && std::floor(now * *grid_.rate) <= std::floor(last * *grid_.rate)) return;
  sampler_.add_to_history(scalars_.size(), std::max(now - last, LEAST_SAMPLE_SECONDS));
}

sph::FieldHistory FieldWriter::finish(const Warn& on_warning) {
  if (grid_.frames) series_.write_index(on_warning);
  sph::FieldHistory history = sampler_.history();
  if (history.samples == 0 || manifest_ == nullptr) return history;
  const auto write = [&](const std::string& name, const std::function<void(std::ostream&)>& contents) {
    unless_in_use([&] { write_file(manifest_->claim(name), contents); }, on_warning);
  };
  const sph::SampledFields fields = sampler_.statistics(history, scalars_);
  write(files_.statistics(), [&](std::ostream& stream) { write_image(stream, fields); });
  for (const sph::SampledField& field : fields) {
    if (!files_.is_map || std::ranges::count(RASTER_FIELDS, field.name) == 0) continue;
    write(files_.raster(field.name), [&](std::ostream& stream) { write_raster(stream, field); });
  }
  return history;
}

void FieldWriter::write_image(std::ostream& stream, const sph::SampledFields& fields) const {
  const sph::SampleLattice& lattice = sampler_.lattice();
  formats::ImageLayout layout{.corner = lattice.first, .cell = lattice.pitch, .has_values_in_cells = files_.is_map};
  for (int axis = 0; axis < 3; ++axis) {
    const bool has_cells = lattice.up && axis != lattice.up->axis;
    layout.cells[axis] = lattice.counts[axis] - (has_cells ? 0 : 1);
    if (has_cells) layout.corner[axis] -= lattice.pitch / 2;
  }
  std::vector<formats::FloatArray> arrays;
  for (const auto& [name, components, values] : fields) arrays.push_back({name, components, values});
  formats::write_vti(stream, layout, arrays);
}

// Seen from above, east is the upright x, and south the upright z.
void FieldWriter::write_raster(std::ostream& stream, const sph::SampledField& field) const {
  const sph::SampleLattice& lattice = sampler_.lattice();
  const scene::Up up = lattice.up.value_or(scene::Up{});
  const Box plan = up.upright(padded({lattice.first, lattice.point(lattice.size() - 1)}, lattice.pitch / 2));
  const Vec3 east = up.in_world(Vec3{1, 0, 0});
  const Vec3 south = up.in_world(Vec3{0, 0, 1});
  const auto count_along = [&](Vec3 direction) { return lattice.counts[longest_axis(magnitudes(direction))]; };
  const auto offset_along = [&](Vec3 direction, std::size_t steps) {
    const int axis = longest_axis(magnitudes(direction));
    const std::array<std::size_t, 3> strides{1, lattice.counts[0], lattice.counts[0] * lattice.counts[1]};
    return strides[axis] * (direction[axis] > 0 ? steps : lattice.counts[axis] - 1 - steps);
  };
  formats::write_esri_grid(stream,
                           {.columns = count_along(east),
                            .rows = count_along(south),
                            .west = grid_.origin[0] + plan.min.x,
                            .south = grid_.origin[1] - plan.max.z,
                            .cell = lattice.pitch},
                           [&](std::size_t column, std::size_t row) {
                             return field.values[offset_along(east, column) + offset_along(south, row)];
                           });
}

}  // namespace octosph::runner
