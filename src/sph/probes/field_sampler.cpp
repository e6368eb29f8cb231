#include "sph/probes/field_sampler.h"

#include <cmath>

#include "core/bounds.h"
#include "sph/probes/list_samples.h"
#include "sph/probes/sample_columns.h"
#include "sph/probes/sample_points.h"

namespace octosph::sph {
namespace {

constexpr uint MAP_CHANNELS = 5;

constexpr std::uint64_t SAMPLES_BETWEEN_CARRIES = 256;

}  // namespace

void FieldHistory::serialize(checkpoint::Archive& archive, const std::string& prefix) {
  archive(prefix + ".samples", samples);
  archive(prefix + ".seconds", seconds);
  archive.records(prefix + ".tallies", tallies);
  archive.require(std::isfinite(seconds) && (samples > 0 ? seconds > 0 : seconds == 0), prefix + ".seconds");
}

FieldSampler::FieldSampler(const SampleLattice& lattice, const Units& units, Particles& particles,
                           const Boundary& boundary)
    : lattice_(lattice), units_(units), particles_(particles), boundary_(boundary) {}

uint FieldSampler::channels(std::size_t scalars) const {
  return lattice_.up ? MAP_CHANNELS : FIRST_SCALAR_CHANNEL + uint(scalars);
}

void FieldSampler::sample(std::size_t scalars) {
  const auto count = uint(lattice_.size());
  if (positions_.capacity() == 0) {
    std::vector<Position> positions(count);
    for (uint index = 0; index < count; ++index) positions[index] = units_.coordinates.position(lattice_.point(index));
    positions_.assign(positions);
  }
  values_.reserve(lattice_.size() * channels(scalars));
  if (lattice_.up) {
    const bool is_planar = particles_.space.planar != 0;
    const auto width = float(lattice_.pitch / units_.spacing());
    const Vec3 whole_axes = magnitudes(lattice_.up->direction()) + Vec3{0, 0, is_planar ? 1.0 : 0.0};
    particles_.run(
        SampleColumns{.whole_axes = float3_of(whole_axes),
                      .width = width,
                      .counts = {uint(lattice_.counts[0]), uint(lattice_.counts[1]), uint(lattice_.counts[2])},
                      .area = is_planar ? width : width * width,
                      .edged_axes = float3_of(lattice_.edged_axes),
                      .channels = MAP_CHANNELS,
                      .own_count = particles_.count(),
                      .positions = positions_.data(),
                      .values = values_.data()},
        count);
    if (particles_.ranks.are_several()) add_up_columns();
    return;
  }
  samples_.reserve(count);
  for (std::size_t scalar = 0; scalar == 0 || scalar < scalars; scalar += SCALARS_PER_RECORD) {
    boundary_.run(SamplePoints{.has_scalars = uint(scalars > 0),
                               .positions = positions_.data(),
                               .scalars = scalars > 0 ? particles_.of(field_of_scalar(scalar)) : nullptr,
                               .samples = samples_.data()},
                  count);
    particles_.take_owners_values(positions_.data(), samples_, count);
    particles_.run(ListSamples{.channels = channels(scalars),
                               .first_scalar = FIRST_SCALAR_CHANNEL + uint(scalar),
                               .samples = samples_.data(),
                               .values = values_.data()},
                   count);
  }
}

// A column may hold the liquid of several ranks.
void FieldSampler::add_up_columns() {
  struct Column {
    double depth;
    Vec3 discharge;
  };
  std::vector<float> values = values_.read(lattice_.size() * MAP_CHANNELS);
  std::vector<Column> columns;
  for (std::size_t at = 0; at < values.size(); at += MAP_CHANNELS)
    columns.push_back({values[at], double(values[at]) * Vec3{values[at + 1], values[at + 2], values[at + 3]}});
  particles_.ranks.add_up_members(std::span(columns));
  values.clear();
  for (const auto& [depth, discharge] : columns) {
    const float3 velocity = float3_of(depth > 0 ? discharge / depth : Vec3{});
    values.insert(values.end(), {float(depth), velocity.x, velocity.y, velocity.z, length(velocity)});
  }
  values_.assign(values);
}

SampledFields FieldSampler::fields_of(std::span<const float> values, std::span<const std::string_view> scalars) const {
  SampledFields fields;
  std::size_t first_channel = 0;
  const auto add = [&](std::string_view name, int components, double unit) {
    SampledField& field = fields.emplace_back(SampledField{std::string(name), components});
    field.values.reserve(lattice_.size() * components);
    for (std::size_t at = first_channel; at < values.size(); at += channels(scalars.size())) {
      for (int part = 0; part < components; ++part) field.values.push_back(float(unit * values[at + part]));
    }
    first_channel += components;
  };
  lattice_.up ? add("depth", 1, units_.spacing()) : add("wetness", 1, 1);
  add("velocity", 3, units_.spacing());
  add("speed", 1, units_.spacing());
  if (lattice_.up) return fields;
  add("pressure", 1, units_.pressure(1));
  for (const std::string_view name : scalars) add(name, 1, 1);
  return fields;
}

SampledFields FieldSampler::read(std::span<const std::string_view> scalars) {
  sample(scalars.size());
  return fields_of(values_.read(lattice_.size() * channels(scalars.size())), scalars);
}

void FieldSampler::add_to_history(std::size_t scalars, double seconds) {
  sample(scalars);
  const std::size_t count = lattice_.size() * channels(scalars);
  tallies_.reserve(count);
  ++sample_count_;
  seconds_ += seconds;
  particles_.run(AddToTallies{.channels = channels(scalars),
                              .seconds = float(seconds),
                              .is_first = uint(sample_count_ == 1),
                              .carries_over = uint(sample_count_ % SAMPLES_BETWEEN_CARRIES == 0),
                              .values = values_.data(),
                              .tallies = tallies_.data()},
                 uint(count));
}

FieldHistory FieldSampler::history() const { return {sample_count_, seconds_, tallies_.read(tallies_.capacity())}; }

void FieldSampler::go_on_from(const FieldHistory& history, std::size_t scalars) {
  const std::size_t count = history.samples > 0 ? lattice_.size() * channels(scalars) : 0;
  checkpoint::Archive::require(history.tallies.size() == count, "run.fields");
  sample_count_ = history.samples;
  seconds_ = history.seconds;
  tallies_.assign(history.tallies);
}

SampledFields FieldSampler::statistics(const FieldHistory& history, std::span<const std::string_view> scalars) const {
  const std::vector<Tally>& tallies = history.tallies;
  const auto integral = [&](std::size_t at) { return double(tallies[at].earlier) + tallies[at].recent; };
  std::vector<float> means(tallies.size());
  std::vector<float> maxima(tallies.size());
  std::vector<float> latest(tallies.size());
  for (std::size_t at = 0; at < tallies.size(); ++at) {
    const std::size_t channel = at % channels(scalars.size());
    const double weight = channel == 0 ? history.seconds : integral(at - channel);
    means[at] = weight > 0 ? float(integral(at) / weight) : 0;
    maxima[at] = tallies[at].maximum > NO_MAXIMUM ? tallies[at].maximum : 0;
    latest[at] = tallies[at].latest;
  }
  SampledFields fields = fields_of(means, scalars);
  for (SampledField& field : fields) field.name += "_mean";
  for (SampledField& field : fields_of(maxima, scalars)) {
    if (field.components == 1) fields.push_back({field.name + "_max", 1, std::move(field.values)});
  }
  if (lattice_.up) fields.push_back(std::move(fields_of(latest, scalars).front()));
  return fields;
}

}  // namespace octosph::sph
