#include "scene/input_file.h"

#include <fmt/format.h>

#include <fstream>
#include <system_error>

#include "core/host_memory.h"
#include "octosph/error.h"

namespace octosph {

std::string read_input_file(const std::filesystem::path& file) {
  std::error_code error;
  const auto size = std::filesystem::file_size(file, error);
  if (error) throw InputError("cannot be read: " + error.message());
  if (size == 0) throw InputError("the file is empty");
  if (size > host_memory_bytes() / 2) {
    throw InputError(
        fmt::format("the file is too large: {:.1f} GiB is over half of the memory", double(size) / 0x1p30));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError("cannot be read");
  }
  return bytes;
}

}  // namespace octosph
