#include "scene/acceleration_keys.h"

#include "scene/keyframe_rules.h"
#include "scene/names.h"
#include "scene/special_values.h"

namespace octosph::scene {
namespace {

constexpr auto ACCELERATION_KIND_NAMES = std::to_array<std::string_view>({"frame", "gravity"});

void sample_keys(Keys& keys, AccelerationAt& sample) {
  keys.add("time", sample.time, "In seconds, and later than the keyframe before.").required();
  keys.add("value", sample.value, "The acceleration, in m/s².").required();
}

void chosen_column_keys(Keys& keys, std::array<std::string, 3>& columns) {
  for (int axis = 0; axis < 3; ++axis) keys.add(AXIS_NAMES[axis], columns[axis], "The name of this axis's column.");
}

bool chooses_columns(const Acceleration& given) { return given.columns != std::array<std::string, 3>{}; }

}  // namespace

void acceleration_keys(Keys& keys, Acceleration& given) {
  keys.add("file", given.file, bind_acceleration_file, "A CSV file of accelerations, relative to the scene.");
  keys.add("columns", given.columns, chosen_column_keys, "The file's columns, if they are not ax, ay and az.")
      .written_if(chooses_columns(given));
  keys.add("keyframes", bind_keyframes(given.keyframes, sample_keys), "Accelerations at given times.");
  keys.add("scale", given.scale, "A factor for all of the values.");
  keys.add("of", given.of, ACCELERATION_KIND_NAMES, "The frame's is taken off gravity. Gravity's replaces it.");
}

void check_acceleration(const Location& at, const Acceleration& given) {
  const std::vector<AccelerationAt>& samples = given.keyframes;
  at.require(!given.file.empty() || !samples.empty(), R"(needs a "file", or at least one of "keyframes")");
  at.require(given.file.empty() || samples.empty(), R"(takes "file" or "keyframes", but not both)");
  at.require(!given.file.empty() || !chooses_columns(given), "columns", R"(is only for a "file")");
  for (std::size_t i = 1; i < samples.size(); ++i) {
    if (is_same_sample(samples[i - 1], samples[i])) continue;
    const auto problem = problem_with_order(samples[i].time, samples[i - 1].time);
    if (problem) (at / "keyframes" / i / "time").fail(*problem);
  }
}

}  // namespace octosph::scene
