// Regular grids of particle sites, each standing for spacing cubed, and the search for those within a shape.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ranks.h"
#include "geometry/region.h"

namespace octosph::fill {

using Site = std::array<std::int64_t, 3>;

/// The sites from `begin` up to, and not including, `end` on each axis.
struct SiteRange {
  Site begin{};
  Site end{};

  [[nodiscard]] double count() const;
};

struct Lattice {
  geometry::Block frame;  ///< Site (0, 0, 0) lies half a pitch from its corner.
  Vec3 pitch;
  SiteRange sites;

  [[nodiscard]] Vec3 position(const Site& site) const;

  /// A range that holds every site within `bounds`.
  [[nodiscard]] SiteRange sites_within(const Box& bounds) const;
};

/// A box's lattice fits from wall to wall. Any other is cubic, and placed so as to come nearest to `volume`.
/// In a planar scene it has one layer, in the middle of the prism.
Lattice lattice_for(const geometry::Region& region, double volume, const Scene& scene);

/// Moves its layers, if they are level, so that one lies half a pitch under the coordinate `level` along `axis`. It
/// then reaches past its region.
void align_to_level(Lattice& lattice, int axis, double level);

/// Some sites of a lattice, numbered with x running fastest.
class SiteSet {
 public:
  /// Rows must be added in order.
  void add_row(const Site& first, std::int64_t length);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::optional<std::uint64_t> number_of(const Site& site) const;
  [[nodiscard]] std::vector<Vec3> positions(const Lattice& lattice, Ranks::Part numbers) const;

 private:
  struct Row {
    Site first;
    std::int64_t length;
    std::uint64_t first_number;
  };

  std::vector<Row> rows_;
  std::uint64_t size_ = 0;
};

struct SiteSearch {
  enum class Outcome { complete, over_limit, too_sparse };

  Outcome outcome = Outcome::complete;
  SiteSet sites;
};

/// The sites of `range` that are inside all of `regions`. Only their surfaces cost time.
SiteSearch find_sites(const Lattice& lattice, const SiteRange& range,
                      const std::vector<const geometry::Region*>& regions, double limit);

}  // namespace octosph::fill
