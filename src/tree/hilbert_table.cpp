#include <algorithm>

#include "tree/curve_sort.h"
#include "tree/keys.h"

namespace octosph::tree {
namespace {

// Below `level`, mirrors x if `axis` has that bit, and exchanges the two if not.
void turn(uint& x, uint& axis, uint level) {
  uint below = (1u << level) - 1u;
  uint mirror = (0u - (axis >> level & 1u)) & below;
  uint exchange = (x ^ axis) & (below ^ mirror);
  x ^= mirror | exchange;
  axis ^= exchange;
}

// J. Skilling, "Programming the Hilbert curve" (2004).
uint skilling_key(uint x, uint y, uint z, uint levels) {
  for (uint above = levels; above > 1u; above--) {
    uint level = above - 1u;
    x ^= (0u - (x >> level & 1u)) & ((1u << level) - 1u);
    turn(x, y, level);
    turn(x, z, level);
  }
  uint key = morton_key(x, y, z);
  for (uint shift = 1u; shift < 32u; shift *= 2u) key ^= key >> shift;
  return key;
}

struct Cube {
  uint3 at;
  uint levels;

  [[nodiscard]] uint key() const { return skilling_key(at.x, at.y, at.z, levels); }

  [[nodiscard]] Cube child(uint octant) const {
    return {{2 * at.x + octant / 4, 2 * at.y + octant / 2 % 2, 2 * at.z + octant % 2}, levels + 1};
  }

  // The order of its children, which tells how the curve lies in it.
  [[nodiscard]] uint pose() const {
    uint order = 0;
    for (uint octant = 0; octant < 8; ++octant) order = 8 * order + child(octant).key() % 8;
    return order;
  }
};

}  // namespace

std::vector<uint> hilbert_table() {
  std::vector<Cube> examples{{{0, 0, 0}, 0}};
  std::vector<uint> poses{examples.front().pose()};
  std::vector<uint> table;
  for (std::size_t row = 0; row < examples.size(); ++row) {
    table.resize(table.size() + HILBERT_ROW);
    for (uint n = 0; n < HILBERT_ROW; ++n) {
      const Cube cell = examples[row].child(n / 8).child(n % 8);
      const uint pose = cell.pose();
      const auto cell_row = uint(std::ranges::find(poses, pose) - poses.begin());
      if (cell_row == poses.size()) {
        examples.push_back(cell);
        poses.push_back(pose);
      }
      table[row * HILBERT_ROW + hilbert_column(cell.at.x, cell.at.y, cell.at.z)] =
          cell_row * HILBERT_ROW + cell.key() % HILBERT_ROW;
    }
  }
  return table;
}

}  // namespace octosph::tree
