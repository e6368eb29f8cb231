#include "sph/probes/gauges.h"

namespace octosph::sph {

std::vector<Sample> Gauges::sample(std::span<const Position> positions, std::optional<CarriedField<Scalars>> scalars) {
  positions_.assign(positions);
  samples_.reserve(positions.size());
  boundary_.run(SamplePoints{.has_scalars = uint(scalars.has_value()),
                             .positions = positions_.data(),
                             .scalars = scalars ? particles_.of(*scalars) : nullptr,
                             .samples = samples_.data()},
                uint(positions.size()));
  particles_.take_owners_values(positions_.data(), samples_, uint(positions.size()));
  return samples_.read(positions.size());
}

std::vector<float> Gauges::pressures_at(std::span<const Position> positions) {
  std::vector<float> pressures;
  for (const Sample& found : sample(positions)) pressures.push_back(found.pressure);
  return pressures;
}

}  // namespace octosph::sph
