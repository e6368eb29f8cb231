#include "prototype.h"

#include <fmt/format.h>

#include "command.h"
#include "octosph/error.h"

namespace octosph {
namespace {

std::size_t last_place_of(const std::string& text, const std::string& words) {
  const std::size_t place = text.rfind(words);
  if (place == std::string::npos) throw Error(fmt::format("the prototype printed no \"{}\":\n{}", words, text));
  return place;
}

double number_after(const std::string& text, const std::string& words) {
  return std::stod(text.substr(last_place_of(text, words) + words.size()));
}

}  // namespace

double Prototype::grid_cost() const {
  const std::string report = output_of(quoted_word((folder_ / "search_bench").string()));
  const std::size_t start = last_place_of(report, "grid   turned");
  const std::string line = report.substr(start, report.find('\n', start) - start);
  return 1e-3 * (number_after(line, "build ") + number_after(line, "find ")) / number_after(line, " n ");
}

}  // namespace octosph
