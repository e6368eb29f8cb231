// Houdini's classic geometry format, version 5, in which every number is big-endian.
#include <fmt/format.h>
#include <zlib.h>

#include <bit>
#include <cerrno>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/fields.h"
#include "core/input_file.h"
#include "core/text.h"
#include "formats/bytes.h"
#include "formats/particle_files.h"
#include "formats/velocity_field.h"
#include "octosph/error.h"
#include "scene/limits.h"
#include "scene/problem.h"

namespace octosph::formats {
namespace {

constexpr std::string_view BGEO_MAGIC = "BgeoV";
constexpr std::uint32_t BGEO_VERSION = 5;
constexpr std::size_t BGEO_WORD = 4;

enum class BgeoType : std::uint32_t { real = 0, whole = 1, index = 4, vector = 5 };

std::uint32_t word_in(std::string_view bytes) { return std::uint32_t(number_in_bytes(bytes, std::endian::big)); }

// zlib reads a plain file as it is.
class BgeoStream {
 public:
  explicit BgeoStream(const std::filesystem::path& file) : file_(gzopen(file.string().c_str(), "rb"), gzclose) {
    if (!file_) throw InputError("cannot be read: " + std::generic_category().message(errno));
  }

  /// The bytes last until the next call.
  std::string_view take(std::size_t size) {
    bytes_.resize(size);
    if (gzread(file_.get(), bytes_.data(), unsigned(size)) != int(size)) throw InputError("is cut short or damaged");
    taken_ += size;
    return bytes_;
  }

  std::uint32_t take_whole(std::size_t size = BGEO_WORD) { return word_in(take(size)); }

  /// Only the header has texts, and any number of them.
  std::string_view take_text() {
    if (taken_ > scene::MAX_BGEO_BYTES_BEFORE_POINTS) fail_on_excess(scene::MAX_BGEO_BYTES_BEFORE_POINTS, "before");
    return take(take_whole(2));
  }

  /// A gzipped file's checksum comes last.
  void check_the_rest() {
    bytes_.resize(std::size_t{1} << 16U);
    for (std::uint64_t rest = 0; gzread(file_.get(), bytes_.data(), unsigned(bytes_.size())) > 0;) {
      rest += bytes_.size();
      if (rest > scene::MAX_BGEO_BYTES_AFTER_POINTS) fail_on_excess(scene::MAX_BGEO_BYTES_AFTER_POINTS, "after");
    }
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status != Z_OK) throw InputError("is cut short or damaged");
  }

 private:
  [[noreturn]] static void fail_on_excess(std::uint64_t limit, std::string_view side) {
    throw InputError(
        fmt::format("is past the limit of {} MiB {} its points; save the points alone", limit >> 20U, side));
  }

  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
  std::string bytes_;
  std::uint64_t taken_ = 0;
};

struct BgeoRow {
  std::size_t words = 4;  // x, y, z and a weight come first.
  std::optional<std::size_t> velocity{};
  double velocity_per_unit = 1;
};

BgeoRow read_attributes(BgeoStream& stream, std::uint32_t count) {
  BgeoRow row;
  std::vector<PointField> fields;
  std::vector<std::size_t> starts;
  for (; count > 0; --count) {
    const std::string name(stream.take_text());
    const std::uint32_t size = stream.take_whole(2);
    // The upper half may say what a vector means.
    const auto type = BgeoType(stream.take_whole() & 0xffffU);
    const bool is_real = type == BgeoType::real || type == BgeoType::vector;
    if (type == BgeoType::index) {
      for (std::uint32_t texts = stream.take_whole(); texts > 0; --texts) stream.take_text();
    } else if (is_real || type == BgeoType::whole) {
      stream.take(size * BGEO_WORD);  // Its default.
    } else {
      throw InputError(fmt::format("the attribute {} is of a type that cannot be read; delete it", excerpt(name)));
    }
    if (is_real) {
      fields.push_back({name, size});
      starts.push_back(row.words);
    }
    row.words += size;
    if (size == 0 || row.words > scene::MAX_BGEO_WORDS_A_POINT) {
      throw InputError(fmt::format("is damaged, or has over {} numbers for each point", scene::MAX_BGEO_WORDS_A_POINT));
    }
  }
  // Houdini knows a velocity as `v`, and SPlisHSPlasH as `velocity`, so a file for both has both.
  const auto is_named = [](std::string_view name) {
    return [name](const PointField& field) { return field.name == name && field.components == 3; };
  };
  if (const auto copy = std::ranges::find_if(fields, is_named("v"));
      copy != fields.end() && std::ranges::any_of(fields, is_named("velocity"))) {
    copy->name.clear();
  }
  if (const std::optional<VelocityField> velocity = find_velocity_field(fields)) {
    row.velocity = starts[velocity->index];
    row.velocity_per_unit = velocity->per_unit;
  }
  return row;
}

Vec3 bgeo_vector(std::string_view row, std::size_t word, std::uint32_t point) {
  Vec3 vector;
  for (int axis = 0; axis < 3; ++axis) {
    vector[axis] = std::bit_cast<float>(word_in(row.substr((word + axis) * BGEO_WORD, BGEO_WORD)));
  }
  if (!(length(vector) <= scene::LARGEST_NUMBER))
    throw InputError(fmt::format("point {} is not finite, or too large", point));
  return vector;
}

/// Calls `visit(name, array)` for the fields that follow a point's position.
template <class Visit>
void for_each_attribute(const Frame& frame, const Visit& visit) {
  for_each_written_field(frame, [&](const FieldInfo& field, const auto& values) {
    // Houdini knows a velocity as `v`, and SPlisHSPlasH's tools as `velocity`.
    if (field.key == ParticleField::velocities) visit("v", values);
    if (field.key != ParticleField::positions) visit(field.name, values);
  });
}

void append_word(fmt::memory_buffer& bytes, std::uint32_t whole) { append_big_endian(bytes, whole); }
// The format has no wider integer.
void append_word(fmt::memory_buffer& bytes, std::uint64_t id) { append_word(bytes, std::uint32_t(id)); }
void append_word(fmt::memory_buffer& bytes, double real) {
  append_big_endian(bytes, std::bit_cast<std::uint32_t>(float(real)));
}

void write_bgeo_header(std::ostream& stream, const Frame& frame, std::size_t points) {
  fmt::memory_buffer attributes;
  std::size_t count = 0;
  const auto declare = [&]<class Array>(std::string_view name, const Array& /*values*/) {
    constexpr int size = COMPONENTS_IN<Array>;
    constexpr BgeoType real_type = size > 1 ? BgeoType::vector : BgeoType::real;
    append_big_endian(attributes, name.size(), 2);
    attributes.append(name);
    append_big_endian(attributes, size, 2);
    append_big_endian(attributes, std::size_t(std::is_integral_v<NumberIn<Array>> ? BgeoType::whole : real_type));
    for (int part = 0; part < size; ++part) append_big_endian(attributes, 0);  // Its default.
    ++count;
  };
  for_each_attribute(frame, declare);
  declare("pscale", std::vector<float>{});
  fmt::memory_buffer counts;
  // The zeros count primitives, groups, and the attributes of what is not a point.
  for (const std::size_t number : std::array<std::size_t, 9>{BGEO_VERSION, points, 0, 0, 0, count}) {
    append_big_endian(counts, number);
  }
  stream << BGEO_MAGIC << fmt::to_string(counts) << fmt::to_string(attributes);
}

void write_bgeo_points(std::ostream& stream, const Frame& frame, double spacing) {
  write_rows(stream, frame.size(), [&](fmt::memory_buffer& bytes, std::size_t i) {
    for (int axis = 0; axis < 3; ++axis) append_word(bytes, frame.positions[i][axis]);
    append_word(bytes, 1.0);
    for_each_attribute(frame, [&]<class Array>(std::string_view /*name*/, const Array& values) {
      for (int part = 0; part < COMPONENTS_IN<Array>; ++part) append_word(bytes, component(values[i], part));
    });
    append_word(bytes, spacing / 2);
  });
}

}  // namespace

void write_bgeo_pieces(std::ostream& stream, const FrameInPieces& frame, double spacing) {
  if (frame.particles > std::uint64_t{std::numeric_limits<std::int32_t>::max()})
    throw Error(fmt::format(R"(a bgeo file cannot hold {} particles; write "vtu" instead)", frame.particles));
  bool has_header = false;
  frame.for_each_piece([&](const Frame& piece) {
    if (!std::exchange(has_header, true)) write_bgeo_header(stream, piece, frame.particles);
    write_bgeo_points(stream, piece, spacing);
  });
  stream.write("\0\xff", 2);  // The extra section begins and ends.
}

Points read_bgeo_points(const std::filesystem::path& file, std::uint64_t limit) {
  input_file_size(file);  // Opening a pipe would wait for ever.
  BgeoStream stream(file);
  if (stream.take(BGEO_MAGIC.size()) != BGEO_MAGIC || stream.take_whole() != BGEO_VERSION) {
    throw InputError("is not a classic bgeo file of version 5; from Houdini, save it as .bhclassic");
  }
  const std::uint32_t count = stream.take_whole();
  if (count > limit) {
    throw InputError(fmt::format("the file has too many points: memory holds at most {} particles", limit));
  }
  stream.take(3 * BGEO_WORD);  // The numbers of primitives and groups, which follow the points.
  const std::uint32_t attributes = stream.take_whole();
  stream.take(3 * BGEO_WORD);  // Those of their attributes.
  const BgeoRow layout = read_attributes(stream, attributes);
  check_input_size(std::uint64_t{count} * layout.words * BGEO_WORD);

  Points points;
  for (std::uint32_t point = 0; point < count; ++point) {
    const std::string_view row = stream.take(layout.words * BGEO_WORD);
    points.positions.push_back(bgeo_vector(row, 0, point));
    if (layout.velocity)
      points.velocities.push_back(bgeo_vector(row, *layout.velocity, point) / layout.velocity_per_unit);
  }
  stream.check_the_rest();
  return points;
}

}  // namespace octosph::formats
