// Arrays that pass between a simulation and its caller, on the host or on a CUDA device.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "octosph/vec3.h"

namespace octosph {

enum class Number { float32, float64, uint32 };

/// Rows of x, y and z in the caller's memory.
struct VectorsView {
  VectorsView() = default;
  VectorsView(std::span<const Vec3> vectors) : data(vectors.data()), count(vectors.size()) {}
  VectorsView(const std::vector<Vec3>& vectors) : VectorsView(std::span(vectors)) {}

  const void* data = nullptr;
  std::size_t count = 0;
  Number number = Number::float64;
  std::array<std::ptrdiff_t, 2> strides{3, 1};  ///< In numbers: from row to row, and along a row.
  std::optional<int> cuda_device{};             ///< Without it, the memory is the host's.
};

/// A byte for each particle. Those that are not zero choose it.
struct MaskView {
  const void* data = nullptr;
  std::size_t count = 0;
  std::ptrdiff_t stride = 1;
  std::optional<int> cuda_device{};
};

/// The arrays of a Frame.
enum class ParticleField { ids, positions, velocities, densities, pressures, materials, foam };

/// Packed rows, which are complete and stay as they are, even once the simulation is gone.
struct DeviceArray {
  std::shared_ptr<void> data;
  std::size_t count = 0;
  std::size_t columns = 1;
  Number number = Number::float32;
  std::optional<int> cuda_device{};
};

}  // namespace octosph
