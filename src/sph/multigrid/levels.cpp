#include "sph/multigrid/levels.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "sph/multigrid/coarsen_elements.h"
#include "sph/multigrid/find_level_starts.h"
#include "sph/multigrid/link_elements.h"
#include "sph/multigrid/list_parents.h"
#include "sph/multigrid/mark_parents.h"
#include "sph/multigrid/prolong_elements.h"
#include "sph/multigrid/relax_elements.h"
#include "sph/multigrid/restrict_elements.h"
#include "sph/multigrid/weigh_nodes.h"

namespace octosph::sph {
namespace {

constexpr double SPARE_ELEMENTS = 0.125;

// A small level's count leaps about, and should not make the memory grow.
constexpr uint LEAST_CAPACITY = 64;

// So few are nearly solved by relaxing.
constexpr uint FEW_ELEMENTS = 30;

// Each element of the top level tries all the others as its neighbors.
constexpr uint MOST_TOP_ELEMENTS = 64;
constexpr int TOP_RELAXATIONS = 3;

void reserve_arrays(Levels::Level& level, uint ghosts) {
  const std::size_t capacity = level.elements.capacity();
  level.neighbors.reserve(capacity * NEIGHBORHOOD);
  level.stiffnesses.reserve(capacity);
  for (Buffer<Corners>* buffer : {&level.weights, &level.right_sides, &level.solutions, &level.residuals, &level.spare})
    buffer->reserve(capacity + ghosts, ghosts > 0 ? SPARE_ELEMENTS : 0);
}

}  // namespace

void Levels::reserve(std::size_t levels) {
  while (levels_.size() < levels) {
    depth_ = levels_.size();
    reserve_arrays(add_level({}, 0), 0);
  }
}

Levels::Level& Levels::start(const LevelShape& shape, uint count) {
  depth_ = 0;
  return add_level(shape, count);
}

void Levels::complete(int3 span) {
  const std::optional<uint> fixed = fixed_cycle_depth();
  cycled_ = 1;
  for (const uint count : count_coarser_levels(span)) {
    // Where no two elements have one parent, each body of liquid lies around one node, and a coarser level adds
    // nothing.
    const uint finer = levels_[depth_ - 1].count;
    const bool is_cycled = fixed ? depth_ < *fixed : finer > FEW_ELEMENTS * worlds_;
    const bool is_enough = finer <= FEW_ELEMENTS || (count == finer && count <= MOST_TOP_ELEMENTS);
    if (is_enough && !(fixed && is_cycled)) break;
    list_next_level(count, is_cycled);
    if (is_cycled) cycled_ = depth_;
  }
  for (std::size_t index = depth_; index-- > 0;) link(index);
  for (std::size_t index = 0; index < cycled_; ++index) weigh(index);
}

Levels::Level& Levels::add_level(const LevelShape& shape, uint count) {
  if (levels_.size() == depth_) levels_.push_back({device_});
  Level& level = levels_[depth_++];
  level.shape = shape;
  level.count = count;
  const std::size_t room = std::max(count, LEAST_CAPACITY);
  level.elements.reserve(room, SPARE_ELEMENTS);
  return level;
}

void Levels::make_room(std::size_t index) { reserve_arrays(levels_[index], find_ghosts(index)); }

// Up to the level that has one element.
std::vector<uint> Levels::count_coarser_levels(int3 span) {
  const uint leaf_count = first().count;
  const uint least = fixed_cycle_depth().value_or(1) - 1;
  if (leaf_count == 0 || (leaf_count <= FEW_ELEMENTS && least == 0)) return std::vector<uint>(least);
  const uint levels = std::max(uint(std::bit_width(uint(span.x | span.y | span.z) >> first().shape.level)), least);
  // One mark more makes the scan give the last level's end.
  const uint marks = levels * leaf_count + 1;
  parent_marks_.reserve(marks, SPARE_ELEMENTS);
  level_starts_.reserve(std::numeric_limits<uint>::digits);
  device_.run(MarkParents{.leaf_count = leaf_count, .leaves = first().elements.data(), .marks = parent_marks_.data()},
              marks);
  device_.timed("Scan", [&] { device_.exclusive_scan(parent_marks_.data(), marks); });
  device_.run(
      FindLevelStarts{.leaf_count = leaf_count, .numbers = parent_marks_.data(), .starts = level_starts_.data()},
      levels + 1);
  std::vector<uint> counts = level_starts_.read(levels + 1);
  std::adjacent_difference(counts.begin(), counts.end(), counts.begin());
  return {counts.begin() + 1, counts.end()};
}

void Levels::list_next_level(uint count, bool is_cycled) {
  Level& fine = levels_[depth_ - 1];
  LevelShape shape = fine.shape;
  ++shape.level;
  Level& coarse = add_level(shape, count);
  device_.run(ListParents{.count = fine.count,
                          .first_mark = (fine.shape.level - first().shape.level) * first().count,
                          .numbers = parent_marks_.data(),
                          .children = fine.elements.data(),
                          .parents = coarse.elements.data()},
              fine.count);
  make_room(depth_ - 1);
  if (!is_cycled) return;
  device_.run(CoarsenElements{.shape = fine.shape,
                              .parents = coarse.elements.data(),
                              .children = fine.elements.data(),
                              .child_stiffnesses = fine.stiffnesses.data(),
                              .stiffnesses = coarse.stiffnesses.data(),
                              .magnitudes = coarse.spare.data()},
              count);
}

void Levels::link(std::size_t index) {
  Level& level = levels_[index];
  const bool is_top = index + 1 == depth_;
  device_.run(LinkElements{.shape = level.shape,
                           .top_count = is_top ? level.count : 0,
                           .elements = level.elements.data(),
                           .parents = is_top ? nullptr : levels_[index + 1].elements.data(),
                           .parent_neighbors = is_top ? nullptr : levels_[index + 1].neighbors.data(),
                           .neighbors = level.neighbors.data()},
              level.count * NEIGHBORHOOD);
}

// The ghosts come last, since a level finds its neighbors through its parents' own.
void Levels::weigh(std::size_t index) {
  Level& level = levels_[index];
  link_ghosts(index);
  renew_ghosts(index, level.spare.data());
  device_.run(WeighNodes{.is_flat = is_flat_level(level.shape),
                         .neighbors = level.neighbors.data(),
                         .magnitudes = level.spare.data(),
                         .weights = level.weights.data()},
              level.count);
}

void Levels::solve_top(std::size_t index) {
  for (int done = 0; done < TOP_RELAXATIONS; ++done) relax(index, done == 0);
}

void Levels::cycle(std::size_t index) {
  if (index + 1 == cycled_) return solve_top(index);
  relax(index, true);
  Level& level = levels_[index];
  Level& coarse = levels_[index + 1];
  device_.run(RestrictElements{.shape = level.shape,
                               .parents = coarse.elements.data(),
                               .children = level.elements.data(),
                               .residuals = level.residuals.data(),
                               .right_sides = coarse.right_sides.data()},
              coarse.count);
  cycle(index + 1);
  device_.run(ProlongElements{.shape = level.shape,
                              .elements = level.elements.data(),
                              .stiffnesses = level.stiffnesses.data(),
                              .right_sides = level.right_sides.data(),
                              .parent_solutions = coarse.solutions.data(),
                              .solutions = level.solutions.data(),
                              .residuals = level.residuals.data()},
              level.count);
  relax(index, false);
}

void Levels::relax(std::size_t index, bool starts_at_zero) {
  Level& level = levels_[index];
  level.residuals.swap(level.spare);
  Corners* last_residuals = starts_at_zero ? level.right_sides.data() : level.spare.data();
  renew_ghosts(index, last_residuals);
  device_.run(RelaxElements{.starts_at_zero = uint(starts_at_zero),
                            .is_flat = is_flat_level(level.shape),
                            .neighbors = level.neighbors.data(),
                            .stiffnesses = level.stiffnesses.data(),
                            .weights = level.weights.data(),
                            .right_sides = level.right_sides.data(),
                            .last_residuals = last_residuals,
                            .solutions = level.solutions.data(),
                            .residuals = level.residuals.data()},
              level.count);
}

}  // namespace octosph::sph
