// A ray for each pixel, four more where neighbors differ, and then the spray.
#pragma once

#include "render/water/trace.h"

namespace octosph::water {

struct Lens {
  float3 eye;
  float3 right;
  float3 down;
  float3 forward;
  float focal;  ///< In pixels.
  int width;
  int height;

  /// Pixels have their middles on whole numbers.
  [[nodiscard]] INLINED Ray ray(float column, float row) const {
    return {eye, unit(right * (column - 0.5f * float(width - 1)) + down * (row - 0.5f * float(height - 1)) +
                      forward * focal)};
  }

  /// The column, the row and the depth.
  [[nodiscard]] INLINED float3 project(float3 point) const {
    const float3 from_eye = point - eye;
    const float depth = dot(from_eye, forward);
    return {0.5f * float(width - 1) + focal * dot(from_eye, right) / depth,
            0.5f * float(height - 1) + focal * dot(from_eye, down) / depth, depth};
  }

  /// Work goes in tiles of 8 x 4 pixels, whose rays stay together. Those at the rim reach past the picture.
  [[nodiscard]] INLINED uint tiled_count() const { return (width + 7) / 8 * ((height + 3) / 4) * 32; }

  /// -1 past the picture.
  [[nodiscard]] INLINED int tiled_pixel(uint i) const {
    const uint across = (width + 7) / 8;
    const int column = int(i / 32 % across * 8 + i % 8);
    const int row = int(i / 32 / across * 4 + i / 8 % 4);
    return column < width && row < height ? row * width + column : -1;
  }
};

/// Light is shown as it is up to a knee, and bends towards white above it.
INLINED float3 displayed(float3 light) {
  constexpr float KNEE = 0.8f;
  const float3 over = max(light - float(KNEE), all(0));
  return min(light, all(KNEE)) + over * (1 - KNEE) / (over + (1 - KNEE));
}

INLINED Sight sight_through(const Stage& stage, const Lens& lens, int pixel, float right, float down) {
  const int row = pixel / lens.width;
  const Sight sight =
      Tracer(stage, 1 / lens.focal).trace(lens.ray(float(pixel % lens.width) + right, float(row) + down));
  return {displayed(sight.color), sight.distance};
}

struct TracePixels {
  Stage stage;
  Lens lens;
  Sight* sights;

  INLINED void operator()(uint i) const {
    const int pixel = lens.tiled_pixel(i);
    if (pixel >= 0) sights[pixel] = sight_through(stage, lens, pixel, 0, 0);
  }
};

struct ListRoughPixels {
  Lens lens;
  const Sight* sights;
  int* count;
  int* pixels;

  // A smooth slope needs no more rays, so the test is on the second difference.
  [[nodiscard]] INLINED bool bends(int pixel, int stride) const {
    const float3 own = sights[pixel].color;
    return greatest(abs(sights[pixel - stride].color + sights[pixel + stride].color - own * 2.0f) - own * 0.1f) >
           0.025f;
  }

  INLINED void operator()(uint i) const {
    const int pixel = lens.tiled_pixel(i);
    if (pixel < 0) return;
    const int column = pixel % lens.width;
    const int row = pixel / lens.width;
    if ((column > 0 && column < lens.width - 1 && bends(pixel, 1)) ||
        (row > 0 && row < lens.height - 1 && bends(pixel, lens.width))) {
      pixels[add_to(*count, 1)] = pixel;
    }
  }
};

constexpr uint EXTRA_RAYS = 4;

struct TraceExtraRays {
  Stage stage;
  Lens lens;
  const int* pixels;
  float3* colors;

  INLINED void operator()(uint i) const {
    // A turned square, so that each ray has a column and a row of its own.
    const float along = i % 2 == 0 ? 0.4f : -0.4f;
    const bool is_across = i % EXTRA_RAYS < 2;
    colors[i] = sight_through(stage, lens, pixels[i / EXTRA_RAYS], is_across ? along : -along / 2,
                              is_across ? along / 2 : along)
                    .color;
  }
};

struct AverageRays {
  const int* pixels;
  const float3* colors;
  Sight* sights;

  INLINED void operator()(uint i) const {
    float3& color = sights[pixels[i]].color;
    for (uint ray = 0; ray < EXTRA_RAYS; ++ray) color += colors[EXTRA_RAYS * i + ray];
    color /= float(EXTRA_RAYS + 1);
  }
};

/// A foamy particle outside the bulk carries a cloud of specks, which are finer than the simulation.
struct ThrowSpray {
  Field field;
  Lens lens;
  const Particle* particles;
  const Sight* sights;
  int* mists;

  static constexpr uint SPECKS = 10;
  static constexpr float REACH = 1.7f;
  static constexpr float SPECK_RADIUS = 0.075f;
  static constexpr float WIDEST_PIXELS = 6;

  INLINED void operator()(uint i) const {
    const Particle particle = particles[i];
    if (particle.foam == 0) return;
    const float specks = SPECKS * ease(0.1f, 0.7f, unfixed(particle.foam)) *
                         ease(0.3f, -1.5f, field.bricks.sample(field.depths, particle.at));
    for (uint speck = 0; float(speck) < specks; ++speck) {
      const uint seed = 4 * (particle.seed * SPECKS + speck);
      const float3 at =
          particle.at +
          (float3(scrambled(seed), scrambled(seed + 1), scrambled(seed + 2)) * 2.0f - 1.0f) * float(REACH);
      const float opacity = saturate(specks - float(speck)) * saturate(4 * field.room_at(at));
      if (opacity > 0) draw(at, SPECK_RADIUS * (0.4f + squared(scrambled(seed + 3))), opacity);
    }
  }

  INLINED void draw(float3 at, float radius, float opacity) const {
    const float3 seen = lens.project(at);
    if (!(seen.z > 0 && abs(seen.x) < 1e5f && abs(seen.y) < 1e5f)) return;
    const float pixels = radius * lens.focal / seen.z;
    const float reach = min(pixels, WIDEST_PIXELS) + 0.8f;
    const float peak = 2 * opacity * min(squared(pixels / reach), 1.0f);
    const float distance = length(at - lens.eye);
    for (int row = max(whole_below(seen.y - reach) + 1, 0); row <= min(whole_below(seen.y + reach), lens.height - 1);
         ++row) {
      for (int column = max(whole_below(seen.x - reach) + 1, 0);
           column <= min(whole_below(seen.x + reach), lens.width - 1); ++column) {
        const float weight = 1 - (squared(float(column) - seen.x) + squared(float(row) - seen.y)) / squared(reach);
        const int pixel = row * lens.width + column;
        if (weight > 0 && distance < sights[pixel].distance) add_to(mists[pixel], fixed(peak * weight));
      }
    }
  }
};

struct EncodePixels {
  const Sight* sights;
  const int* mists;  ///< Null without foam.
  const std::uint8_t* srgb;
  std::uint8_t* bytes;

  static constexpr int LEVELS = 4096;

  [[nodiscard]] INLINED std::uint8_t encoded(float value) const { return srgb[int(saturate(value) * (LEVELS - 1))]; }

  INLINED void operator()(uint pixel) const {
    const float mist = mists != nullptr ? unfixed(mists[pixel]) : 0;
    const float3 color = blend(sights[pixel].color, float3(0.96f, 0.98f, 1), 1 - 1 / (1 + mist + mist * mist));
    std::uint8_t* own = bytes + 3 * std::size_t(pixel);
    own[0] = encoded(color.x);
    own[1] = encoded(color.y);
    own[2] = encoded(color.z);
  }
};

}  // namespace octosph::water
