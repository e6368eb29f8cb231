#include "command.h"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "octosph/error.h"
#include "temporary_folder.h"

namespace octosph {

std::string output_of(const std::string& command) {
  const TemporaryFolder folder;
  const std::string file = (folder.path() / "output").string();
  const int status = std::system(fmt::format("{} >{} 2>&1", command, quoted_word(file)).c_str());
  std::ifstream stream(file);
  std::string output(std::istreambuf_iterator<char>(stream), {});
  if (status != 0) throw Error(fmt::format("{} failed:\n{}", command, output));
  return output;
}

std::string quoted_word(const std::string& text) {
  std::string word = "'";
  for (const char character : text) word += character == '\'' ? R"('\'')" : std::string(1, character);
  return word + "'";
}

}  // namespace octosph
