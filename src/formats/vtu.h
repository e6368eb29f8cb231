// VTK's XML files: unstructured grids, and the index of a series of them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "geometry/triangle_mesh.h"
#include "octosph/frame.h"
#include "octosph/scene.h"

namespace octosph::formats {

/// An unstructured grid with a vertex cell per particle, its arrays appended as raw bytes.
void write_vtu(std::ostream& stream, const Frame& frame);

/// The same with a cell per triangle, whose field `solid` is the key of its surface.
void write_vtu(std::ostream& stream, const std::map<std::uint32_t, geometry::TriangleMesh>& surfaces);

/// Its name must need no escaping.
struct FloatArray {
  std::string_view name;
  int components = 1;
  std::span<const float> values;
};

struct PolygonCells {
  std::vector<Vec3> points;
  std::vector<std::int32_t> corners;
  std::vector<std::int32_t> ends;  ///< Of each polygon, among the corners.
  std::vector<std::uint32_t> solids;
};

/// The same with a cell per polygon, and with more fields on those.
void write_vtu(std::ostream& stream, const PolygonCells& cells, std::span<const FloatArray> fields);

/// The points of all the pieces of a grid, with their velocities if a field holds them. Cells are ignored. Throws
/// InputError with the cause alone, and before it decodes anything for more than `limit` points.
Points read_vtu_points(std::string bytes, std::uint64_t limit);

/// The particles of a file that a run wrote, with no time or poses. Each further binary array of one Float32 a point
/// becomes a scalar. Throws InputError with the cause alone.
Frame read_vtu_frame(std::string bytes);

/// The parallel file that joins such files of particles, whose frames have those scalars. The pieces' names are
/// relative to it, and must need no escaping.
void write_pvtu(std::ostream& stream, std::span<const std::string_view> scalars, bool has_wide_ids, int pieces,
                const std::function<std::string(int piece)>& file_name);

/// The names of the pieces of a parallel file, of which there is at least one. Throws InputError with the cause alone.
std::vector<std::string> read_pvtu_sources(std::string bytes);

/// The index by which ParaView plays files as one series. Their names are relative to it, and must need no escaping.
void write_pvd(std::ostream& stream, std::span<const double> times,
               const std::function<std::string(std::uint64_t index)>& file_name);

}  // namespace octosph::formats
