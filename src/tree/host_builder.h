#pragma once

#include <vector>

#include "tree/builder.h"

#include "tree/host_tree.h"

namespace octosph::tree {

/// Reads the positions back, builds a HostTree over them and uploads it whole. It leaves the particles in depth-first
/// order, which is the order in which the next build inserts them.
class HostBuilder final : public Builder {
 public:
  /// Roughly what a particle costs beyond the device builder's needs, at four nodes each.
  static constexpr std::uint64_t DEVICE_BYTES_PER_PARTICLE = 240;
  static constexpr std::uint64_t HOST_BYTES_PER_PARTICLE = 600;

  using Builder::Builder;

  uint build(const Extent& extent, const ParticleRecords& records, Buffer<Node>& nodes) override;
  const uint* curve_order(const Extent& extent, const Buffer<uint4>& cells) override;

 private:
  [[nodiscard]] uint* fourth_spare_words() const override { return spare_words_.data(); }
  void read_positions_back(const ParticleRecords& records);
  void lay_out(uint number);
  void upload_positions_and_tree(const ParticleRecords& records, Buffer<Node>& nodes);

  Buffer<uint> spare_words_{device_};  // The order is in use between builds.
  std::vector<uint4> cells_;
  std::vector<uint4> locals_;
  std::vector<Vec3> points_;     // Of the particles that stay, in cells.
  std::vector<uint> stored_at_;  // For each point, the index of its records.
  HostTree tree_;
  std::vector<uint> depth_first_;  // Indices of records.
  std::vector<Node> nodes_;        // The tree's node n is at ROOT + n.
  std::vector<uint4> ordered_;
};

}  // namespace octosph::tree
