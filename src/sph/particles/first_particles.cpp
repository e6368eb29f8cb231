#include "sph/particles/first_particles.h"

#include <algorithm>

#include "core/parallel.h"

namespace octosph::sph {
namespace {

constexpr std::size_t PART_SIZE = 1 << 18;
constexpr std::size_t TASK_SIZE = 1 << 15;

}  // namespace

uint FirstParticles::count() const {
  std::size_t sum = 0;
  for (const FirstFluid& fluid : fluids) sum += fluid.points.size();
  return uint(sum);
}

float FirstParticles::top_speed(const Coordinates& coordinates) const {
  float speed = 0;
  for (const FirstFluid& fluid : fluids) {
    const std::size_t distinct = std::min(std::max<std::size_t>(fluid.added_velocities.size(), 1), fluid.points.size());
    for (std::size_t i = 0; i < distinct; ++i)
      speed = max(speed, length(coordinates.in_spacings(fluid.velocity_of(i))));
  }
  return speed;
}

void FirstParticles::for_each_part(const Coordinates& coordinates,
                                   const std::function<void(const HostColumns&, std::uint64_t)>& take) const {
  HostColumns part(columns);
  for (const FirstFluid& fluid : fluids) {
    for (std::size_t first = 0; first < fluid.points.size(); first += PART_SIZE) {
      const std::size_t size = std::min(PART_SIZE, fluid.points.size() - first);
      resize_all(part, size);
      for_blocks(threads, size, TASK_SIZE, [&](std::size_t begin, std::size_t end, int /*thread*/) {
        for (std::size_t i = begin; i < end; ++i) {
          set_particle(part, i, fluid.kind, coordinates.position(fluid.points[first + i]),
                       uint(fluid.first_id + first + i), coordinates.in_spacings(fluid.velocity_of(first + i)));
        }
      });
      take(part, fluid.first_id + first);
    }
  }
}

}  // namespace octosph::sph
