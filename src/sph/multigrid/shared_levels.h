// The levels of particles that several ranks share. The cycle is the same as on one, but for rounding.
//
// - The fine levels have no element with two owners. A rank keeps ghosts of the other ranks' elements beside its own.
// - The next level is gathered. Matrices and right sides are sums, so those of an element with several owners are
// added.
//   Every rank then has that level and all coarser ones whole.
#pragma once

#include "domain/decomposition.h"
#include "sph/multigrid/levels.h"

namespace octosph::sph {

class SharedLevels final : public Levels {
 public:
  SharedLevels(Device& device, Ranks& ranks, domain::Decomposition& decomposition)
      : Levels(device, 1), ranks_(ranks), decomposition_(decomposition) {}

  void complete(int3 span) override;

 private:
  struct Ghosts {
    Ghosts(Device& device, Ranks& ranks) : routes(device, ranks), own_cells(device), cells(device) {}

    domain::Routes routes;
    Buffer<uint4> own_cells;  // The first of each element.
    Buffer<uint4> cells;
  };

  [[nodiscard]] uint fine_levels() const { return decomposition_.stretches().level; }
  [[nodiscard]] std::optional<uint> fixed_cycle_depth() const override { return fine_levels() + 1; }
  uint find_ghosts(std::size_t index) override;
  void link_ghosts(std::size_t index) override;
  void renew_ghosts(std::size_t index, Corners* values) override;
  void solve_top(std::size_t index) override;

  template <class Part>
  std::vector<Part> gathered_sums(const Buffer<Part>& own_parts);

  Ranks& ranks_;
  domain::Decomposition& decomposition_;
  std::deque<Ghosts> ghosts_;
  Levels gathered_{device_, 1};
  std::vector<std::uint64_t> part_counts_;  // Each rank's elements on the level that is gathered.
  std::vector<uint> wholes_;                // For each of those parts, its element on the gathered level.
};

}  // namespace octosph::sph
