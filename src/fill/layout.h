// A scene's shapes, turned into particles and surfaces in meters.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/ranks.h"
#include "geometry/triangle_mesh.h"
#include "octosph/scene.h"

namespace octosph::fill {

/// Each rank has a stretch of each fluid's particles, and all else.
struct Layout {
  std::vector<std::vector<Vec3>> particles;      ///< One list per fluid. Ids follow this order.
  std::vector<geometry::TriangleMesh> surfaces;  ///< One per solid, less its open faces.
  std::uint64_t left_out = 0;                    ///< Liquid that lay inside a solid or over earlier liquid.
  std::vector<std::string> warnings;
  std::vector<std::vector<Vec3>> velocities;  ///< Per fluid: none, or what each particle adds to the fluid's own.
  Ranks* ranks = &Ranks::alone();

  /// These three are of all ranks' particles, so every rank must ask.
  [[nodiscard]] std::uint64_t count_of(std::size_t fluid) const;
  [[nodiscard]] Box liquid_bounds() const;
  [[nodiscard]] std::optional<Vec3> first_particle() const;
};

/// A checkpoint goes on under the rules that its run began with. The first release filled hulls, and let a body start
/// inside a mesh. The numbers are stored.
enum class Rules { first_release = 0, current = 1 };

/// Throws InputError for a bad file, for no liquid and no emitter, and at once for more than `particle_limit`
/// particles on all ranks together.
Layout lay_out(const Scene& scene, std::uint64_t particle_limit, Rules rules = Rules::current,
               Ranks& ranks = Ranks::alone());

/// The `surfaces` of the layout alone.
std::vector<geometry::TriangleMesh> solid_surfaces(const Scene& scene);

/// One per sink, in the world. Throws InputError for a bad file, or a mesh that encloses nothing.
std::vector<geometry::TriangleMesh> sink_surfaces(const Scene& scene);

}  // namespace octosph::fill
