// LookAhead between ranks. A sample of each rank's fast particles tries the liquid of all the others.
#pragma once

#include "sph/particles/meetings.h"

namespace octosph::sph {

constexpr uint MOST_VISITORS = 512;
constexpr uint TRIES_BY_A_VISITOR = 8;
constexpr int NO_VISITOR = -1;

struct Visitor {
  Position position;
  float3 velocity;
  int rank;
};

// Picks one from each stretch of the particles, if it finds any.
NATIVE_PASS(PickVisitors)
  float dt;
  uint stretch;
  int rank;
  const Cell* cells;
  const Local* locals;
  const Velocity* velocities;
  const Surroundings* surroundings;
  Visitor* visitors;
  REDUCES(0, 0)

  FUNCTION void run(uint slot, REDUCTION /*reduction*/) const {
    constexpr uint MOST_TRIES = 64;
    Visitor visitor{.position = {}, .velocity = {}, .rank = NO_VISITOR};
    for (uint i = slot * stretch; i < (slot + 1) * stretch && visitor.rank == NO_VISITOR;
         i += stretch / MOST_TRIES + 1) {
      if (looks_ahead(velocities[i].value, surroundings[i], dt))
        visitor = {position_of(cells[i], locals[i]), velocities[i].value, rank};
    }
    visitors[slot] = visitor;
  }
END_PASS

NATIVE_PASS(MeetVisitors)
  Space space;
  float dt;
  uint count;
  const Visitor* visitors;
  const tree::Node* nodes;
  const Cell* cells;
  const Local* locals;
  const Velocity* velocities;
  const Surroundings* surroundings;
  REDUCES(0, 1)

  FUNCTION void run(uint i, REDUCTION reduction) const {
    const Visitor& visitor = visitors[i / TRIES_BY_A_VISITOR];
    const auto speed_to = [&](Sighting seen) {
      if (seen.particle >= count) return 0.0f;
      return meeting_speed(visitor.velocity - velocities[seen.particle].value, seen.offset, surroundings[seen.particle],
                           dt);
    };
    const uint any = min(uint(golden_share(i) * float(count)), count - 1);
    const Sighting alongside{separation(space, position_of(cells[any], locals[any]), visitor.position), any};
    const Sighting ahead =
        sighting_ahead(nodes, cells, locals, space, visitor.position, visitor.velocity, golden_share(i), dt);
    reduction.maximum[CLOSING_SPEED_MAXIMUM] = asint(max(speed_to(alongside), speed_to(ahead)));
  }
END_PASS

}  // namespace octosph::sph
