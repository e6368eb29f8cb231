// The matrices of the first level. The particles are the quadrature points.
#pragma once

#include "sph/kernel/dimensions.h"
#include "sph/multigrid/products.h"
#include "sph/multigrid/with_mass.h"

BEGIN_SHARED(sph)

// It keeps the matrices of sealed liquid clear of rounding.
CONSTANT float LEAST_LEAK = 1e-6f;

TEAM_PASS(IntegrateElements)
  Space space;
  LevelShape shape;
  READS(uint) order;
  READS(Local) pressures;
  READS(Row) rows;
  READS(Element) elements;
  WRITES(Stiffness) stiffnesses;
  WRITES(Corners) magnitudes;
  REDUCES(0, 0)
  ADDS_UP(Stiffness, NEIGHBORHOOD)

  FUNCTION Stiffness part(uint i, Team team) {
    float3 slopes = shares_per_spacing(space, shape);
    Stiffness sum = ZERO(Stiffness);
    uint end = elements[i].end;
    ROLLED for (uint k = elements[i].first + team.member; k < end; k += team.size) {
      uint particle = particle_at(shape, order, k);
      Row row = rows[particle];
      float share = share_on_grid(row);
      Local local = gather(pressures, particle);
      float weight = share / mass_in(local);
      float conductivity = weight * min(conductance_in(row) / full_conductance(space), 1.0f);
      float3 t = shares_of(shape, local);
      float3 x = products_at(t.x);
      float3 y = products_at(t.y);
      float3 z = products_at(t.z);
      float3 along_x =
          conductivity * products_of_slopes(slopes.x) + (share * weight * leak_in(row) + LEAST_LEAK * conductivity) * x;
      float3 along_y = conductivity * products_of_slopes(slopes.y);
      float3 along_z = conductivity * products_of_slopes(slopes.z);
      for (uint yz = 0u; yz < 9u; yz++) {
        float at_y = part_of(y, yz % 3u);
        float at_z = part_of(z, yz / 3u);
        float across = part_of(along_y, yz % 3u) * at_z + at_y * part_of(along_z, yz / 3u);
        float3 along = (at_y * at_z) * along_x + across * x;
        sum.at[3u * yz] += along.x;
        sum.at[3u * yz + 1u] += along.y;
        sum.at[3u * yz + 2u] += along.z;
      }
    }
    return sum;
  }

  FUNCTION void finish(uint i, Stiffness sum) {
    stiffnesses[i] = sum;
    magnitudes[i] = magnitudes_of(sum);
  }
END_PASS

END_SHARED
