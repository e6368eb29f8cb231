#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "octosph/backend.h"
#include "octosph/vec3.h"

namespace octosph {

/// The neighbors of point i are indices[offsets[i]] up to indices[offsets[i + 1]], in no stated order.
struct Neighbors {
  std::vector<std::uint64_t> offsets;
  std::vector<std::uint32_t> indices;

  [[nodiscard]] std::span<const std::uint32_t> of(std::size_t point) const {
    return {indices.data() + offsets[point], indices.data() + offsets[point + 1]};
  }
};

/// Exact fixed-radius search with an octree, over any extent. An object keeps its memory between searches.
class NeighborSearch {
 public:
  explicit NeighborSearch(const BackendOptions& options = {});
  NeighborSearch(NeighborSearch&&) noexcept;
  NeighborSearch& operator=(NeighborSearch&&) noexcept;
  ~NeighborSearch();

  /// For each point, every other point at a distance under `radius`. Throws InputError for a non-finite point.
  Neighbors find(std::span<const Vec3> points, double radius);

  [[nodiscard]] DeviceInfo device() const;

  /// The most memory that the searches so far have held on the device at once.
  [[nodiscard]] std::uint64_t peak_memory_bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace octosph
