// What a container can hold.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/ranks.h"
#include "fill/obstacles.h"
#include "fill/scene_shapes.h"
#include "octosph/scene.h"

namespace octosph::fill {

/// The volume that liquid is shut into by a container with these open faces, or nothing if it can get out. A period
/// shuts the ends of a box or cylinder that runs through it. An opening with a level or a pressure lets liquid out.
std::optional<double> closed_volume(const Scene& scene, const geometry::Region& container,
                                    std::span<const std::string> open);

struct Overflow {
  std::uint64_t removed = 0;
  std::uint64_t too_many_points = 0;  ///< Given one by one, and so kept, though they do not fit.
};

/// Liquid cannot be compressed, and a lattice may round up. So where a closed container would be overfull, this removes
/// its highest particles from `fluids`, which has this rank's stretch of each of the scene's. `solids` take up room in
/// it. The counts are those of all ranks.
Overflow remove_overflow(const Scene& scene, const geometry::Region& container, double volume,
                         std::span<const Obstacle> solids, std::vector<std::vector<Vec3>>& fluids, Ranks& ranks);

/// Whether much of `fluid` lies in a hollow of a mesh, such as a thick-walled cup's, which is not inside that mesh.
bool lies_in_hollow(const geometry::Region& fluid, const geometry::Region& container, int dimensions);

}  // namespace octosph::fill
