// Writes the elements that MarkElements counted, and gives each particle its own.
#pragma once

#include "sph/multigrid/elements.h"

BEGIN_SHARED(sph)

PASS(ListElements)
  LevelShape shape;
  uint count;
  uint element_count;
  READS(uint) order;
  READS(Cell) cells;
  READS(uint) numbers;  // The scanned marks.
  WRITES(Element) elements;
  WRITES(uint) owners;  // It means nothing for a particle that has no share on the grid.
  REDUCES(0, 0)

  FUNCTION bool lies_at(uint k, uint3 place) {
    if (k >= count) return false;
    return is_same_place(place, place_of_cell(shape, gather(cells, particle_at(shape, order, k))));
  }

  FUNCTION void run(uint i, REDUCTION reduction) {
    uint next = element_count;
    if (i + 1u < count) next = numbers[i + 1u];
    uint particle = particle_at(shape, order, i);
    owners[particle] = max(next, 1u) - 1u;
    if (next == numbers[i]) return;

    Element element = {place_of_cell(shape, gather(cells, particle)), i, i, 0u, numbers[i]};
    uint stride = 64u;
    while (lies_at(i + stride, element.at)) stride *= 2u;
    for (stride /= 2u; stride > 0u; stride /= 2u) {
      if (lies_at(element.end + stride, element.at)) element.end += stride;
    }
    element.end++;
    elements[numbers[i]] = element;
  }
END_PASS

END_SHARED
