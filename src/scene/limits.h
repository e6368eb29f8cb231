// The limits on input. docs/limits.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace octosph::scene {

constexpr std::size_t MAX_SCENE_BYTES = std::size_t{4} << 20U;
constexpr std::size_t MAX_NESTING = 16;
constexpr std::size_t MAX_KEYS_PER_OBJECT = 1000;
constexpr std::size_t MAX_KEY_BYTES = 1000;

/// Of each of fluids, solids, emitters, sinks and probes.
constexpr std::size_t MAX_PARTS = 10'000;

/// Of the joints and moorings on free bodies that are joined together.
constexpr std::size_t MAX_LINKS = 100;

constexpr double MAX_FRAMES = 100'000;  // Their numbers have five digits.
constexpr double MAX_PROBE_ROWS = 100'000'000;
constexpr double MAX_SAMPLED_PLACES = 10'000'000;  // Of all grids and maps.
constexpr std::size_t MAX_PANELS = 2'000'000;      // Of all the solids in `output.loads`.
constexpr int MIN_PICTURE_SIDE = 16;
constexpr int MAX_PICTURE_SIDE = 8192;

constexpr std::uint64_t MAX_MESH_BYTES = std::uint64_t{2} << 30U;
constexpr std::uint64_t MAX_MESH_TRIANGLES = 20'000'000;
constexpr std::uint64_t MAX_SCENE_TRIANGLES = 50'000'000;
constexpr std::uint64_t MAX_TERRAIN_CELLS = MAX_MESH_TRIANGLES / 2;
constexpr std::size_t MAX_FACE_CORNERS = 20'000;

constexpr std::uint64_t MAX_MOTION_BYTES = std::uint64_t{512} << 20U;
constexpr std::uint64_t MAX_MOTION_ROWS = 10'000'000;
constexpr std::size_t MAX_CSV_COLUMNS = 100'000;

constexpr std::size_t MAX_XML_ITEMS = 1'000'000;  // Tags and attributes.

// These count a gzipped file as it is unpacked.
constexpr std::size_t MAX_BGEO_WORDS_A_POINT = 4096;
constexpr std::uint64_t MAX_BGEO_BYTES_BEFORE_POINTS = std::uint64_t{64} << 20U;
constexpr std::uint64_t MAX_BGEO_BYTES_AFTER_POINTS = std::uint64_t{512} << 20U;

}  // namespace octosph::scene
