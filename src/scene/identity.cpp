#include "scene/identity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "core/digest.h"
#include "core/file.h"
#include "octosph/error.h"
#include "scene/input_file.h"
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

std::string digest_of_file(const std::filesystem::path& file) {
  Digest digest;
  digest.add(read_input_file(file));
  return "contents " + digest.text();
}

void put_digest_in(Shape& shape) {
  if (std::filesystem::path* file = file_of(shape)) {
    *file = digest_of_file(*file);
  } else if (auto* points = std::get_if<Points>(&shape.geometry)) {
    Digest digest;
    digest.add(as_characters(std::as_bytes(std::span(points->positions))));
    digest.add(as_characters(std::as_bytes(std::span(points->velocities))));
    *points = {"points " + digest.text()};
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

std::string identity_of(const Scene& scene) {
  Scene digested = scene;
  digested.source.clear();
  for (Fluid& fluid : digested.fluids) put_digest_in(fluid.shape);
  for (Sink& sink : digested.sinks) put_digest_in(sink.shape);
  for (Solid& solid : digested.solids) {
    put_digest_in(solid.shape);
    if (solid.motion && !solid.motion->file.empty()) solid.motion->file = digest_of_file(solid.motion->file);
  }
  return digested.to_json();
}

void check_same_scene(std::string_view earlier, std::string_view now, Compared compared) {
  Differences differences(compared);
  differences.find("", parsed_identity(earlier), parsed_identity(now));
  if (differences.found.empty()) return;
  throw InputError(fmt::format("the scene has changed: {}", fmt::join(differences.found, "; ")));
}

}  // namespace octosph
