#include "geometry/height_grid.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <utility>

namespace octosph::geometry {
namespace {

/// Whether each cell has no data, and is joined to the grid's edge by others like it.
std::vector<bool> margin_of(const HeightGrid& grid) {
  std::vector<bool> margin(grid.heights.size());
  std::vector<std::size_t> front;
  const auto reach = [&](std::size_t cell) {
    if (margin[cell] || !std::isnan(grid.heights[cell])) return;
    margin[cell] = true;
    front.push_back(cell);
  };
  const auto is_at_edge = [&](std::size_t cell) {
    return cell < grid.columns || cell + grid.columns >= margin.size() || (cell + 1) % grid.columns <= 1;
  };
  for (std::size_t cell = 0; cell < margin.size(); ++cell) {
    if (is_at_edge(cell)) reach(cell);
  }
  while (!front.empty()) {
    const std::size_t cell = front.back();
    front.pop_back();
    // One that runs over the end of a row comes to the edge again.
    for (const std::size_t next : {cell - 1, cell + 1, cell - grid.columns, cell + grid.columns}) {
      if (next < margin.size()) reach(next);
    }
  }
  return margin;
}

class TerrainBuilder {
 public:
  explicit TerrainBuilder(const HeightGrid& grid) : grid_(grid), vertices_(grid.heights.size(), NONE) {
    for (std::size_t cell = 0; cell < vertices_.size(); ++cell) {
      const std::size_t row = cell / grid.columns;
      if (!std::isnan(grid.heights[cell]))
        vertices_[cell] = add(double(cell % grid.columns), double(row), grid.heights[cell]);
    }
  }

  /// Between the centers of a cell and of the next in its row and column. It may lie before the first.
  void add_square(std::int64_t column, std::int64_t row) {
    const std::array<Cell, 4> cells{{{column, row}, {column, row + 1}, {column + 1, row + 1}, {column + 1, row}}};
    std::array<std::uint32_t, 4> corners{};
    std::ranges::transform(cells, corners.begin(), [&](Cell cell) { return vertex_of(cell); });
    const auto known = 4 - std::ranges::count(corners, NONE);
    if (known == 4) {
      // The more level diagonal follows a ridge or a ditch.
      const auto [a, b, c, d] = corners;
      if (std::abs(height(a) - height(c)) <= std::abs(height(b) - height(d))) return mesh_.add_quad(a, b, c, d);
      return mesh_.add_quad(b, c, d, a);
    }
    if (known == 0) return;
    double sum = 0;
    for (std::size_t corner = 0; corner < 4; ++corner) {
      if (corners[corner] == NONE) continue;
      sum += height(corners[corner]) + rise(cells[corner], cells[(corner + 1) % 4]) +
             rise(cells[corner], cells[(corner + 3) % 4]);
    }
    const std::uint32_t middle = add(double(column) + 0.5, double(row) + 0.5, sum / double(known));
    for (std::size_t from = 0; from < 4; ++from) {
      const std::size_t to = (from + 1) % 4;
      if (corners[from] == NONE && corners[to] == NONE) continue;
      mesh_.triangles.push_back({middle, corners[from] != NONE ? corners[from] : rim_between(cells[to], cells[from]),
                                 corners[to] != NONE ? corners[to] : rim_between(cells[from], cells[to])});
    }
  }

  TriangleMesh take() { return std::move(mesh_); }

 private:
  using Cell = std::pair<std::int64_t, std::int64_t>;
  static constexpr std::uint32_t NONE = UINT32_MAX;

  [[nodiscard]] double height(std::uint32_t vertex) const { return mesh_.vertices[vertex].z; }

  [[nodiscard]] std::uint32_t vertex_of(Cell cell) const {
    const auto column = std::size_t(cell.first);
    const auto row = std::size_t(cell.second);
    return column < grid_.columns && row < grid_.rows ? vertices_[row * grid_.columns + column] : NONE;
  }

  /// From a cell's center halfway to a neighbor's. Where that has no data, the slope goes on from the other side.
  [[nodiscard]] double rise(Cell from, Cell to) const {
    const double own = height(vertex_of(from));
    if (const std::uint32_t ahead = vertex_of(to); ahead != NONE) return (height(ahead) - own) / 2;
    const std::uint32_t behind = vertex_of({2 * from.first - to.first, 2 * from.second - to.second});
    return behind != NONE ? (own - height(behind)) / 2 : 0;
  }

  std::uint32_t add(double column, double row, double height) {
    mesh_.vertices.push_back(grid_.first + (column * grid_.column_step + row * grid_.row_step) + Vec3{0, 0, height});
    return std::uint32_t(mesh_.vertices.size() - 1);
  }

  std::uint32_t rim_between(Cell known, Cell missing) {
    const Cell sum{known.first + missing.first, known.second + missing.second};
    const auto [entry, is_new] = rim_.try_emplace(sum);
    if (is_new)
      entry->second =
          add(double(sum.first) / 2, double(sum.second) / 2, height(vertex_of(known)) + rise(known, missing));
    return entry->second;
  }

  const HeightGrid& grid_;
  std::vector<std::uint32_t> vertices_;
  std::map<Cell, std::uint32_t> rim_;
  TriangleMesh mesh_;
};

}  // namespace

// The nearest data in each of four directions counts by its inverse distance, which is exact on a plane.
std::size_t fill_voids(HeightGrid& grid) {
  struct Mean {
    double sum = 0;
    double weight = 0;
  };
  const std::vector<bool> margin = margin_of(grid);
  std::vector<std::size_t> voids;
  for (std::size_t cell = 0; cell < margin.size(); ++cell) {
    if (std::isnan(grid.heights[cell]) && !margin[cell]) voids.push_back(cell);
  }
  std::vector<Mean> means(voids.empty() ? 0 : margin.size());
  for (const std::size_t stride : {std::size_t{1}, grid.columns}) {
    for (const std::size_t first : voids) {
      const std::size_t before = first - stride;
      if (std::isnan(grid.heights[before])) continue;
      std::size_t after = first;
      while (std::isnan(grid.heights[after])) after += stride;
      for (std::size_t cell = first; cell < after; cell += stride) {
        for (const auto& [end, distance] : {std::pair(before, cell - before), std::pair(after, after - cell)}) {
          const double weight = double(stride) / double(distance);
          means[cell].sum += weight * grid.heights[end];
          means[cell].weight += weight;
        }
      }
    }
  }
  for (const std::size_t cell : voids) grid.heights[cell] = means[cell].sum / means[cell].weight;
  return voids.size();
}

TriangleMesh surface_of(const HeightGrid& grid) {
  TerrainBuilder builder(grid);
  for (std::int64_t row = -1; row < std::int64_t(grid.rows); ++row) {
    for (std::int64_t column = -1; column < std::int64_t(grid.columns); ++column) builder.add_square(column, row);
  }
  return builder.take();
}

}  // namespace octosph::geometry
