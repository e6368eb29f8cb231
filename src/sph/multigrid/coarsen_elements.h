// The Galerkin matrices of the next level.
#pragma once

#include "sph/multigrid/products.h"

BEGIN_SHARED(sph)

TEAM_PASS(CoarsenElements)
  LevelShape shape;  // The children's.
  READS(Element) parents;
  READS(Element) children;
  READS(Stiffness) child_stiffnesses;
  WRITES(Stiffness) stiffnesses;
  WRITES(Corners) magnitudes;
  REDUCES(0, 0)
  SCHEDULE(BATCHED)
  ADDS_UP(Stiffness, NEIGHBORHOOD)

  // For a child that reaches from `low` to `high` in its parent.
  FUNCTION float3 in_parent(float3 row, float low, float high) {
    float3 mixed = float3(2.0f * (1.0f - low) * (1.0f - high), low + high - 2.0f * low * high, 2.0f * low * high);
    return row.x * products_at(low) + row.y * mixed + row.z * products_at(high);
  }

  FUNCTION Stiffness part(uint i, Team team) {
    Stiffness sum = ZERO(Stiffness);
    uint end = parents[i].end;
    ROLLED for (uint child = parents[i].first + team.member; child < end; child += team.size) {
      Stiffness own = child_stiffnesses[child];
      float3 low = side_in_parent(shape, children[child].at, 0u);
      float3 high = side_in_parent(shape, children[child].at, 1u);
      // Each round maps the fastest axis and makes it the slowest, so that three restore the order.
      ROLLED for (uint axis = 0u; axis < 3u; axis++) {
        Stiffness turned = ZERO(Stiffness);
        for (uint k = 0u; k < 9u; k++) {
          float3 row = in_parent(float3(own.at[3u * k], own.at[3u * k + 1u], own.at[3u * k + 2u]), low.x, high.x);
          turned.at[k] = row.x;
          turned.at[k + 9u] = row.y;
          turned.at[k + 18u] = row.z;
        }
        own = turned;
        low = float3(low.y, low.z, low.x);
        high = float3(high.y, high.z, high.x);
      }
      for (uint entry = 0u; entry < NEIGHBORHOOD; entry++) sum.at[entry] += own.at[entry];
    }
    return sum;
  }

  FUNCTION void finish(uint i, Stiffness sum) {
    stiffnesses[i] = sum;
    magnitudes[i] = magnitudes_of(sum);
  }
END_PASS

END_SHARED
