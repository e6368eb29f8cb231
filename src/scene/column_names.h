// The names and units by which tables of points, motion and acceleration, and the fields of point files, are known.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace octosph::scene {

constexpr auto TIME_COLUMN = std::to_array<std::string_view>({"time"});
constexpr auto POSITION_COLUMNS = std::to_array<std::string_view>({"x", "y", "z"});
constexpr auto VELOCITY_COLUMNS = std::to_array<std::string_view>({"vx", "vy", "vz"});
constexpr auto ACCELERATION_COLUMNS = std::to_array<std::string_view>({"ax", "ay", "az"});
constexpr auto ANGLE_COLUMNS = std::to_array<std::string_view>({"rx", "ry", "rz"});
constexpr auto QUATERNION_COLUMNS = std::to_array<std::string_view>({"qw", "qx", "qy", "qz"});

/// What a label such as `Vel.x [cm/s]` means.
struct ColumnMeaning {
  std::string_view name;  ///< From the lists above.

  /// How many of its unit make a second, a meter, a m/s, a m/s² or a degree. Nothing if the unit is unknown.
  std::optional<double> per_unit = 1;

  bool is_letter = false;  ///< A velocity named `u`, `v` or `w`, each of which has other uses too.

  std::size_t unit_start = 0;  ///< Where the name ends in a label that goes on with a unit, or 0.
};

/// A suffix that is no unit, as in `x_error`, makes another name. But whatever is in brackets is taken for a unit.
std::optional<ColumnMeaning> column_meaning(std::string_view label);

/// The name alone, or nothing.
std::string_view column_name(std::string_view label);

/// The same for the label of a whole velocity, such as `U` or `Velocity (mm/s)`. Its name is that of `vx`.
std::optional<ColumnMeaning> velocity_meaning(std::string_view label);

/// The same for a component of an acceleration, such as `Acc.x (g)` or `X [gal]`, which only its own tables know.
std::optional<ColumnMeaning> acceleration_meaning(std::string_view label);

/// What a label of any name means, if it is known to be that of the column `name`.
ColumnMeaning meaning_as(std::string_view name, std::string_view label);

/// Whether a label may be meant as a component of some velocity, as `fluid_velocity_x` or `UMean:1` may.
bool resembles_velocity_component(std::string_view label);

/// Whether a label of any name ends in a unit of speed.
bool has_speed_unit(std::string_view label);

/// Whether free text, such as `units: mm`, may give the column `name` another unit than its default.
bool states_other_unit(std::string_view comment, std::string_view name);

/// The cause to give if the unit of a label is unknown.
std::string unknown_unit(std::string_view label, const ColumnMeaning& meaning);

}  // namespace octosph::scene
