#include "checkpoint/archive.h"

#include <fmt/format.h>

#include "core/host_memory.h"

namespace octosph::checkpoint {

void Archive::text(std::string_view name, std::string& text) {
  if (!restores()) return put(name, std::as_bytes(std::span(text)));
  if (!skips(name)) text = section(name);
}

void Archive::require(bool is_possible, std::string_view name) {
  if (!is_possible) throw InputError(fmt::format("\"{}\" holds what is not possible in this scene", name));
}

bool Archive::is_sound(const Pose& pose) {
  return std::isfinite(octosph::length(pose.position)) && std::abs(octosph::length(pose.orientation) - 1) < 1e-3;
}

void Archive::doubles(std::string_view name, std::vector<double>& numbers) {
  const std::size_t count = numbers.size();
  records(name, numbers);
  if (!restores()) return;
  require(numbers.size() == count && std::ranges::none_of(numbers, [](double number) { return std::isnan(number); }),
          name);
}

std::span<std::byte> Archive::add_section(std::string_view name, std::size_t bytes) {
  std::string& added = (*target_)[std::string(name)];
  resize_in_huge_pages(added, bytes);
  return std::as_writable_bytes(std::span(added));
}

void Archive::put(std::string_view name, std::span<const std::byte> bytes) {
  std::ranges::copy(bytes, add_section(name, bytes.size()).begin());
}

const std::string& Archive::section(std::string_view name) const {
  const auto found = source_.find(name);
  if (found == source_.end()) throw InputError(fmt::format("lacks the section \"{}\"", name));
  return found->second;
}

std::size_t Archive::longest_section() const {
  std::size_t longest = 0;
  for (const auto& section : source_) longest = std::max(longest, section.second.size());
  return longest;
}

}  // namespace octosph::checkpoint
