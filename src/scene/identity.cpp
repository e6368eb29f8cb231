#include "scene/identity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/digest.h"
#include "octosph/error.h"
#include "scene/input_file.h"
#include "scene/points_table.h"
#include "scene/shape_source.h"

namespace octosph {
namespace {

using SceneJson = nlohmann::ordered_json;

constexpr std::size_t MOST_DIFFERENCES = 5;
constexpr std::size_t LONGEST_SHOWN = 80;
constexpr int DEEPEST_IDENTITY = 16;

// A run may resume with these changed.
constexpr auto FREE_KEYS =
    std::to_array<std::string_view>({"duration", "output.video", "output.checkpoints", "output.checkpoint_interval"});
constexpr auto OUTPUT_KEYS = std::to_array<std::string_view>({"output", "camera", "probes"});

std::string digest_of(std::string_view contents) {
  Digest digest;
  digest.add(contents);
  return "contents " + digest.text();
}

template <class AnyScene, class Visit>
void for_each_file(AnyScene& scene, const Visit& visit) {
  const auto visit_shapes = [&](auto& items) {
    for (auto& item : items) {
      if (auto* file = file_of(item.shape)) visit(*file);
    }
  };
  visit_shapes(scene.fluids);
  visit_shapes(scene.sinks);
  visit_shapes(scene.solids);
  for (auto& solid : scene.solids) {
    if (solid.motion && !solid.motion->file.empty()) visit(solid.motion->file);
  }
}

SceneJson parsed_identity(std::string_view text) {
  const auto is_shallow = [](int depth, SceneJson::parse_event_t /*event*/, SceneJson& /*value*/) {
    if (depth > DEEPEST_IDENTITY) throw InputError("the earlier scene is nested too deeply");
    return true;
  };
  SceneJson json = SceneJson::parse(text, is_shallow, false);
  if (!json.is_object()) throw InputError("the earlier scene cannot be read");
  return json;
}

class Differences {
 public:
  explicit Differences(Compared compared) : compared_(compared) {}

  void find(const std::string& key, const SceneJson& earlier, const SceneJson& now) {
    if (is_free(key) || found.size() == MOST_DIFFERENCES) return;
    const std::string prefix = key.empty() ? "" : key + '.';
    if (earlier.is_object() && now.is_object()) {
      for (const auto& entry : earlier.items()) find(prefix + entry.key(), entry.value(), part(now, entry.key()));
      for (const auto& entry : now.items()) {
        if (!earlier.contains(entry.key())) find(prefix + entry.key(), none_, entry.value());
      }
      // A particle's material is a place in this list.
      if (key == "materials" && found.empty() && names_in(earlier) != names_in(now)) {
        found.emplace_back("materials are in another order");
      }
    } else if (lists_objects(earlier, now) && earlier.size() != now.size()) {
      found.push_back(fmt::format("the number of {} was {} and is now {}", key, earlier.size(), now.size()));
    } else if (lists_objects(earlier, now)) {
      for (std::size_t i = 0; i < now.size(); ++i) find(prefix + std::to_string(i), earlier[i], now[i]);
    } else if (earlier != now) {
      found.push_back(fmt::format("{} was {} and is now {}", key, shown(earlier), shown(now)));
    }
  }

  std::vector<std::string> found;

 private:
  [[nodiscard]] bool is_free(std::string_view key) const {
    if (std::ranges::count(FREE_KEYS, key) > 0) return true;
    return compared_ == Compared::motion && (std::ranges::count(OUTPUT_KEYS, key) > 0 || key.ends_with(".absorption"));
  }

  [[nodiscard]] const SceneJson& part(const SceneJson& object, const std::string& name) const {
    return object.contains(name) ? object[name] : none_;
  }

  static std::vector<std::string> names_in(const SceneJson& object) {
    std::vector<std::string> names;
    for (const auto& entry : object.items()) names.push_back(entry.key());
    return names;
  }

  static bool lists_objects(const SceneJson& a, const SceneJson& b) {
    return a.is_array() && b.is_array() && ((!a.empty() && a[0].is_object()) || (!b.empty() && b[0].is_object()));
  }

  static std::string shown(const SceneJson& value) {
    const std::string text = value.is_null() ? "absent" : value.dump(-1, ' ', true);
    return text.size() > LONGEST_SHOWN ? text.substr(0, LONGEST_SHOWN) + "..." : text;
  }

  Compared compared_;
  SceneJson none_;
};

}  // namespace

FileDigests digests_of_files(const Scene& scene) {
  FileDigests digests;
  for_each_file(scene, [&](const std::filesystem::path& file) {
    if (!digests.contains(file)) digests[file] = digest_of(read_input_file(file));
  });
  return digests;
}

std::string identity_of(Scene scene, const FileDigests& digests) {
  scene.source.clear();
  for_each_file(scene, [&](std::filesystem::path& file) { file = digests.at(file); });
  for (Fluid& fluid : scene.fluids) {
    auto* points = std::get_if<Points>(&fluid.shape.geometry);
    if (points == nullptr || !points->file.empty()) continue;
    std::ostringstream table;
    write_points_table(table, *points);
    *points = {digest_of(table.view())};
  }
  return scene.to_json();
}

void check_same_scene(std::string_view earlier, std::string_view now, Compared compared) {
  Differences differences(compared);
  differences.find("", parsed_identity(earlier), parsed_identity(now));
  if (differences.found.empty()) return;
  throw InputError(fmt::format("the scene has changed: {}", fmt::join(differences.found, "; ")));
}

}  // namespace octosph
