#include "formats/scene_files.h"

#include <fmt/format.h>

#include <fstream>
#include <string>

#include "core/input_file.h"
#include "formats/mesh/gltf_file.h"
#include "formats/mesh_files.h"
#include "formats/mesh_sequence.h"
#include "formats/pvtu.h"
#include "scene/scene.h"

namespace octosph::formats {
namespace {

constexpr std::size_t COPIED_AT_ONCE = 1 << 20;

std::string standalone_bytes(const std::filesystem::path& file) {
  return concerning(file, [&] {
    if (is_pvtu(file)) return pvtu_as_vtu(file);
    return is_gltf(file) ? with_gltf_errors([&] { return GltfFile(file).standalone_bytes(); }) : read_input_file(file);
  });
}

std::string digest_of_sequence(const std::filesystem::path& pattern) {
  std::string digests;
  for (const auto& file : concerning(pattern, [&] { return numbered_files(pattern); }))
    digests += scene::digest_of(standalone_bytes(file));
  return scene::digest_of(digests);
}

}  // namespace

void write_standalone_copy(const std::filesystem::path& file, std::ostream& stream) {
  if (is_gltf(file) || is_pvtu(file)) {
    stream << standalone_bytes(file);
    return;
  }
  // Inserting `source.rdbuf()` would report no failure once a first byte is written.
  std::ifstream source(file, std::ios::binary);
  std::string block(COPIED_AT_ONCE, '\0');
  while (source && stream) {
    source.read(block.data(), std::streamsize(block.size()));
    stream.write(block.data(), source.gcount());
  }
  if (stream && !source.eof()) throw Error(fmt::format("{}: cannot be read", file.string()));
}

scene::FileDigests digests_of_files(Scene scene) {
  scene::FileDigests digests;
  for (const scene::SceneFile& file : scene::files_of(scene)) {
    if (file.in_memory != nullptr || digests.contains(*file.path)) continue;
    digests[*file.path] =
        file.is_sequence ? digest_of_sequence(*file.path) : scene::digest_of(standalone_bytes(*file.path));
  }
  return digests;
}

}  // namespace octosph::formats
