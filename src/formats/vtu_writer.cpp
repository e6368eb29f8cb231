#include <fmt/format.h>

#include <cstdint>
#include <numeric>
#include <vector>

#include "core/fields.h"
#include "core/file.h"
#include "formats/bytes.h"
#include "formats/vti.h"
#include "formats/vtk_cell_types.h"
#include "formats/vtu.h"
#include "formats/vtu_arrays.h"

namespace octosph::formats {
namespace {

struct DataArray {
  std::string_view name;
  std::string_view type;
  int components = 1;
  std::span<const std::byte> bytes;
};

template <class Range>
std::span<const std::byte> bytes_of(const Range& values) {
  return std::as_bytes(std::span(values));
}

using Sections = std::vector<std::pair<std::string_view, std::vector<DataArray>>>;

std::vector<DataArray> data_arrays_of(std::span<const FloatArray> fields) {
  std::vector<DataArray> arrays;
  for (const auto& [name, components, values] : fields)
    arrays.push_back({name, "Float32", components, bytes_of(values)});
  return arrays;
}

std::string attributes_of(const DataArray& array) {
  // meshio gives a scalar the shape (n, 1) if its one component is stated.
  const auto components = array.components > 1 ? fmt::format(R"( NumberOfComponents="{}")", array.components) : "";
  return fmt::format(R"(Name="{}" type="{}"{})", array.name, array.type, components);
}

Sections sections_of(const Frame& frame) {
  std::vector<DataArray> fields;
  std::vector<DataArray> points;
  for_each_written_field(frame, [&]<class Array>(const FieldInfo& field, const Array& values) {
    (field.key == ParticleField::positions ? points : fields)
        .push_back({field.name, VTK_TYPE<NumberIn<Array>>, COMPONENTS_IN<Array>, bytes_of(values)});
  });
  return {{"PointData", fields}, {"Points", points}};
}

// A data set of one piece. `attributes` are the data set's, and begin with a space if there are any.
void write_data_set(std::ostream& stream, std::string_view type, std::string_view attributes,
                    std::string_view piece_attributes, const Sections& sections) {
  // The data goes in the reverse order of its tags. meshio renumbers offsets as it walks the data and takes the first
  // tag that matches, so in the same order it mixes up arrays for some particle counts.
  std::vector<std::span<const std::byte>> blocks;
  std::uint64_t offset = 0;
  for (const auto& section : sections) {
    for (const DataArray& array : section.second) {
      blocks.insert(blocks.begin(), array.bytes);
      offset += sizeof(std::uint64_t) + array.bytes.size();
    }
  }

  stream << fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="{0}" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<{0}{1}>
<Piece {2}>
)",
                        type, attributes, piece_attributes);
  for (const auto& [tag, arrays] : sections) {
    stream << '<' << tag << ">\n";
    for (const DataArray& array : arrays) {
      offset -= sizeof(std::uint64_t) + array.bytes.size();
      stream << fmt::format(R"(  <DataArray {} format="appended" offset="{}"/>)", attributes_of(array), offset) << '\n';
    }
    stream << "</" << tag << ">\n";
  }
  stream << "</Piece>\n</" << type << ">\n<AppendedData encoding=\"raw\">\n_";
  for (const auto block : blocks) {
    const std::array<std::uint64_t, 1> header{block.size()};
    stream << as_characters(bytes_of(header)) << as_characters(block);
  }
  stream << "\n</AppendedData>\n</VTKFile>\n";
}

void write_grid(std::ostream& stream, std::size_t points, Sections sections, std::span<const std::int32_t> corners,
                std::span<const std::int32_t> ends, std::uint8_t cell_type) {
  const std::vector<std::uint8_t> types(ends.size(), cell_type);
  sections.push_back({"Cells",
                      {{"connectivity", "Int32", 1, bytes_of(corners)},
                       {"offsets", "Int32", 1, bytes_of(ends)},
                       {"types", "UInt8", 1, bytes_of(types)}}});
  // meshio fails on an empty cell but skips a poly-vertex, whereas VTK's filters crash on a poly-vertex of no points.
  // Of two arrays with one name, VTK reads the first and meshio the last.
  const std::array skipped_type{VTK_POLY_VERTEX};
  if (cell_type == VTK_EMPTY_CELL) sections.back().second.push_back({"types", "UInt8", 1, bytes_of(skipped_type)});

  write_data_set(stream, "UnstructuredGrid", "",
                 fmt::format(R"(NumberOfPoints="{}" NumberOfCells="{}")", points, ends.size()), sections);
}

}  // namespace

void write_vtu(std::ostream& stream, const Frame& frame) {
  // Cell i holds point i and ends at i + 1.
  std::vector<std::int32_t> counting(frame.size() + 1);
  std::iota(counting.begin(), counting.end(), 0);
  // meshio fails on a grid with no cells, so an empty frame gets an empty cell.
  const bool is_empty = frame.size() == 0;
  write_grid(stream, frame.size(), sections_of(frame), std::span(counting).first(frame.size()),
             std::span(counting).subspan(is_empty ? 0 : 1), is_empty ? VTK_EMPTY_CELL : VTK_VERTEX);
}

void write_vtu(std::ostream& stream, const std::map<std::uint32_t, geometry::TriangleMesh>& surfaces) {
  std::vector<Vec3> points;
  std::vector<std::int32_t> corners;
  std::vector<std::int32_t> ends;
  std::vector<std::uint32_t> solids;
  for (const auto& [solid, surface] : surfaces) {
    for (const auto& triangle : surface.triangles) {
      for (const std::uint32_t corner : triangle) corners.push_back(std::int32_t(points.size() + corner));
      ends.push_back(std::int32_t(corners.size()));
      solids.push_back(solid);
    }
    points.insert(points.end(), surface.vertices.begin(), surface.vertices.end());
  }
  const Sections sections{{"CellData", {{"solid", "UInt32", 1, bytes_of(solids)}}},
                          {"Points", {{"position", "Float64", 3, bytes_of(points)}}}};
  write_grid(stream, points.size(), sections, corners, ends, VTK_TRIANGLE);
}

void write_vtu(std::ostream& stream, const PolygonCells& cells, std::span<const FloatArray> fields) {
  std::vector<DataArray> arrays = data_arrays_of(fields);
  arrays.push_back({"solid", "UInt32", 1, bytes_of(cells.solids)});
  const Sections sections{{"CellData", arrays}, {"Points", {{"position", "Float64", 3, bytes_of(cells.points)}}}};
  write_grid(stream, cells.points.size(), sections, cells.corners, cells.ends, VTK_POLYGON);
}

void write_vti(std::ostream& stream, const ImageLayout& layout, std::span<const FloatArray> fields) {
  const auto& [corner, cell, cells, has_values_in_cells] = layout;
  const std::string extent = fmt::format(R"(Extent="0 {} 0 {} 0 {}")", cells[0], cells[1], cells[2]);
  const std::string attributes = fmt::format(R"( Whole{0} Origin="{1} {2} {3}" Spacing="{4} {4} {4}")", extent,
                                             corner.x, corner.y, corner.z, cell);
  write_data_set(stream, "ImageData", attributes, extent,
                 {{has_values_in_cells ? "CellData" : "PointData", data_arrays_of(fields)}});
}

void write_pvtu(std::ostream& stream, std::span<const std::string_view> scalars, bool has_wide_ids, int pieces,
                const std::function<std::string(int piece)>& file_name) {
  Frame empty;
  empty.wide_ids.resize(has_wide_ids ? 1 : 0);
  for (const std::string_view name : scalars) empty.scalars.push_back({std::string(name), {}});
  stream << R"(<?xml version="1.0"?>
<VTKFile type="PUnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<PUnstructuredGrid GhostLevel="0">
)";
  for (const auto& [tag, arrays] : sections_of(empty)) {
    stream << "<P" << tag << ">\n";
    for (const DataArray& array : arrays) stream << "  <PDataArray " << attributes_of(array) << "/>\n";
    stream << "</P" << tag << ">\n";
  }
  for (int piece = 0; piece < pieces; ++piece) stream << "<Piece Source=\"" << file_name(piece) << "\"/>\n";
  stream << "</PUnstructuredGrid>\n</VTKFile>\n";
}

void write_pvd(std::ostream& stream, std::span<const double> times,
               const std::function<std::string(std::uint64_t index)>& file_name) {
  stream << "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n<Collection>\n";
  for (std::size_t i = 0; i < times.size(); ++i) {
    stream << fmt::format(R"(  <DataSet timestep="{}" part="0" file="{}"/>)", times[i], file_name(i)) << '\n';
  }
  stream << "</Collection>\n</VTKFile>\n";
}

}  // namespace octosph::formats
