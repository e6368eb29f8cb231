#include "scene/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "scene/problem.h"

namespace octosph {
namespace {

using Json = nlohmann::ordered_json;

constexpr bool IGNORE_COMMENTS = true;
constexpr std::size_t LONGEST_SYNTAX_MESSAGE = 200;

/// Refuses what the parser would let by: repeated keys, and structure past the limits.
class Inspector final : public nlohmann::json_sax<Json> {
 public:
  /// `key` is where in the scene the text belongs.
  Inspector(const Scene& scene, std::string_view key, bool allows_repeats = false)
      : scene_(&scene), key_(key), allows_repeats_(allows_repeats) {}

  /// The syntax error in `text`, if it has one.
  std::optional<std::string> inspect(std::string_view text) {
    if (Json::sax_parse(text, this, Json::input_format_t::json, true, IGNORE_COMMENTS)) return std::nullopt;
    const std::string_view before = text.substr(0, error_position_ - 1);
    return fmt::format("line {}: not valid JSON: {}", 1 + std::ranges::count(before, '\n'), error_);
  }

  bool null() override { return element(); }
  bool boolean(bool /*value*/) override { return element(); }
  bool number_integer(number_integer_t /*value*/) override { return element(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return element(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return element(); }
  bool string(string_t& /*value*/) override { return element(); }
  bool binary(binary_t& /*value*/) override { return element(); }
  bool start_object(std::size_t /*size*/) override { return open(false); }
  bool start_array(std::size_t /*size*/) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    Level& level = levels_.back();
    level.current = name;
    if (!level.keys.insert(name).second && !allows_repeats_) fail("duplicate key: it appears twice");
    if (level.keys.size() > MAX_KEYS_PER_OBJECT) {
      fail(fmt::format("past the limit of {} keys in an object", MAX_KEYS_PER_OBJECT));
    }
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) override {
    // The message opens with the parser's own code and, for syntax, its place: "[code] place - cause".
    const std::string_view message = error.what();
    const std::size_t dash = message.find(" - ");
    error_ = message.substr(dash == std::string_view::npos ? message.find("] ") + 2 : dash + 3, LONGEST_SYNTAX_MESSAGE);
    std::ranges::replace_if(
        error_, [](unsigned char byte) { return byte > '~'; }, '?');  // It may quote part of a character.
    error_position_ = position;
    return false;
  }

 private:
  struct Level {
    bool is_list = false;
    std::size_t elements = 0;
    std::set<std::string> keys{};
    std::string current{};
  };

  bool element() {
    if (!levels_.empty() && levels_.back().is_list) levels_.back().current = std::to_string(levels_.back().elements++);
    return true;
  }

  bool open(bool is_list) {
    element();
    if (levels_.size() == MAX_NESTING) fail(fmt::format("nested deeper than the limit of {} levels", MAX_NESTING));
    levels_.push_back({is_list});
    return true;
  }

  bool close() {
    levels_.pop_back();
    return true;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    std::string key = key_;
    for (const Level& level : levels_) key += (key.empty() ? "" : ".") + level.current;
    throw scene_error(*scene_, key, cause);
  }

  const Scene* scene_;
  std::string key_;
  bool allows_repeats_;
  std::vector<Level> levels_;
  std::string error_;
  std::size_t error_position_ = 0;
};

/// The member or element `name`, made if it is missing. Index n adds to a list of n.
Json& descend(const Scene& scene, Json& parent, std::string_view name, std::string_view key) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), index);
  const bool is_index = error == std::errc() && end == name.data() + name.size();
  if (parent.is_array() || (parent.is_null() && is_index)) {
    if (!is_index || index > parent.size()) {
      throw scene_error(scene, key,
                        fmt::format("cannot be set: the scene lists {} there, from index 0", parent.size()));
    }
    return parent[index];
  }
  if (!parent.is_object() && !parent.is_null()) {
    throw scene_error(scene, key, fmt::format("cannot be set: a {} has no parts", parent.type_name()));
  }
  return parent[std::string(name)];
}

}  // namespace

Document::Document(const Scene& scene, std::string_view text, RepeatedKeys repeats) : scene_(&scene) {
  if (text.size() > MAX_SCENE_BYTES) {
    throw scene_error(scene, "", fmt::format("larger than the limit of {} MiB for a scene", MAX_SCENE_BYTES >> 20U));
  }
  if (const auto error = Inspector(scene, "", repeats != RepeatedKeys::refused).inspect(text))
    throw scene_error(scene, "", *error);
  json_ = std::make_unique<Json>(Json::parse(text, nullptr, true, IGNORE_COMMENTS));
}

Document::~Document() = default;

void Document::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string_view key = assignment.substr(0, equals);
  if (equals == std::string_view::npos || fmt::format(".{}.", key).find("..") != std::string::npos) {
    throw scene_error(*scene_, assignment, "an override must be KEY=VALUE, such as output.fps=10");
  }
  if (std::size_t(std::ranges::count(key, '.')) >= MAX_NESTING) {
    throw scene_error(*scene_, key, fmt::format("nested deeper than the limit of {} levels", MAX_NESTING));
  }
  Json* place = json_.get();
  for (std::size_t start = 0; start < key.size();) {
    const std::size_t end = std::min(key.find('.', start), key.size());
    place = &descend(*scene_, *place, key.substr(start, end - start), key.substr(0, end));
    start = end + 1;
  }
  const std::string_view text = assignment.substr(equals + 1);
  const bool is_json = !Inspector(*scene_, key).inspect(text);
  *place = is_json ? Json::parse(text, nullptr, true, IGNORE_COMMENTS) : Json(std::string(text));
}

}  // namespace octosph
