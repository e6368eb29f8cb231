#include "scene/value.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "core/text.h"
#include "scene/names.h"
#include "scene/problem.h"

namespace octosph::scene {
namespace {

constexpr double LARGEST_EXACT_WHOLE = 0x1p53;

}  // namespace

Location Location::operator/(std::string_view name) const {
  return Location(*scene_, key_.empty() ? std::string(name) : (key_ + '.').append(name));
}

void Location::fail(std::string_view cause) const { throw scene_error(*scene_, key_, cause); }

void Location::require(bool holds, std::string_view cause) const {
  if (!holds) fail(cause);
}

void Location::require(bool holds, std::string_view part, std::string_view cause) const {
  if (!holds) (*this / part).fail(cause);
}

void Value::expect(bool holds, std::string_view what) const {
  if (holds) return;
  fail(fmt::format("must be {}, not {}", what, printable(json_->dump(-1, ' ', false, Json::error_handler_t::replace))));
}

std::optional<Value> Value::find(std::string_view name) const {
  expect_object();
  const auto found = json_->find(name);
  if (found == json_->end()) return std::nullopt;
  return Value(*this / name, *found);
}

Value Value::at(std::string_view name) const {
  if (auto value = find(name)) return *value;
  (*this / name).fail("is required but missing");
}

std::vector<std::pair<std::string, Value>> Value::members() const {
  expect_object();
  std::vector<std::pair<std::string, Value>> members;
  for (const auto& item : json_->items()) members.emplace_back(item.key(), Value(*this / item.key(), item.value()));
  return members;
}

std::vector<Value> Value::elements() const {
  expect(is_list(), "a list in [ ]");
  std::vector<Value> elements;
  for (const auto& element : *json_) elements.emplace_back(*this / elements.size(), element);
  return elements;
}

std::size_t Value::choice(std::span<const std::string_view> names) const {
  const auto word = as<std::string>();
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) fail(fmt::format("unknown value \"{}\"{}", word, suggestion(word, names)));
  return found - names.begin();
}

void Value::read(bool& target) const {
  expect(json_->is_boolean(), "true or false");
  target = json_->get<bool>();
}

void Value::read(int& target) const {
  const auto whole = as<std::uint64_t>();
  expect(whole <= std::uint64_t{std::numeric_limits<int>::max()}, "under 2147483648");
  target = int(whole);
}

void Value::read(std::uint64_t& target) const {
  if (!json_->is_number_unsigned()) {
    const double number = is_number() ? json_->get<double>() : -1;
    expect(number >= 0 && number == std::floor(number), "a whole number, 0 or more");
    expect(number <= LARGEST_EXACT_WHOLE, "under 2^64, and in plain digits if over 2^53");
  }
  target = json_->get<std::uint64_t>();
}

void Value::read(double& target) const {
  expect(is_number(), "a number");
  target = json_->get<double>();
}

void Value::read(std::string& target) const {
  expect(json_->is_string(), "text in quotes");
  target = json_->get<std::string>();
}

void Value::read(Vec3& target) const {
  if (scene().dimensions == 2 && is_list() && size() == 2) {
    const auto [x, y] = as<std::array<double, 2>>();
    target = {x, y, 0};
    return;
  }
  const auto [x, y, z] = numbers<3>("three numbers");
  target = {x, y, z};
}

void Value::read(Quaternion& target) const {
  const auto [w, x, y, z] = numbers<4>("four numbers: w, x, y and z");
  target = {w, x, y, z};
}

void Value::read(Interval& target) const {
  const auto [min, max] = as<std::array<double, 2>>();
  target = {min, max};
}

void Value::read(std::array<double, 2>& target) const { target = numbers<2>("two numbers"); }

}  // namespace octosph::scene
