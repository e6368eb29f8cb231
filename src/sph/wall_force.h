// Sums what the liquid does to one solid: the opposite of what that solid's contacts do to the particles.
#ifndef OCTOSPH_SPH_WALL_FORCE_H
#define OCTOSPH_SPH_WALL_FORCE_H

#include "sph/stress_correction.h"
#include "sph/wall_friction.h"

BEGIN_SHARED

PASS(WallForce)
  Space space;
  Step timing;
  uint solid;
  READS(uint4) solids;
  READS(Liquid) liquids;
  READS(uint4) cells;
  READS(uint4) places;
  READS(uint4) velocities;
  READS(uint4) details;
  READS(uint4) lacks;
  TALLIES(3, 0)  // The force times dt squared, which is of a size that sums well.

  FUNCTION float3 if_own(Contact contact, float3 gradient) {
    return (contact.wall.solid == solid ? 1.0f : 0.0f) * gradient;
  }

  FUNCTION void run(uint i, TALLY tally) {
    uint4 detail = gather(details, i);
    if (clearance_in(detail) >= MIRROR_REACH) return;
    uint4 place = gather(places, i);
    Contacts touching = contacts_at(solids, space, position_in(gather(cells, i), place));
    ContactGradients own = gradients_of(touching);
    float lack = lack_at_wall(gather(lacks, i), asfloat(place.w), sum_of(own));
    own.first = if_own(touching.first, own.first);
    own.second = if_own(touching.second, own.second);
    own.third = if_own(touching.third, own.third);
    Slider slider = slider_in(place, gather(velocities, i), liquids[detail.x].inverse_mass);
    float3 force = wall_pressure_force(sum_of(own), slider.pressure + lack) +
                   wall_friction(solids, slider, touching, own, timing.dt);
    force *= -timing.dt * timing.dt;
    tally.sum[0] = force.x;
    tally.sum[1] = force.y;
    tally.sum[2] = force.z;
  }
END_PASS

END_SHARED

#endif
