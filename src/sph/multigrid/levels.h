// Builds the coarser levels of sph/multigrid/elements.h from the first, and runs V-cycles on them.
#pragma once

#include <deque>
#include <vector>

#include "core/device.h"
#include "sph/multigrid/elements.h"

namespace octosph::sph {

class Levels {
 public:
  struct Level {
    Device& device;
    LevelShape shape{};
    uint count = 0;
    Buffer<Element> elements{device};
    Buffer<uint> neighbors{device};
    Buffer<Stiffness> stiffnesses{device};
    Buffer<Corners> weights{device};
    Buffer<Corners> right_sides{device};
    Buffer<Corners> solutions{device};
    Buffer<Corners> residuals{device};
    Buffer<Corners> spare{device};
  };

  /// With several `worlds`, a cycle goes no coarser than each of them needs.
  Levels(Device& device, uint worlds) : device_(device), worlds_(worlds) {}
  virtual ~Levels() = default;

  /// Pieces that drift apart may need a few more levels, which should not make the memory grow.
  void reserve(std::size_t levels);

  /// Starts anew, with a first level whose elements the caller lists.
  Level& start(const LevelShape& shape, uint count);

  /// After that. The caller then writes the first level's matrices, with their magnitudes as its `spare`.
  void make_room_on_first() { make_room(0); }

  /// After that. `span` is that of the liquid, in cells.
  virtual void complete(int3 span);

  /// From the first level's right sides to its solutions.
  void solve() { cycle(0); }

  [[nodiscard]] Level& first() { return levels_.front(); }

 protected:
  // What several ranks add. A level's ghosts follow its own elements in its arrays of corners.
  [[nodiscard]] virtual std::optional<uint> fixed_cycle_depth() const { return std::nullopt; }
  virtual uint find_ghosts(std::size_t /*index*/) { return 0; }
  virtual void link_ghosts(std::size_t /*index*/) {}
  virtual void renew_ghosts(std::size_t /*index*/, Corners* /*values*/) {}
  virtual void solve_top(std::size_t index);

  Device& device_;
  std::deque<Level> levels_;  // Those beyond the depth keep their memory for later.

 private:
  Level& add_level(const LevelShape& shape, uint count);
  void make_room(std::size_t index);
  std::vector<uint> count_coarser_levels(int3 span);
  void list_next_level(uint count, bool is_cycled);
  void link(std::size_t index);
  void weigh(std::size_t index);
  void cycle(std::size_t index);
  void relax(std::size_t index, bool starts_at_zero);

  uint worlds_;
  Buffer<uint> parent_marks_{device_};
  Buffer<uint> level_starts_{device_};
  std::size_t depth_ = 0;
  std::size_t cycled_ = 0;  // The levels beyond these only serve to find neighbors.
};

}  // namespace octosph::sph
