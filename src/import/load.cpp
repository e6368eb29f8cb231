#include "import/load.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "import/splishsplash.h"
#include "octosph/error.h"
#include "scene/limits.h"

namespace octosph {

std::string read_scene_file(const std::filesystem::path& file) {
  std::string text(MAX_SCENE_BYTES + 1, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(text.data(), std::streamsize(text.size()));
  if (!stream.is_open() || stream.bad()) {
    throw InputError(fmt::format("{}: cannot be read: {}", file.string(), std::generic_category().message(errno)));
  }
  text.resize(std::size_t(stream.gcount()));
  return text;
}

Scene ImportedScene::to_scene(const std::filesystem::path& source, const std::vector<std::string>& overrides) const {
  std::string text;
  try {
    text = json.dump();
  } catch (const nlohmann::json::type_error&) {
    throw InputError(fmt::format("{}: cannot be imported, as a file's name is not UTF-8; rename it", source.string()));
  }
  Scene scene = Scene::parse(text, source, overrides);
  for (Fluid& fluid : scene.fluids) {
    auto* given = std::get_if<Points>(&fluid.shape.geometry);
    if (given == nullptr) continue;
    if (const auto made = points.find(given->file); made != points.end()) *given = made->second;
  }
  for (const std::string& note : notes) scene.import_notes.push_back(fmt::format("import: {}", note));
  return scene;
}

Scene parse_any_scene(std::string_view text, const std::filesystem::path& source,
                      const std::vector<std::string>& overrides) {
  if (const auto imported = import_splishsplash(text, source, source)) return imported->to_scene(source, overrides);
  return Scene::parse(text, source, overrides);
}

Scene Scene::load(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  return parse_any_scene(read_scene_file(file), file, overrides);
}

}  // namespace octosph
