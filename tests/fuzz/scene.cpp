// The input is a scene, and then any overrides, each after a form feed.
#include "octosph/scene.h"

#include <vector>

#include "fuzz/fuzzer.h"

void octosph::fuzz(std::string_view input) {
  std::vector<std::string> overrides;
  for (std::size_t mark = input.rfind('\f'); mark != std::string_view::npos; mark = input.rfind('\f')) {
    overrides.emplace(overrides.begin(), input.substr(mark + 1));
    input = input.substr(0, mark);
  }
  const std::string written = Scene::parse(input, "fuzz.json", overrides).to_json();
  // An override may hold bytes that are not UTF-8, which are written as another character.
  if (!overrides.empty()) return;
  try {
    require(Scene::parse(written, "fuzz.json").to_json() == written, "a written scene reads back the same");
  } catch (const InputError& refusal) {
    throw std::logic_error(refusal.what());
  }
}
