// Finds the viscosity that suits each particle's stress after a viscous solve. The stress is the virial of that solve's
// own forces. Unlike the rate of shear, it is smooth across the edge of a plug and between two liquids.
#pragma once

#include "sph/kernel/symmetric_matrix.h"
#include "sph/viscosity/herschel_bulkley.h"
#include "sph/viscosity/shear.h"

BEGIN_SHARED(sph)

// One particle's excess counts as no more than this.
CONSTANT float MOST_EXCESS = 30.0f;

PAIR_PASS(FindViscosities)
  Space space;
  BoundaryState boundary;
  READS(Local) locals;
  READS(Attributes) attributes;
  READS(FlowCurve) curves;
  READS(Velocity) predictions;
  READS(Velocity) directions;  // The predictions, as ShearTurn gives them.
  READS(Spin) spins;
  READS(uint4) solids;
  READS(uint) first_contacts;
  READS(BoundaryContact) listed;
  READS(BodyState) body_states;
  WRITES(Velocity) renewed;  // The predictions with their new viscosities.
  AT_NEIGHBORS((directions, spins))
  REDUCES(1, 0)  // The square of the share by which the viscosity was too high.

  struct Pairs {
    WIDE(Local) local;
    WIDE(Velocity) velocity;
    WIDE(Spin) spin;
    real3 normal;
    real3 shear;  // Each entry is added to its mirror's.
    real3 couple;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.velocity = gather(directions, i);
    pairs.spin = gather(spins, i);
    return pairs;
  }

  INLINED void add_virial(INOUT(Pairs) pairs, real3 force, real3 lever) {
    pairs.normal += diagonal_of(force, lever);
    pairs.shear += off_diagonal_of(force, lever) + off_diagonal_of(lever, force);
    pairs.couple += cross(force, lever);
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    real3 offset = local_offset(space, pairs.local, gather(locals, j));
    real3 force = pair_shear(space, offset, pairs.velocity, pairs.spin, gather(directions, j), gather(spins, j));
    add_virial(pairs, force, 0.5f * offset);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    Velocity prediction = gather(predictions, i);
    FlowCurve curve = curves[material_in(gather(attributes, i))];
    if (!is_newtonian(curve)) {
      for (uint index = first_contacts[i]; is_contact_of(boundary, listed, index, i); index++) {
        BoundaryContact entry = listed[index];
        float3 past = past_wall(solids, body_states, entry, pairs.velocity.value, 1.0f, boundary.dt);
        add_virial(pairs, wall_shear(entry, pairs.spin.value, past), offset_of(entry));
      }
      // The second invariant of the deviator, which is the shear stress in a simple shear.
      float trace = pairs.normal.x + pairs.normal.y + pairs.normal.z;
      float squared = 0.5f * (dot(pairs.normal, pairs.normal) - trace * trace / full_moment(space)) +
                      0.25f * dot(pairs.shear, pairs.shear);
      // Beside a plug, the spins make the two shear stresses differ. The greater bears the load, and so counts.
      float stress = sqrt(max(squared, 0.0f)) + 0.5f * length(pairs.couple);
      float viscosity = next_viscosity(curve, viscosity_in(prediction), stress);
      float excess = clamp(viscosity_in(prediction) / viscosity - 1.0f, 0.0f, float(MOST_EXCESS));
      reduction.sum[0] = excess * excess;
      prediction.viscosity_and_state = with_state(asuint(viscosity), prediction.viscosity_and_state);
    }
    renewed[i] = prediction;
  }
END_PASS

END_SHARED
