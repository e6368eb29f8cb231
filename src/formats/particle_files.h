// Files of particles. Their readers throw InputError with the cause alone; the caller names the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>

#include "octosph/frame.h"
#include "octosph/scene.h"

namespace octosph::formats {

/// A frame that need not be in memory all at once.
struct FrameInPieces {
  std::uint64_t particles = 0;
  /// Visits each piece in turn. There is at least one, and all have the same fields.
  std::function<void(const std::function<void(const Frame&)>& visit)> for_each_piece;
};

inline FrameInPieces in_one_piece(const Frame& frame) {
  return {frame.size(), [&frame](const auto& visit) { visit(frame); }};
}

/// The positions in a VTK, CSV or bgeo file, of which there are from 1 to `limit`, and its velocities if it has any.
Points read_points_file(const std::filesystem::path& file, std::uint64_t limit);

/// A row for each particle. It has every field, with the digits that read back to the same numbers.
void write_csv_pieces(std::ostream& stream, const FrameInPieces& frame);
inline void write_csv(std::ostream& stream, const Frame& frame) { write_csv_pieces(stream, in_one_piece(frame)); }

/// The particles of a file that a run wrote, with no time or poses. Each further column becomes a scalar.
Frame read_csv_frame(std::string_view text);

/// Up to `limit` positions, and their velocities if there are any, from any program's table.
Points read_csv_points(std::string_view text, std::uint64_t limit);

/// Cells are ignored.
Points read_legacy_vtk_points(std::string_view bytes, std::uint64_t limit);

/// Points alone, with every field as an attribute.
void write_bgeo_pieces(std::ostream& stream, const FrameInPieces& frame, double spacing);
inline void write_bgeo(std::ostream& stream, const Frame& frame, double spacing) {
  write_bgeo_pieces(stream, in_one_piece(frame), spacing);
}

/// The file may be gzipped.
Points read_bgeo_points(const std::filesystem::path& file, std::uint64_t limit);

}  // namespace octosph::formats
