#include "mesh_files.h"

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <numbers>

#include "octosph/vec3.h"

namespace octosph {
namespace {

constexpr double TURN = 2 * std::numbers::pi;

// Each row is a closed loop. Reading the file merges vertices that coincide.
template <class Place>
void write_loops(const std::filesystem::path& file, int rows, int columns, const Place& place_of) {
  std::ofstream stream(file);
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Vec3 place = place_of(row, TURN * column / columns);
      stream << fmt::format("v {:.7f} {:.7f} {:.7f}\n", place.x, place.y, place.z);
    }
  }
  const auto vertex = [columns](int row, int column) { return row * columns + column % columns + 1; };
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      stream << fmt::format("f {0} {1} {2}\nf {0} {2} {3}\n", vertex(row, column), vertex(row, column + 1),
                            vertex(row + 1, column + 1), vertex(row + 1, column));
    }
  }
}

}  // namespace

void write_ring(const std::filesystem::path& file, double triangles) {
  const int side = int(std::sqrt(triangles / 2));
  write_loops(file, side, side, [side](int row, double across) {
    const double around = TURN * (row % side) / side;
    const double tube = 0.1 + 0.01 * std::sin(9 * around) * std::sin(5 * across);
    const double out = 0.3 + tube * std::cos(across);
    return Vec3{0.5 + out * std::cos(around), 0.5 + tube * std::sin(across), 0.5 + out * std::sin(around)};
  });
}

void write_cup(const std::filesystem::path& file, double radius, double height) {
  constexpr int SIDES = 80;
  constexpr int BANDS = 12;
  write_loops(file, 1 + BANDS, SIDES, [&](int row, double angle) {
    return row == 0 ? Vec3{} : Vec3{radius * std::cos(angle), height * (row - 1) / BANDS, radius * std::sin(angle)};
  });
}

}  // namespace octosph
