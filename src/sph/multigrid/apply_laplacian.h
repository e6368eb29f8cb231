// The left side of the pressure equations, for the corrections of Precondition.
#pragma once

#include "sph/boundary/boundary_contact.h"
#include "sph/multigrid/elements.h"
#include "sph/multigrid/with_mass.h"

BEGIN_SHARED(sph)

PAIR_PASS(ApplyLaplacian)
  Space space;
  BoundaryState boundary;
  float sum_scale;
  uint bodies_yield;
  READS(Local) corrections;
  READS(Row) rows;
  READS(uint) first_contacts;
  READS(BoundaryContact) listed;
  READS(BodyState) body_states;  // The accelerations that the corrections give them.
  WRITES(float) products;
  AT_NEIGHBORS((corrections))
  REDUCES(2, 0)  // The corrections times the residuals, and times the products.
  SCHEDULE(ITERATED)

  struct Pairs {
    WIDE(Local) local;
    real outflow;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(corrections, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    WIDE(Local) other = gather(corrections, j);
    pairs.outflow += pair_weight(space, local_offset(space, other, pairs.local)) *
                     pair_conductivity(other, pairs.local) * (pairs.local.pressure - other.pressure);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    Row row = rows[i];
    float product = 2.0f * pairs.outflow + leak_in(row) * pairs.local.pressure / mass_in(pairs.local);
    if (bodies_yield != 0u) product -= rate_by_moving_walls(boundary, first_contacts, listed, body_states, i, 0.0f);
    products[i] = product;
    reduction.sum[0] = (sum_scale * row.residual) * (sum_scale * pairs.local.pressure);
    reduction.sum[1] = (sum_scale * product) * (sum_scale * pairs.local.pressure);
  }
END_PASS

END_SHARED
