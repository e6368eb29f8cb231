// Samples the liquid on a grid or a map, and keeps the means and maxima over time. Nothing here changes a run.
#pragma once

#include <string>
#include <vector>

#include "sph/boundary/boundary.h"
#include "sph/probes/add_to_tallies.h"
#include "sph/probes/measures.h"
#include "sph/probes/sample.h"

namespace octosph::sph {

struct SampledField {
  std::string name;
  int components = 1;
  std::vector<float> values{};  ///< In SI units, for each place in turn.
};

using SampledFields = std::vector<SampledField>;

/// All that the statistics of one grid or map carry on.
struct FieldHistory {
  std::uint64_t samples = 0;
  double seconds = 0;
  std::vector<Tally> tallies{};

  void serialize(checkpoint::Archive& archive, const std::string& prefix);
};

/// It takes memory on the device only once it is used.
class FieldSampler {
 public:
  FieldSampler(const SampleLattice& lattice, const Units& units, Particles& particles, const Boundary& boundary);

  [[nodiscard]] const SampleLattice& lattice() const { return lattice_; }

  /// The fields now. A grid has one for each of the particles' scalars, which this names.
  SampledFields read(std::span<const std::string_view> scalars);

  /// Lets the fields as they are now count for so many seconds.
  void add_to_history(std::size_t scalars, double seconds);

  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] FieldHistory history() const;
  /// Throws InputError if it is of another lattice.
  void go_on_from(const FieldHistory& history, std::size_t scalars);

  /// NAME_mean of each field, and NAME_max of each but the velocity. A map adds its last depth. The history must have a
  /// sample.
  [[nodiscard]] SampledFields statistics(const FieldHistory& history, std::span<const std::string_view> scalars) const;

 private:
  [[nodiscard]] uint channels(std::size_t scalars) const;
  void sample(std::size_t scalars);
  void add_up_columns();
  [[nodiscard]] SampledFields fields_of(std::span<const float> values, std::span<const std::string_view> scalars) const;

  SampleLattice lattice_;
  const Units& units_;
  Particles& particles_;
  const Boundary& boundary_;
  std::uint64_t sample_count_ = 0;
  double seconds_ = 0;
  Buffer<Position> positions_{particles_.device};
  Buffer<Sample> samples_{particles_.device};
  Buffer<float> values_{particles_.device};
  Buffer<Tally> tallies_{particles_.device};
};

}  // namespace octosph::sph
