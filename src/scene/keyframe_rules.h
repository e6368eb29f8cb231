// What keyframes must obey, whether they come from a scene or from a motion file.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "octosph/scene.h"
#include "scene/problem.h"

namespace octosph::scene {

constexpr std::string_view ROTATE_AND_ORIENTATION = R"(takes "rotate" or "orientation", but not both)";

inline bool is_turn(Quaternion turn) { return length(turn) >= SMALLEST_NUMBER; }

/// At length 1. One that is already there keeps its bits, so a written scene reads back the same, and one that is
/// impossible stays so.
inline Quaternion at_unit_length(Quaternion turn) {
  const double largest = std::max({std::abs(turn.w), std::abs(turn.x), std::abs(turn.y), std::abs(turn.z)});
  if (!is_turn(turn) || largest > LARGEST_NUMBER) return turn;
  return std::abs(length(turn) - 1) > SMALLEST_NUMBER ? normalized(turn) : turn;
}

/// Records often have a row twice, where they were joined or where a sensor stalled. The second adds nothing.
inline bool is_repeat(const Keyframe& previous, const Keyframe& frame) {
  return frame.time == previous.time && frame.translate == previous.translate && frame.rotate == previous.rotate &&
         frame.orientation == previous.orientation;
}

inline bool is_same_sample(const AccelerationAt& previous, const AccelerationAt& sample) {
  return sample.time == previous.time && sample.value == previous.value;
}

/// What is wrong with the time of `frame`, if anything.
inline std::optional<std::string> problem_between(const Keyframe& previous, const Keyframe& frame) {
  if (auto problem = problem_with_order(frame.time, previous.time)) return problem;
  const double change = std::max(length(frame.translate - previous.translate), length(frame.rotate - previous.rotate));
  if (change <= LARGEST_NUMBER * (frame.time - previous.time)) return std::nullopt;
  return fmt::format("is so soon after the one before that the speed is over {:g}", LARGEST_NUMBER);
}

}  // namespace octosph::scene
