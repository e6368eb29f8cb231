#pragma once

#include "tree/builder.h"

namespace octosph::tree {

/// Sorts the particles along a curve and reads the nodes off that order, all on the device.
class DeviceBuilder final : public Builder {
 public:
  using Builder::Builder;

  uint build(const Extent& extent, const ParticleRecords& records, Buffer<Node>& nodes) override;

 private:
  [[nodiscard]] uint* marks() const { return spare_words()[0]; }

  Buffer<uint4> occupied_{device_};
};

}  // namespace octosph::tree
