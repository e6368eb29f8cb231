#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "octosph/pose.h"
#include "octosph/vec3.h"

namespace octosph {

/// An optional field, with one number for each particle.
struct ScalarField {
  std::string name;
  std::vector<float> values;
};

/// A deforming solid's mesh at one time, as its scene's pose would have it. The vertices are in its file's order.
struct Deformation {
  std::uint32_t solid = 0;
  std::vector<Vec3> vertices{};
};

/// The liquid at one time, in SI units. Every array has one entry per particle, in ascending order of id.
struct Frame {
  double time = 0;
  std::vector<std::uint32_t> ids;
  std::vector<Vec3> positions;
  std::vector<std::array<float, 3>> velocities;
  std::vector<float> densities;
  std::vector<float> pressures;
  std::vector<std::uint32_t> materials;     ///< Indices into Scene::materials.
  std::vector<Pose> poses{};                ///< One per solid, and not per particle.
  std::vector<float> foam{};                ///< From 0, clear, to 1, white with bubbles. It may be left empty.
  std::vector<ScalarField> scalars{};       ///< The fields that only some scenes have.
  std::vector<Deformation> deformations{};  ///< One per solid that deforms.
  std::vector<Pose> emitter_poses{};        ///< Of each emitter's center, if any moves.
  /// Empty until a run has made more than 4,294,967,295 particles. From then on `ids` has only their low 32 bits.
  std::vector<std::uint64_t> wide_ids{};

  [[nodiscard]] std::size_t size() const { return ids.size(); }
  [[nodiscard]] std::uint64_t id(std::size_t particle) const {
    return wide_ids.empty() ? ids[particle] : wide_ids[particle];
  }
};

}  // namespace octosph
