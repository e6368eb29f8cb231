// Meshes for the benchmarks, as OBJ files.
#pragma once

#include <filesystem>

namespace octosph {

/// A bumpy ring in the middle of the unit cube.
void write_ring(const std::filesystem::path& file, double triangles);

/// An open cup of 2,000 triangles that stands on the origin.
void write_cup(const std::filesystem::path& file, double radius, double height);

}  // namespace octosph
