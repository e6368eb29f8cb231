// Points on a solid's surface, over which a pressure adds up to the load on it.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "core/coordinates.h"
#include "geometry/panel.h"
#include "octosph/scene.h"

namespace octosph::walls {

/// In spacings, and in the frame of the solid's facets in walls/walls.h.
struct SurfacePoint {
  float3 place;
  float3 area;  ///< Points away from the wall, to where liquid would be.
};

/// Points about `pitch` spacings apart on one solid, or none if that takes more than `most_points`. The first four
/// arguments are those of `build_walls`. On a closed surface a uniform pressure gives no force or torque, and a linear
/// one gives Archimedes' force. A container or a sheet has two points at each place, with opposite areas. A solid that
/// spans a period has points on one period of its length, and a prism on one spacing of it. The points follow a Morton
/// curve.
std::vector<SurfacePoint> surface_points(const Scene& scene, const std::vector<geometry::TriangleMesh>& surfaces,
                                         const Coordinates& coordinates, const std::map<uint, Vec3>& anchors,
                                         uint solid, double pitch, std::size_t most_points);

/// The same surface as panels, in meters and in the scene's pose, or no value if that takes more than `most_panels`.
/// A solid that cannot move has them only within the scene's bounds.
std::optional<std::vector<geometry::Panel>> surface_panels(const Scene& scene, const Solid& solid,
                                                           const geometry::TriangleMesh& surface, double pitch,
                                                           std::size_t most_panels);

}  // namespace octosph::walls
