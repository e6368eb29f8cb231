// Moves a frame's particles between ranks. A rank's piece of a frame is the particles of one range of ids, so the
// pieces in the order of the ranks are the whole frame. All ranks have to make each of these calls.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/ranks.h"
#include "octosph/frame.h"

namespace octosph::runner {

class IdRanges {
 public:
  /// They split evenly the particles that the ranks have in `own`, however sparse their ids are.
  IdRanges(Ranks& ranks, const Frame& own);

  /// Trades this rank's particles for all those in its range.
  void redistribute(Frame& own) const;

 private:
  Ranks& ranks_;
  std::vector<std::uint64_t> starts_;  ///< Of the range of each rank but the first.
};

/// Particles with the same id keep their order.
void sort_by_id(Frame& frame);

/// The first rank visits every rank's piece in turn, and holds one at a time.
void visit_pieces_on_first(Ranks& ranks, const Frame& piece, const std::function<void(const Frame&)>& visit);

/// The whole frame on the first rank, and one with no particles on the others.
Frame join_pieces_on_first(Ranks& ranks, const Frame& piece);

}  // namespace octosph::runner
