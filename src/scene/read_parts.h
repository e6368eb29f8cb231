// Readers for the parts of a scene that have many keys. Paths are resolved against `folder`.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "octosph/scene.h"
#include "scene/value.h"

namespace octosph {

using Names = std::vector<std::string_view>;

std::filesystem::path read_path(const Value& value, const std::filesystem::path& folder);
Box read_box(const Value& value);

/// A shape's keys stand among those of what it belongs to.
Names with_shape_keys(Names names);
Shape read_shape(const Value& value, const std::filesystem::path& folder, std::span<const std::string_view> kinds);

Solid read_solid(const Value& value, const std::filesystem::path& folder);

}  // namespace octosph
