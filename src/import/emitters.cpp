// A nozzle gets the area that gives the same flow at the same speed.
#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "core/text.h"
#include "import/parts.h"
#include "scene/nozzle.h"

namespace octosph::importer::splish {
namespace {

constexpr double WIDEST_NOZZLE = 1e4;
constexpr double USUAL_PARTICLE_CAP = 10'000;

// Of a square lattice this wide, the points in the circle that it holds.
double points_in_circle(int width) {
  double count = 0;
  for (int row = 0; row < width; ++row) {
    const double height = row - (width - 1) / 2.0;
    const double half_chord = std::sqrt(width * width / 4.0 - height * height);
    count += width % 2 == 0 ? 2 * std::floor(half_chord + 0.5) : 2 * std::floor(half_chord) + 1;
  }
  return count;
}

double particles_across(const Settings& source, std::string_view name) {
  const double count = std::floor(source.number(name, 5));
  if (const auto value = source.find(name))
    value->expect(count >= 1 && count <= WIDEST_NOZZLE, "from 1 to 10000 particles");
  return count;
}

Emitter emitter_of(Import& import, const Settings& source) {
  Quaternion turn = source.rotation({0, 0, 1});
  if (import.is_planar) turn = turn_by({0, 0, source.number("rotationAngle", 0)});
  Emitter emitter{source.vector("translation"), turn * Vec3{1, 0, 0}};
  // Before 2019, it was given as a vector.
  if (source.has("direction") && !source.has("rotationAngle")) emitter.direction = source.vector("direction");
  const double pitch = import.diameter * std::sqrt(VOLUME_SHARE);
  const double width = particles_across(source, "width");
  const bool is_round = source.choice("type", 0, 1) == 1;
  if (import.is_planar) {
    const double height = is_round ? width : particles_across(source, "height");
    emitter.size = {import.spacing(), height * import.diameter * VOLUME_SHARE};
    emitter.up = cross({0, 0, 1}, emitter.direction);
  } else if (is_round) {
    emitter.radius = pitch * std::sqrt(points_in_circle(int(width)) / std::numbers::pi);
  } else {
    emitter.size = {width * pitch, particles_across(source, "height") * pitch};
    if (!scene::are_parallel(emitter.direction, turn * Vec3{0, 1, 0})) emitter.up = turn * Vec3{0, 1, 0};
  }
  const auto velocity = source.find("velocity");
  emitter.speed = {
      {0, velocity && velocity->is_list() ? length(source.vector("velocity")) : source.number("velocity", 1)}};
  if (velocity) velocity->expect(emitter.speed[0].speed >= 0, "0 or more");
  emitter.start = std::max(source.number("emitStartTime", 0), 0.0);
  // Files that a program wrote have the largest float for no end.
  if (const auto end = source.find("emitEndTime"); end && end->as<double>() < 1e12) {
    emitter.end = std::max(end->as<double>(), emitter.start);
  }
  emitter.material = import.material_of(source);
  return emitter;
}

// Liquid outside its box would be emitted again there. Here it is removed, which needs the box to hold all else.
bool import_reuse(Import& import, const Settings& material) {
  if (!material.flag("emitterReuseParticles")) return false;
  const Box box{material.vector("emitterBoxMin", {-1, -1, -1}), material.vector("emitterBoxMax", {1, 1, 1})};
  const auto holds = [&](Vec3 point) { return overlaps(box, {point, point}); };
  if (import.phases.size() > 1 || !holds(import.extent.min) || !holds(import.extent.max)) {
    import.notes.add("emitterReuseParticles: ignored, as its box does not hold all liquid and emitters");
    return false;
  }
  import.scene.json["bounds"] = scene::encode(box);
  import.notes.add("emitterReuseParticles: liquid that leaves its box is removed, and the emitters never run out");
  return true;
}

void end_at_cap(Import& import, const std::string& phase, std::vector<Emitter>& emitters) {
  const auto is_its = [name = import.material_named_for(phase)](const Emitter& one) { return one.material == name; };
  // Of several materials with one id, these keys come from the last alone.
  const Settings material = import.settings_of(phase).last_layer();
  const double cap = material.number("maxEmitterParticles", USUAL_PARTICLE_CAP);
  if (std::ranges::none_of(emitters, is_its) || import_reuse(import, material)) return;
  const auto is_over_cap = [&](double time) {
    double volume = 0;
    for (const Emitter& emitter : emitters) volume += is_its(emitter) ? scene::emitted_volume(emitter, time) : 0;
    return volume > cap * std::pow(import.spacing(), 3);
  };
  // Not only within the duration, which the user may lengthen.
  Interval end{0, 1e6};
  if (!is_over_cap(end.max)) return;
  while (end.max - end.min > 1e-9) {
    const double time = (end.min + end.max) / 2;
    (is_over_cap(time) ? end.max : end.min) = time;
  }
  for (Emitter& emitter : emitters) {
    if (is_its(emitter)) emitter.end = std::max(std::min(emitter.end.value_or(end.min), end.min), emitter.start);
  }
  import.notes.add(fmt::format("maxEmitterParticles: the emitters of {} end at {:.4g} s, with about {:g} particles out",
                               excerpt(phase), end.min, cap));
}

}  // namespace

void import_emitters(Import& import) {
  std::vector<Emitter> emitters;
  for (const Settings& source : import.root.list("Emitters")) {
    const Emitter& emitter = emitters.emplace_back(emitter_of(import, source));
    import.nozzles.push_back(emitter.center);
    grow(import.extent, emitter.center);
    import.notes.add(
        fmt::format("Emitters: each has the same speed and flow, from a nozzle {} % narrower and with no cup around it",
                    import.is_planar ? 20 : 11));
  }
  for (const std::string& phase : import.phases) end_at_cap(import, phase, emitters);
  for (const Emitter& emitter : emitters) import.scene.json["emitters"].push_back(scene::encode(emitter));
}

}  // namespace octosph::importer::splish
