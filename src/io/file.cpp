#include "io/file.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>

#include "octosph/error.h"

namespace octosph {

namespace fs = std::filesystem;

void check_written(const fs::path& file, std::error_code error) {
  if (error) throw Error(fmt::format("{}: cannot be written: {}", file.string(), error.message()));
}

void check_written(const fs::path& file, const std::ostream& stream) {
  if (!stream) check_written(file, std::error_code(errno != 0 ? errno : EIO, std::generic_category()));
}

void write_partial_file(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  const fs::path partial = partial_name(file);
  std::error_code error;
  if (file.has_parent_path()) fs::create_directories(file.parent_path(), error);
  check_written(file.parent_path(), error);
  try {
    std::ofstream stream(partial, std::ios::binary);
    check_written(file, stream);
    write(stream);
    stream.close();
    check_written(file, stream);
  } catch (...) {
    fs::remove(partial, error);
    throw;
  }
}

void complete_file(const fs::path& file) {
  std::error_code error;
  std::error_code missing;
  fs::rename(partial_name(file), file, error);
  if (error) fs::remove(partial_name(file), missing);
  check_written(file, error);
}

void write_file(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  write_partial_file(file, write);
  complete_file(file);
}

void write_file(const fs::path& file, std::string_view contents) {
  write_file(file, [&](std::ostream& stream) { stream << contents; });
}

}  // namespace octosph
