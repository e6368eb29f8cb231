// Finds each particle's surroundings at its new position, and how fast its neighbors move against it.
#pragma once

#include "sph/particles/step.h"
#include "sph/surface/depth.h"
#include "sph/surface/exposure.h"
#include "sph/surface/volume.h"
#include "sph/viscosity/viscosity.h"

BEGIN_SHARED(sph)

// Where air may be, beyond the usual rule. A survey of particles that have no states yet finds only their fills. The
// next takes any room for air that a lattice could have filled.
CONSTANT uint AIR_AS_USUAL = 0u;
CONSTANT uint AIR_NOWHERE = 1u;
CONSTANT uint AIR_IN_ANY_ROOM = 2u;
CONSTANT float WIDEST_LATTICE_GAP = 1.01f;

// A wall counts as a whole plane even at its edge, so it may not fill a particle beyond this.
CONSTANT float MOST_FILL_BY_WALLS = 1.02f;

CONSTANT float LEAST_ROOM = 0.45f;

// A step may deform the liquid more than it may bring two particles together.
CONSTANT float CLOSING_BY_SHEAR = 0.667f;

PAIR_PASS(SurveyNeighbors)
  Space space;
  Step step;
  float restoring_rate;  // At which a large error of the volume is undone.
  float own_acceleration;
  uint air_rule;
  uint solids_move;
  uint scales_viscosity;
  READS(Local) locals;
  READS(Velocity) velocities;
  READS(Attributes) attributes;
  READS(WallTerms) wall_terms;
  WRITES(Surroundings) surroundings;  // It comes as FindWalls leaves it.
  WRITES(float) viscosity_scales;
  AT_NEIGHBORS((velocities))
  REDUCES(3, 3)

  struct Pairs {
    WIDE(Local) local;
    WIDE(Velocity) velocity;
    real3 slope_of_x;  // The gradient of the velocity's x, and so on.
    real3 slope_of_y;
    real3 slope_of_z;
    real3 unbalance;
    real3 slip;
    real density;
    real flat_weights;
    real fills;
    real air;
    real vapor;
    real moment;
    real squared_slip;
    real squared_parting;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.velocity = gather(velocities, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    WIDE(Velocity) velocity = gather(velocities, j);
    real3 towards = local_offset(space, gather(locals, j), pairs.local);
    real3 slip = velocity.value - pairs.velocity.value;
    real parting = dot(slip, towards) * inverse_length(towards);
    real is_other = is_another_particle(towards);
    real nearness = is_other * flat_weight(space, towards);
    real weight = pair_weight(space, towards);
    real3 gradient = weight * towards;
    pairs.density += is_other * kernel_weight(space, pair_distance(towards));
    pairs.flat_weights += nearness;
    pairs.fills += nearness * last_fill_in(velocity);
    pairs.air += nearness * touched_air(velocity);
    pairs.vapor += touched_vapor(velocity);
    pairs.unbalance += gradient;
    pairs.slip += weight * slip;
    pairs.moment += weight * squared_distance(towards);
    pairs.squared_slip += weight * dot(slip, slip);
    pairs.squared_parting += weight * parting * parting;
    pairs.slope_of_x += slip.x * gradient;
    pairs.slope_of_y += slip.y * gradient;
    pairs.slope_of_z += slip.z * gradient;
  }

  // The change of the linear flow over an offset.
  FUNCTION float3 flow_over(Pairs pairs, float3 offset) {
    return float3(dot(pairs.slope_of_x, offset), dot(pairs.slope_of_y, offset), dot(pairs.slope_of_z, offset));
  }

  FUNCTION float3 jitter_of(Pairs pairs) {
    return (flow_over(pairs, pairs.unbalance) - pairs.slip) * (2.0f / full_conductance(space));
  }

  FUNCTION bool finds_air(Outlook outlook, float pressure, float clearance) {
    if (air_rule == AIR_NOWHERE) return false;
    return (air_rule == AIR_IN_ANY_ROOM && clearance > WIDEST_LATTICE_GAP) ||
           opens_by_itself(outlook, pressure < -own_acceleration, solids_move != 0u);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    Surroundings of_walls = surroundings[i];
    float wall_fill = of_walls.exposure;
    bool wall_has_let_go = of_walls.details != 0u;
    WallTerms wall = gather(wall_terms, i);
    Attributes own = gather(attributes, i);
    if (scales_viscosity != 0u)
      viscosity_scales[i] = of_walls.density > 0.0f ? 1.0f : viscosity_scale(space, pairs.moment);

    float strain_rate = sqrt(pairs.squared_parting);
    float strain = step.dt * strain_rate;
    // The root mean square over the three directions.
    float shear_rate = sqrt(pairs.squared_slip / 3.0f);
    float fill = (1.0f + pairs.flat_weights) / full_flat_weight(space);
    fill = min(fill + wall_fill, max(fill, float(MOST_FILL_BY_WALLS)));
    float mean_fill = (pairs.fills + fill) / (pairs.flat_weights + 1.0f);
    // In a narrow tube, a surface lacks few neighbors but a large share of those that there is room for.
    float room = max(1.0f - wall_fill, float(LEAST_ROOM));
    float3 unbalance = pairs.unbalance + 0.5f * area_in(wall);
    Outlook outlook;
    outlook.fill = max(1.0f - (1.0f - fill) / room, min(fill, float(THIN_FILL)));
    outlook.mean_fill = 1.0f - (1.0f - mean_fill) / room;
    outlook.unbalance = length(unbalance);
    outlook.shear = shear_rate * rsqrt(own_acceleration);
    outlook.density = of_walls.density + self_weight(space) + pairs.density;
    outlook.wall_fill = wall_fill;

    float pressure = pairs.local.pressure;
    float exposure = exposure_of(outlook);
    uint last = pairs.velocity.viscosity_and_state & TOUCHES;
    bool meets_air = pairs.air > 0.0f || last <= SURFACE || wall_has_let_go;
    bool meets_vapor = (last == VAPOR || pairs.vapor > 0.0f) && exposure > 0.0f;
    bool is_vapor = !meets_air && (meets_vapor || pressure < 0.8f * step.cavitation_pressure);
    if (!meets_air && !is_vapor && !finds_air(outlook, pressure, own.clearance)) exposure = 0.0f;
    uint touches = is_vapor ? VAPOR : exposure >= AIRY_EXPOSURE ? AIR : pairs.air > 0.5f ? SURFACE : LIQUID;
    if (fill < STRAY_FILL && abs(pressure) < own_acceleration && air_rule != AIR_NOWHERE)
      exposure = exposure_of(outlook);
    float cover = saturate(1.0f - pairs.air - touched_air(pairs.velocity)) * saturate(1.0f - exposure);

    float error = fill_error(space, mean_fill);
    if (step.phase != RELAXING) error = shown_by_density(space, error, outlook.density, strain, outlook.unbalance);
    float certainty = cover * (1.0f - of_walls.expansion);
    error *= certainty;

    Surroundings around;
    // Thick liquid would answer a fixed rate with a pressure of its viscosity times that rate.
    float viscosity = step.phase == RELAXING ? 0.0f : viscosity_in(pairs.velocity) * wall.inverse_mass;
    around.expansion =
        divergence_for_volume(error, strain_rate, restoring_rate * inertial_share_of(viscosity, step.dt), step.dt) +
        divergence_for_straight_moves(pairs.slope_of_x, pairs.slope_of_y, pairs.slope_of_z, step.dt) +
        certainty * divergence_for_jitter(jitter_of(pairs), unbalance, fill, mean_fill, strain);
    around.exposure = exposure;
    around.details = packed_details(strain, own.clearance < SUPPORT, cover, state_of(fill, touches));
    bool is_drawn_out = dot(flow_over(pairs, unbalance), unbalance) > 0.0f;
    float depth = space.planar != 0.0f ? depth_in_plane(self_weight(space) + pairs.density, of_walls.density, exposure)
                                       : depth_in_space(outlook.fill, exposure, own.clearance, strain, is_drawn_out);
    around.density = with_depth(outlook.density, depth);
    surroundings[i] = around;

    bool is_sealed = compartment_in(own) != 0u;
    reduction.sum[EXPOSED_SUM] = exposure > 0.0f ? 1.0f : 0.0f;
    reduction.sum[SEALED_SUM] = is_sealed ? 1.0f : 0.0f;
    reduction.sum[FILL_ERROR_SUM] = abs(error);
    if (fill >= SPRAY_FILL) reduction.maximum[CLOSING_SPEED_MAXIMUM] = asint(CLOSING_BY_SHEAR * shear_rate);
    reduction.maximum[DENSITY_MAXIMUM] = asint(around.density);
    reduction.maximum[BROKEN_SEAL_MAXIMUM] = is_sealed && exposure > 0.0f ? 1 : 0;
  }
END_PASS

END_SHARED
