#include "formats/pvtu.h"

#include <fmt/format.h>

#include <sstream>

#include "core/fields.h"
#include "core/input_file.h"
#include "core/text.h"
#include "formats/vtu.h"

namespace octosph::formats {
namespace {

void append_piece(Frame& frame, const Frame& piece) {
  const auto append = [&](const FieldInfo& field, auto& all, const auto& more) {
    all.insert(all.end(), more.begin(), more.end());
    if (!all.empty() && all.size() != frame.size())
      throw InputError(fmt::format("only some of the pieces have the field \"{}\"", field.name));
  };
  if (!std::ranges::equal(frame.scalars, piece.scalars, {}, &ScalarField::name, &ScalarField::name))
    throw InputError("its fields are not those of the first piece");
  for_each_built_in_array(append, frame, piece);
  for (std::size_t i = 0; i < frame.scalars.size(); ++i)
    append({.name = frame.scalars[i].name}, frame.scalars[i].values, piece.scalars[i].values);
}

}  // namespace

bool is_pvtu(const std::filesystem::path& file) { return lower_case(file.extension().string()) == ".pvtu"; }

Frame read_pvtu_frame(const std::filesystem::path& file) {
  Frame frame;
  std::uint64_t size = 0;
  for (const std::string& source : read_pvtu_sources(read_input_file(file))) {
    concerning(path_of(source), [&] {
      std::string bytes = read_input_file(file.parent_path() / path_of(source));
      const bool is_first = size == 0;
      size += bytes.size();
      check_input_size(size);
      Frame piece = read_vtu_frame(std::move(bytes));
      if (!is_first) return append_piece(frame, piece);
      frame = std::move(piece);
    });
  }
  return frame;
}

std::string pvtu_as_vtu(const std::filesystem::path& file) {
  std::ostringstream stream;
  write_vtu(stream, read_pvtu_frame(file));
  return std::move(stream).str();
}

}  // namespace octosph::formats
