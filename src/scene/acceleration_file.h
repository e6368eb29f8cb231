// Reads a record of acceleration from a CSV file. Throws InputError with the line and the cause.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "octosph/scene.h"

namespace octosph::scene {

/// `columns` are as in `Acceleration`. The values are in m/s², the times increase, and there is at least one.
std::vector<AccelerationAt> read_acceleration_table(std::string_view text, const std::array<std::string, 3>& columns);

/// The same, and errors name the file.
std::vector<AccelerationAt> read_acceleration_file(const std::filesystem::path& file,
                                                   const std::array<std::string, 3>& columns);

}  // namespace octosph::scene
