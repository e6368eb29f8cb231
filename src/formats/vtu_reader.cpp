#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <pugixml.hpp>
#include <utility>
#include <vector>

#include "core/fields.h"
#include "core/text.h"
#include "formats/point_checks.h"
#include "formats/velocity_field.h"
#include "formats/vtu.h"
#include "formats/vtu_arrays.h"
#include "octosph/error.h"
#include "scene/limits.h"

namespace octosph::formats {
namespace {

using Element = pugi::xml_node;

constexpr std::size_t none = std::string_view::npos;

std::string_view attribute(Element element, const char* name, const char* otherwise = "") {
  return trimmed(element.attribute(name).as_string(otherwise));
}

std::uint64_t whole_attribute(Element element, const char* name) {
  const std::string_view text = attribute(element, name);
  if (const auto number = number_in_digits<std::uint64_t>(text)) return *number;
  throw InputError(fmt::format("the file is damaged: {} must be a whole number, not {}", name, excerpt(text)));
}

/// The array in a piece's `section` that holds velocities, if any, and how many of its unit make a meter a second.
std::pair<Element, double> velocity_in(Element section) {
  std::vector<Element> arrays;
  std::vector<PointField> fields;
  for (const Element array : section.children("DataArray")) {
    arrays.push_back(array);
    fields.push_back({std::string(attribute(array, "Name")), array.attribute("NumberOfComponents").as_uint(1)});
  }
  const std::optional<VelocityField> found = find_velocity_field(fields);
  return found ? std::pair(arrays[found->index], found->per_unit) : std::pair(Element(), 1.0);
}

class VtuFile {
 public:
  explicit VtuFile(std::string bytes, const char* grid = "UnstructuredGrid") : bytes_(std::move(bytes)), grid_(grid) {
    if (has_utf16_mark(bytes_)) throw InputError(std::string(UTF16_REFUSAL));
    if (bytes_.find("<VTKFile") == none) {
      throw InputError("is not a VTK XML file; save it as an unstructured grid (.vtu)");
    }
    parse(split_off_appended_data());
    const std::string_view type = attribute(root_, "type");
    if (type != grid_) {
      throw InputError(fmt::format("holds {}; save it as an unstructured grid (.vtu)", excerpt(type)));
    }
  }

  [[nodiscard]] std::vector<Element> pieces() const {
    const auto all = root_.child(grid_).children("Piece");
    return {all.begin(), all.end()};
  }

  /// `what` names one of the vectors in messages.
  void append(Element array, std::uint64_t count, std::string_view what, std::vector<Vec3>& vectors,
              double per_unit = 1) {
    if (const std::string_view components = attribute(array, "NumberOfComponents", "1"); components != "3") {
      throw InputError(fmt::format("a {} must have 3 components, not {}", what, excerpt(components)));
    }
    const std::size_t first = vectors.size();
    count_as_read(append_vectors(stored(array), count, vectors));
    for (std::size_t point = first; point < vectors.size(); ++point) {
      vectors[point] = vectors[point] / per_unit;
      check_vector_of_point(vectors[point], what, point);
    }
  }

  /// Takes the array `name`, whose numbers must be stored as they lie in `values`.
  template <class Array>
  void copy(Element element, std::string_view name, std::uint64_t count, Array& values) {
    const VtuArray array = stored(element);
    constexpr std::string_view type = VTK_TYPE<NumberIn<Array>>;
    if (array.encoding == VtuArray::Encoding::ascii || array.type != type) {
      throw InputError(fmt::format("is not as a run writes it: it has no binary array \"{}\" of {}", name, type));
    }
    if (count == 0) return;
    std::string bytes;
    count_as_read(read_binary(array, count * sizeof(values[0]), bytes));
    values.resize(count);
    std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
  }

 private:
  // Or arrays that all name the same data would take the square of the file's size to read.
  void count_as_read(std::size_t bytes) {
    bytes_read_ += bytes;
    if (bytes_read_ > bytes_.size()) throw InputError("the file is damaged: its arrays overlap");
  }

  /// Raw data is not XML, so the parser gets what comes before it, with the tags closed.
  std::string& split_off_appended_data() {
    const std::size_t tag = bytes_.find("<AppendedData");
    if (tag == none) return bytes_;
    const std::size_t mark = bytes_.find('_', tag);
    const std::size_t end = bytes_.rfind("</AppendedData>");
    if (end == none || end < tag) throw InputError("the file is truncated: its appended data has no end");
    if (mark < end) appended_ = std::string_view(bytes_).substr(mark + 1, end - mark - 1);
    head_ = bytes_.substr(0, std::min(mark, end)) + "</AppendedData></VTKFile>";
    return head_;
  }

  void parse(std::string& xml) {
    // The parser takes about 64 bytes for each tag and attribute. It does not recurse, and it expands no entities.
    if (std::size_t(std::ranges::count(xml, '<') + std::ranges::count(xml, '=')) > scene::MAX_XML_ITEMS) {
      throw InputError(fmt::format("is past the limit of {} tags and attributes", scene::MAX_XML_ITEMS));
    }
    const auto result = document_.load_buffer_inplace(xml.data(), xml.size(), pugi::parse_minimal, pugi::encoding_utf8);
    if (!result) {
      const auto line = std::ranges::count(std::string_view(xml).substr(0, result.offset), '\n') + 1;
      throw InputError(fmt::format("line {}: the file is truncated or damaged: {}", line, result.description()));
    }
    root_ = document_.child("VTKFile");
    if (root_.empty()) throw InputError("the file is damaged: it does not start with <VTKFile>");
  }

  [[nodiscard]] VtuArray stored(Element array) const {
    VtuArray stored{.data = array.child_value(), .type = attribute(array, "type")};
    const std::string_view format = attribute(array, "format", "ascii");
    if (format == "ascii") return stored;
    describe_binary(stored);
    stored.encoding = VtuArray::Encoding::base64;
    if (format == "binary") return stored;
    if (format != "appended") throw InputError("an array has the unknown format " + excerpt(format));

    const Element appended = root_.child("AppendedData");
    const std::uint64_t offset = whole_attribute(array, "offset");
    if (appended.empty() || offset > appended_.size()) {
      throw InputError("the file is truncated or damaged: an array lies outside the appended data");
    }
    if (attribute(appended, "encoding") == "raw") stored.encoding = VtuArray::Encoding::raw;
    stored.data = appended_.substr(offset);
    return stored;
  }

  // VTK states these in a file of text too, where they mean nothing.
  void describe_binary(VtuArray& stored) const {
    if (attribute(root_, "byte_order") == "BigEndian") {
      throw InputError("is big-endian, which is not supported; save it as little-endian or as ASCII");
    }
    const std::string_view compressor = attribute(root_, "compressor");
    stored.compressed = !compressor.empty();
    if (stored.compressed && compressor != "vtkZLibDataCompressor") {
      throw InputError(fmt::format("uses the compressor {}, which is not supported; save it with zlib or with none",
                                   excerpt(compressor)));
    }
    const std::string_view header = attribute(root_, "header_type", "UInt32");
    stored.wide_header = header == "UInt64";
    if (!stored.wide_header && header != "UInt32") throw InputError("has the unknown header type " + excerpt(header));
  }

  std::string bytes_;
  const char* grid_;
  std::size_t bytes_read_ = 0;
  std::string head_;
  std::string_view appended_;
  pugi::xml_document document_;
  Element root_;
};

}  // namespace

Points read_vtu_points(std::string bytes, std::uint64_t limit) {
  VtuFile file(std::move(bytes));
  double total = 0;
  for (const Element piece : file.pieces()) total += static_cast<double>(whole_attribute(piece, "NumberOfPoints"));
  check_point_count(total, limit);

  Points points;
  for (const Element piece : file.pieces()) {
    const std::uint64_t count = whole_attribute(piece, "NumberOfPoints");
    if (count == 0) continue;
    const Element positions = piece.child("Points").child("DataArray");
    if (positions.empty()) throw InputError("the file is damaged: a piece has no array of points");
    file.append(positions, count, "position", points.positions);
    if (const auto [velocity, per_unit] = velocity_in(piece.child("PointData")); !velocity.empty()) {
      file.append(velocity, count, "velocity", points.velocities, per_unit);
    } else if (const Element of_cells = velocity_in(piece.child("CellData")).first) {
      refuse_velocity_of_cells(attribute(of_cells, "Name"));
    }
  }
  if (!points.velocities.empty() && points.velocities.size() != points.positions.size()) {
    throw InputError("only some of the file's pieces have a velocity");
  }
  return points;
}

std::vector<std::string> read_pvtu_sources(std::string bytes) {
  const VtuFile file(std::move(bytes), "PUnstructuredGrid");
  std::vector<std::string> sources;
  for (const Element piece : file.pieces()) sources.emplace_back(attribute(piece, "Source"));
  if (sources.empty()) throw InputError("the file is damaged: it has no pieces");
  return sources;
}

Frame read_vtu_frame(std::string bytes) {
  VtuFile file(std::move(bytes));
  const std::vector<Element> pieces = file.pieces();
  if (pieces.size() != 1) throw InputError("is not as a run writes it: it must have one piece");
  const std::uint64_t count = whole_attribute(pieces[0], "NumberOfPoints");
  if (count > std::numeric_limits<std::uint32_t>::max())
    throw InputError("the file is damaged: it has too many points");
  const Element fields = pieces[0].child("PointData");
  Frame frame;
  const auto read_field = [&](const FieldInfo& field, auto& values) {
    const Element section = field.key == ParticleField::positions ? pieces[0].child("Points") : fields;
    const Element array = section.find_child_by_attribute("DataArray", "Name", std::string(field.name).c_str());
    if (field.key == ParticleField::ids && attribute(array, "type", "") == VTK_TYPE<std::uint64_t>) {
      file.copy(array, field.name, count, frame.wide_ids);
      return add_narrow_ids(frame);
    }
    if (!array.empty() || !field.is_optional) file.copy(array, field.name, count, values);
  };
  for_each_built_in_field(read_field, frame);
  for (const Element array : fields.children("DataArray")) {
    const std::string name(attribute(array, "Name"));
    if (is_reserved_field_name(name) || attribute(array, "type") != VTK_TYPE<float> ||
        attribute(array, "NumberOfComponents", "1") != "1" || attribute(array, "format", "ascii") == "ascii") {
      continue;
    }
    frame.scalars.push_back({.name = name, .values = {}});
    file.copy(array, name, count, frame.scalars.back().values);
  }
  return frame;
}

}  // namespace octosph::formats
