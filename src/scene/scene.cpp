#include "scene/scene.h"

#include <fmt/format.h>

#include <utility>

#include "core/text.h"
#include "scene/description.h"
#include "scene/limits.h"
#include "scene/names.h"

namespace octosph::scene {
namespace {

/// Visits a value before its parts.
void walk(const Binding& value, const Location& location,
          const std::function<void(const Binding&, const Location&)>& visit) {
  visit(value, location);
  if (!value.for_each_part) return;
  value.for_each_part([&](std::string_view name, const Binding& part) { walk(part, location / name, visit); });
}

/// Another version has other keys, so its number is the most useful complaint.
void check_version(const Value& root) {
  const auto version = root.find("version");
  if (!version) (root / "version").fail(R"(is required but missing; add "version": 1)");
  version->require(version->as<int>() == SCENE_VERSION,
                   fmt::format("must be {}, the only scene format that this program reads", SCENE_VERSION));
}

/// Lets each vector in a schema have two numbers. Returns a schema that asks for the third, or null if there is none.
Json allow_planar_vectors(Json& schema) {
  Json spatial;
  const auto descend = [&](Json& part, const Json::json_pointer& place) {
    if (Json own = allow_planar_vectors(part); !own.is_null()) spatial[place] = std::move(own);
  };
  if (!schema.is_object()) return spatial;
  if (schema.value("minItems", 0) == 3 && schema["items"]["type"] == "number")
    spatial["minItems"] = std::exchange(schema["minItems"], 2);
  for (const char* key : {"items", "additionalProperties"}) {
    if (schema.contains(key)) descend(schema[key], Json::json_pointer() / key);
  }
  if (schema.contains("properties")) {
    for (const auto& [name, part] : schema["properties"].items())
      descend(part, Json::json_pointer("/properties") / name);
  }
  if (schema.contains("anyOf")) {
    for (Json& choice : schema["anyOf"]) descend(choice, Json::json_pointer("/allOf/-"));
  }
  return spatial;
}

}  // namespace

void check_values(Scene scene) {
  walk(bind_scene(scene), Location(scene), [](const Binding& value, const Location& location) {
    if (value.check) value.check(location);
  });
}

std::vector<SceneFile> files_of(Scene& scene) {
  std::map<std::string, std::vector<SceneFile>> by_list;
  walk(bind_scene(scene), Location(scene), [&](const Binding& value, const Location& location) {
    if (value.file.path == nullptr) return;
    const std::string& key = location.key();  // Such as `solids.2.mesh.file`.
    const std::string list = key.substr(0, key.find('.'));
    const std::string rest = key.substr(list.size() + 1);
    SceneFile& file = by_list[list].emplace_back(value.file);
    std::string extension = file.path->extension().string();
    if (lower_case(extension) == ".pvtu") extension = ".vtu";  // The copy has the pieces inside it.
    file.copy_name = fmt::format(fmt::runtime(file.copy_name), fmt::arg("owner", list.substr(0, list.size() - 1)),
                                 fmt::arg("index", rest.substr(0, rest.find('.'))), fmt::arg("extension", extension));
    if (list == "emitters") file.copy_name.insert(0, "emitter_");
  });
  // A shared file's copy is named for its first use. Run folders have it so: fluids, then sinks, then solids.
  std::vector<SceneFile> files;
  for (const auto& entry : by_list) files.insert(files.end(), entry.second.begin(), entry.second.end());
  return files;
}

std::string scene_schema() {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", "OctoSPH scene"},
              {"allowComments", true}};  // For Visual Studio Code.
  Scene defaults;
  schema.update(bind_scene(defaults).schema());
  Json spatial = allow_planar_vectors(schema);
  schema["if"] = Json::parse(R"({"properties": {"dimensions": {"const": 2}}, "required": ["dimensions"]})");
  schema["else"] = std::move(spatial);
  return schema.dump(2) + '\n';
}

}  // namespace octosph::scene

octosph::Scene octosph::Scene::parse(std::string_view text, const std::filesystem::path& source,
                                     const std::vector<std::string>& overrides) {
  Scene scene;
  scene.source = source;
  scene::Json document = scene::parse_document(scene, text);
  for (const std::string& assignment : overrides) scene::apply_override(scene, document, assignment);
  const scene::Value root(scene::Location(scene), document);
  scene::check_version(root);
  scene::bind_scene(scene).read(root);
  scene.validate();
  for (const scene::SceneFile& file : scene::files_of(scene)) {
    if (file.in_memory == nullptr) *file.path = source.parent_path() / *file.path;
  }
  return scene;
}

std::string octosph::Scene::to_json() const {
  Scene scene = *this;
  for (const scene::SceneFile& file : scene::files_of(scene)) {
    if (file.in_memory == nullptr) *file.path = file.path->lexically_proximate(source.parent_path());
  }
  const scene::Json json = scene::bind_scene(scene).write(scene::Effect::none);
  const auto text = [&](int indent) {
    return json.dump(indent, ' ', false, scene::Json::error_handler_t::replace) + '\n';
  };
  // Indentation alone must not make it too large to read back.
  std::string indented = text(2);
  return indented.size() > scene::MAX_SCENE_BYTES ? text(-1) : indented;
}
