// The order of the passes that make a picture.
#pragma once

#include <cmath>
#include <vector>

#include "render/water/floor_passes.h"
#include "render/water/level_set.h"
#include "render/water/painter.h"
#include "render/water/spray.h"

namespace octosph::water {

template <class Machine>
class PainterOn final : public Painter {
 public:
  explicit PainterOn(const Machine& machine) : machine_(machine) {
    std::vector<std::uint8_t> srgb(EncodePixels::LEVELS);
    for (std::size_t level = 0; level < srgb.size(); ++level) {
      const double light = std::min((double(level) + 0.5) / (EncodePixels::LEVELS - 1), 1.0);
      srgb[level] = std::uint8_t(
          std::lround(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055)));
    }
    srgb_.assign(srgb);
  }

  Picture paint(const Shot& shot) override {
    Stage stage{level_set_.build(shot.liquid, shot.solids, shot.absorptions), shot.solids, shot.floor, shot.ceiling};
    light_floor(stage);
    trace(stage, shot.lens);

    const uint pixels = shot.lens.width * shot.lens.height;
    int* mists = nullptr;
    if (shot.liquid.has_foam) {
      mists = zeros_for(list_, pixels);
      machine_.run(ThrowSpray{stage.field, shot.lens, level_set_.particles(), sights_.data(), mists},
                   uint(shot.liquid.particles.size()));
    }
    machine_.run(EncodePixels{sights_.data(), mists, srgb_.data(), room_for(bytes_, 3 * std::size_t(pixels))}, pixels);
    return {shot.lens.width, shot.lens.height, bytes_.read(3 * std::size_t(pixels))};
  }

 private:
  void light_floor(Stage& stage) {
    const uint texels = stage.floor.columns * stage.floor.rows;
    machine_.run(SendPhotons{stage, zeros_for(landed_, 3 * std::size_t(texels))}, texels);
    machine_.run(LightFloor{stage, landed_.data(), room_for(floor_light_, texels)}, texels);
    stage.floor.light = floor_light_.data();
  }

  void trace(const Stage& stage, const Lens& lens) {
    const uint pixels = lens.width * lens.height;
    room_for(sights_, pixels);
    for (int round = 0; round < GuessPixels::ROUNDS; ++round) {
      machine_.run_chosen(GuessPixels{lens, round, sights_.data()}, TracePixels{stage, lens, sights_.data()},
                          lens.tiled_count(), list_);
    }
    machine_.run(MarkRoughPixels{lens, sights_.data(), room_for(rough_, pixels)}, pixels);
    machine_.run_chosen(ChooseRoughSides{lens, rough_.data()},
                        TraceSides{stage, lens, room_for(extra_colors_, 2 * std::size_t(pixels))},
                        2 * lens.tiled_count(), list_);
    machine_.run(AverageRays{rough_.data(), extra_colors_.data(), lens.width, sights_.data()}, pixels);
  }

  Machine machine_;
  LevelSet<Machine> level_set_{machine_};
  Buffer<int> landed_{machine_.device};
  Buffer<FloorLight> floor_light_{machine_.device};
  Buffer<Sight> sights_{machine_.device};
  Buffer<Flag> rough_{machine_.device};
  Buffer<int> list_{machine_.device};  ///< Of what is chosen, and later the mist.
  Buffer<float3> extra_colors_{machine_.device};
  Buffer<std::uint8_t> srgb_{machine_.device};
  Buffer<std::uint8_t> bytes_{machine_.device};
};

}  // namespace octosph::water
