#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "octosph/backend.h"
#include "octosph/vec3.h"

namespace octosph {

/// The neighbors of point or query i are indices[offsets[i]] up to indices[offsets[i + 1]], in no stated order.
struct Neighbors {
  std::vector<std::uint64_t> offsets;
  std::vector<std::uint32_t> indices;

  [[nodiscard]] std::span<const std::uint32_t> of(std::size_t point) const {
    return {indices.data() + offsets[point], indices.data() + offsets[point + 1]};
  }
};

/// Exact search by radius with an octree, over any extent. An object keeps its memory between searches.
/// A search throws InputError for a point or query that is not finite, a radius outside 1e-150 to 1e150, radii that
/// are not one to a point, or radii that differ by a factor of over 1e7.
class NeighborSearch {
 public:
  explicit NeighborSearch(const BackendOptions& options = {});
  NeighborSearch(NeighborSearch&&) noexcept;
  NeighborSearch& operator=(NeighborSearch&&) noexcept;
  ~NeighborSearch();

  /// For each point, every other point at a distance under `radius`.
  Neighbors find(std::span<const Vec3> points, double radius);

  /// For each point, every other point at a distance under the larger of their two radii.
  Neighbors find(std::span<const Vec3> points, std::span<const double> radii);

  /// For each query, every point at a distance under `radius`, even one in the same place.
  Neighbors find(std::span<const Vec3> points, std::span<const Vec3> queries, double radius);

  /// For each query, every point at a distance under the larger of their two radii.
  Neighbors find(std::span<const Vec3> points, std::span<const double> radii, std::span<const Vec3> queries,
                 std::span<const double> query_radii);

  [[nodiscard]] DeviceInfo device() const;

  /// The most memory that the searches so far have held on the device at once.
  [[nodiscard]] std::uint64_t peak_memory_bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace octosph
