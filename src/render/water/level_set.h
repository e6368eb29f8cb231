// The order of the passes that make a Field.
#pragma once

#include <span>

#include "core/device.h"
#include "octosph/error.h"
#include "render/water/liquid.h"
#include "render/water/patch_passes.h"

namespace octosph::water {

/// Sizes change from frame to frame, and allocating would stall a GPU.
template <class T>
T* room_for(Buffer<T>& buffer, std::size_t count) {
  buffer.reserve(std::max<std::size_t>(count, 1), 0.25);
  return buffer.data();
}

template <class T>
T* zeros_for(Buffer<T>& buffer, std::size_t count) {
  room_for(buffer, count);
  buffer.clear(count);
  return buffer.data();
}

template <class Machine>
class LevelSet {
 public:
  explicit LevelSet(const Machine& machine) : machine_(machine) {}

  /// `absorptions` are by material, for each spacing, or none for the shape alone. The field is valid until the next
  /// call.
  Field build(const Liquid& liquid, const Solids& solids, std::span<const float3> absorptions) {
    count_ = uint(liquid.particles.size());
    room_for(particles_, count_);
    particles_.assign(liquid.particles);
    lay_bricks(liquid);
    Field field{};
    field.bricks = bricks_;
    field.states = zeros_for(states_, brick_count_ + 1);
    spread(liquid, absorptions, field);
    find_bulk(solids, field);
    fill_patches(field);
    return field;
  }

  /// `to` may be `from`.
  template <class T>
  float* blur(const T* from, Buffer<float>& to) {
    const uint rows = brick_count_ * Blur<T>::ROWS;
    for (Buffer<float>* buffer : {&spare_, &other_spare_}) {
      room_for(*buffer, nodes());
      buffer->clear(BRICK_NODES);
    }
    machine_.run(Blur<T>{bricks_, 0, from, spare_.data()}, rows);
    machine_.run(Blur<float>{bricks_, 1, spare_.data(), other_spare_.data()}, rows);
    machine_.run(Blur<float>{bricks_, 2, other_spare_.data(), spare_.data()}, rows);
    to.swap(spare_);
    return to.data();
  }

  [[nodiscard]] uint nodes() const { return (brick_count_ + 1) * BRICK_NODES; }
  [[nodiscard]] uint brick_count() const { return brick_count_; }
  [[nodiscard]] const Particle* particles() const { return particles_.data(); }

 private:
  // Nodes are counted in 31 bits, and rows of patches in 32.
  static constexpr uint MOST_BRICKS = (1u << 25) - 2;

  void lay_bricks(const Liquid& liquid) {
    const uint table = liquid.size.x * liquid.size.y * liquid.size.z;
    bricks_ = {liquid.low, liquid.size, room_for(numbers_, table), room_for(entries_, table + 1)};
    machine_.run(MarkOccupied{bricks_, particles_.data(), zeros_for(occupied_, table)}, count_);
    machine_.run(MarkNeighbors{bricks_, occupied_.data(), zeros_for(wanted_, table)}, table);
    machine_.run(NumberBricks{wanted_.data(), zeros_for(counter_, 1), numbers_.data(), entries_.data()}, table);
    brick_count_ = counter_.read(1)[0];
    if (brick_count_ > MOST_BRICKS) throw Error("the liquid fills too much space for its surface to be made");
  }

  void spread(const Liquid& liquid, std::span<const float3> absorptions, Field& field) {
    if (!absorptions.empty() && count_ > 0) field.absorption = absorptions[liquid.particles.front().material];
    int* tints = nullptr;
    if (!absorptions.empty() && liquid.is_mixed) {
      for (const float3 absorption : absorptions) field.absorption = max(field.absorption, absorption);
      std::vector<float3> shares(absorptions.begin(), absorptions.end());
      for (float3& share : shares) share /= max(field.absorption, all(1e-30f));
      tint_by_material_.assign(shares);
      field.tints = tints = zeros_for(tints_, 3 * std::size_t(nodes()));
    }
    int* foams = liquid.has_foam ? zeros_for(foams_, nodes()) : nullptr;
    field.foams = foams;
    field.masses = zeros_for(masses_, nodes());
    machine_.run(SpreadParticles{bricks_, particles_.data(), tint_by_material_.data(), states_.data(), masses_.data(),
                                 foams, tints},
                 count_);
  }

  void find_bulk(const Solids& solids, Field& field) {
    const float* blurred = blur(field.masses, blurred_);
    field.rooms = room_for(rooms_, nodes());
    machine_.run(FindRoom{bricks_, solids, field.masses, blurred, rooms_.data(), room_for(depths_, nodes())}, nodes());
    float* open_shares = blur(depths_.data(), depths_);
    machine_.run(FindDepths{bricks_, blurred, open_shares, field.rooms, states_.data(), open_shares}, nodes());
    field.depths = depths_.data();
  }

  void fill_patches(Field& field) {
    machine_.run(MarkThinPlaces{bricks_, particles_.data(), field.depths, states_.data()}, count_);
    machine_.run(NumberPatches{states_.data(), zeros_for(counter_, 1), room_for(patch_bricks_, brick_count_)},
                 brick_count_ + 1);
    const std::size_t patches = counter_.read(1)[0];
    machine_.run(
        SpreadNarrowly{bricks_, particles_.data(), field.depths, field.states, zeros_for(sums_, patches * FINE_NODES)},
        count_);
    field.patches = room_for(patches_, patches * PATCH_NODES);
    machine_.run(FillPatches{bricks_, patch_bricks_.data(), field.states, field.depths, field.rooms, sums_.data(),
                             patches_.data(), room_for(signs_, patches * FillPatches::ROWS)},
                 uint(patches) * FillPatches::ROWS);
    field.boxes = room_for(boxes_, patches);
    machine_.run(BoundPatches{bricks_, patch_bricks_.data(), signs_.data(), boxes_.data()}, uint(patches));
  }

  Machine machine_;
  uint count_ = 0;
  uint brick_count_ = 0;
  Bricks bricks_{};
  Buffer<Particle> particles_{machine_.device};
  Buffer<float3> tint_by_material_{machine_.device};
  Buffer<int> counter_{machine_.device};
  Buffer<Flag> occupied_{machine_.device};
  Buffer<Flag> wanted_{machine_.device};
  Buffer<int> numbers_{machine_.device};
  Buffer<int> entries_{machine_.device};
  Buffer<BrickState> states_{machine_.device};
  Buffer<int> masses_{machine_.device};
  Buffer<int> foams_{machine_.device};
  Buffer<int> tints_{machine_.device};
  Buffer<float> blurred_{machine_.device};
  Buffer<float> rooms_{machine_.device};
  Buffer<float> depths_{machine_.device};
  Buffer<float> spare_{machine_.device};
  Buffer<float> other_spare_{machine_.device};
  Buffer<int> patch_bricks_{machine_.device};
  Buffer<int> sums_{machine_.device};
  Buffer<float> patches_{machine_.device};
  Buffer<std::uint16_t> signs_{machine_.device};
  Buffer<PatchBox> boxes_{machine_.device};
};

}  // namespace octosph::water
