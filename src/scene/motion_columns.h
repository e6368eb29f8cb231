// What the header of a motion file may say.
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace octosph {

constexpr auto MOTION_COLUMN_NAMES =
    std::to_array<std::string_view>({"time", "x", "y", "z", "rx", "ry", "rz", "qw", "qx", "qy", "qz"});

struct MotionColumn {
  std::string_view name;  ///< One of MOTION_COLUMN_NAMES.
  double per_unit = 1;    ///< How many of the column's unit make a second, a metre or a degree.
};

/// For a label in lower case, such as `x`, `x (mm)`, `x [mm]`, `x/mm` or `x_mm`. Nothing if the unit is unknown.
std::optional<MotionColumn> motion_column(std::string_view label);

/// Whether a label in lower case is that of a remark or a row number, which cannot be meant as motion.
bool is_bookkeeping(std::string_view label);

}  // namespace octosph
