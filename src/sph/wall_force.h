// Sums what the liquid does to one solid: the opposite of what that solid's contacts do to the particles.
#ifndef OCTOSPH_SPH_WALL_FORCE_H
#define OCTOSPH_SPH_WALL_FORCE_H

#include "sph/pressure.h"
#include "sph/viscosity.h"
#include "sph/wall_contacts.h"

BEGIN_SHARED

PASS(WallForce)
  Space space;
  Step timing;
  uint solid;
  READS(uint4) solids;
  READS(uint4) cells;
  READS(uint4) places;
  READS(uint4) velocities;
  READS(uint4) details;
  TALLIES(3, 0)  // The force times dt squared, which is of a size that sums well.

  FUNCTION Contact if_own(Contact contact) {
    if (contact.wall.solid != solid) contact.novelty = 0.0f;
    return contact;
  }

  FUNCTION void run(uint i, TALLY tally) {
    if (clearance_in(gather(details, i)) >= MIRROR_REACH) return;
    uint4 place = gather(places, i);
    uint4 velocity = gather(velocities, i);
    Position position = position_in(gather(cells, i), place);
    Contacts touching = contacts_at(solids, space, position);
    float3 gradient = contact_gradient(if_own(touching.first), touching.second, touching.third) +
                      contact_gradient(if_own(touching.second), touching.first, touching.third) +
                      contact_gradient(if_own(touching.third), touching.first, touching.second);
    float3 force = wall_pressure_force(gradient, asfloat(place.w)) +
                   wall_viscous_force(gradient, touching.first.wall.gap, vector_in(velocity), viscosity_in(velocity));
    force *= -timing.dt * timing.dt;
    tally.sum[0] = force.x;
    tally.sum[1] = force.y;
    tally.sum[2] = force.z;
  }
END_PASS

END_SHARED

#endif
