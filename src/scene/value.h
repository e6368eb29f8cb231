#pragma once

#include <array>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "octosph/scene.h"

namespace octosph {

/// A place in a scene's JSON. Reading it as what it is not throws an InputError that names the place.
class Value {
 public:
  /// `scene` gives errors their file name. It and `json` must outlive the value.
  Value(const Scene& scene, const nlohmann::ordered_json& json, std::string key = {})
      : scene_(&scene), json_(&json), key_(std::move(key)) {}

  [[noreturn]] void fail(std::string_view cause) const;

  /// Fails with "must be `what`" and the value, unless it `holds`.
  void expect(bool holds, std::string_view what) const;

  /// Requires an object with no keys but the `known`.
  void expect_keys(const std::vector<std::string_view>& known) const;

  [[nodiscard]] std::optional<Value> find(std::string_view name) const;
  [[nodiscard]] Value at(std::string_view name) const;

  /// Which of these keys the object has. It must have exactly one.
  [[nodiscard]] std::size_t one_of(std::span<const std::string_view> names) const;

  [[nodiscard]] std::vector<std::pair<std::string, Value>> members() const;

  /// The elements of the list under `name`; none if it is absent.
  [[nodiscard]] std::vector<Value> list(std::string_view name) const;

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_object() const;

  /// Of a list.
  [[nodiscard]] std::size_t size() const;

  /// The index of this text among `names`.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;

  void read(bool& target) const;
  void read(int& target) const;
  void read(std::uint64_t& target) const;
  void read(double& target) const;
  void read(std::string& target) const;
  void read(Vec3& target) const;
  void read(Interval& target) const;
  void read(std::array<double, 2>& target) const;
  void read(Quaternion& target) const;

  template <class T>
  void read(std::optional<T>& target) const {
    read(target.emplace());
  }

  template <class T>
  [[nodiscard]] T as() const {
    T result{};
    read(result);
    return result;
  }

  /// Leaves `target` as it is if the key is absent.
  template <class T>
  void read_optional(std::string_view name, T& target) const {
    if (const auto value = find(name)) value->read(target);
  }

 private:
  void expect_object() const;
  [[nodiscard]] bool is_numbers(std::size_t count) const;
  [[nodiscard]] std::string key_of(std::string_view name) const;

  const Scene* scene_;
  const nlohmann::ordered_json* json_;
  std::string key_;
};

}  // namespace octosph
