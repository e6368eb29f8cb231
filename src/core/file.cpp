#include "core/file.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <fstream>

#include "octosph/error.h"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace octosph {

namespace fs = std::filesystem;

namespace {

std::error_code synced(const fs::path& file) {
#ifdef _WIN32
  const int handle = _wopen(file.c_str(), _O_RDWR);
  const bool is_done = handle >= 0 && _commit(handle) == 0;
#else
  const int handle = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const bool is_done = handle >= 0 && fsync(handle) == 0;
#endif
  const std::error_code error(is_done ? 0 : errno, std::generic_category());
  if (handle >= 0) close(handle);
  return error;
}

}  // namespace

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

void write_file_durably(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  write_partial_file(file, write);
  sync_file(partial_name(file));
  complete_file(file);
  // For the new name. Windows and some file systems cannot sync a folder.
  static_cast<void>(synced(fs::absolute(file).parent_path()));
}

void remove_file(const fs::path& file) {
  std::error_code error;
  fs::remove(file, error);
  check_written(file, error);
}

void sync_file(const fs::path& file) { check_written(file, synced(file)); }

void write_file(const fs::path& file, std::string_view contents) {
  write_file(file, [&](std::ostream& stream) { stream << contents; });
}

}  // namespace octosph
