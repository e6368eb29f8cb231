// Sums the pressure over each solid's points, in lanes. A gap that holds no particles has the hydrostatic pressure of
// the liquid around it.
#pragma once

#include "sph/boundary/surface_point.h"

BEGIN_SHARED(sph)

PASS(SumPoints)
  float3 gravity;
  uint lanes;
  float least_gap_pressure;
  READS(uint4) solids;
  READS(uint) first_points;
  READS(LoadPoint) points;
  READS(Rim) rims;
  WRITES(PointReading) readings;
  WRITES(Wrench) partial_sums;
  REDUCES(0, 0)

  FUNCTION Rim whole_rim(uint first) {
    Rim rim = ZERO(Rim);
    for (uint lane_number = first; lane_number < first + lanes; lane_number++) {
      Rim part = rims[lane_number];
      rim.wet += part.wet;
      rim.pressure += part.pressure;
      rim.mass += part.mass;
      rim.dry += part.dry;
      rim.dry_depth += part.dry_depth;
    }
    return rim;
  }

  // A rim that is dry below the liquid's level, as behind a gate, drains the gap.
  FUNCTION float pressure_in_gap(Rim rim, float depth) {
    bool drains = rim.pressure * rim.dry + rim.mass * rim.dry_depth > 0.0f;
    float count = max(rim.wet + (drains ? rim.dry : 0.0f), 1.0f);
    return max((rim.pressure + rim.mass * depth) / count, least_gap_pressure);
  }

  FUNCTION void run(uint i, REDUCTION reduction) {
    Rim rim = ZERO(Rim);
    bool has_rim = false;
    Wrench sum = ZERO(Wrench);
    for (uint at = first_points[i / lanes] + i % lanes; at < first_points[i / lanes + 1u]; at += lanes) {
      PointReading reading = readings[at];
      if ((reading.kind & (WET | IN_GAP)) == 0u) continue;
      LoadPoint own = points[at];
      float3 lever = in_world(solids, own.solid, own.place);
      float pressure = reading.covered_pressure;
      if (reading.kind == IN_GAP) {
        if (!has_rim) rim = whole_rim(i / lanes * lanes);
        has_rim = true;
        pressure = pressure_in_gap(rim, dot(gravity, lever));
        readings[at].covered_pressure = pressure;
      }
      float3 force = -pressure * in_world(solids, own.solid, own.area);
      sum.force += force;
      sum.torque += cross(lever, force);
    }
    partial_sums[i] = sum;
  }
END_PASS

END_SHARED
