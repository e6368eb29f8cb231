// Most changes to a byte only break JSON's syntax. So every other change swaps a whole value for an awkward one.
#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <string_view>

namespace {

constexpr auto AWKWARD_VALUES = std::to_array<std::string_view>({"0",
                                                                 "-0.0",
                                                                 "1",
                                                                 "2",
                                                                 "3",
                                                                 "4",
                                                                 "5",
                                                                 "6",
                                                                 "7",
                                                                 "-1",
                                                                 "0.5",
                                                                 "0.999999",
                                                                 "90",
                                                                 "180",
                                                                 "1e4",
                                                                 "1e-12",
                                                                 "1e-13",
                                                                 "5e-324",
                                                                 "1e12",
                                                                 "-1e12",
                                                                 "1e39",
                                                                 "1e308",
                                                                 "2147483648",
                                                                 "18446744073709551615",
                                                                 "null",
                                                                 "true",
                                                                 "false",
                                                                 "[]",
                                                                 "{}",
                                                                 "[{}]",
                                                                 "[null]",
                                                                 "[0,0,0]",
                                                                 "[1e12,1e12,1e12]",
                                                                 "[1e-12,1e-12,1e-12]",
                                                                 R"("")",
                                                                 R"("water")",
                                                                 R"("..")",
                                                                 R"("a.b")",
                                                                 R"("\u0000")"});

/// Of the value that `text` starts with. A bracket or comma within quotes misleads it, which does no harm.
std::size_t value_size(std::string_view text) {
  int depth = 0;
  const auto ends_value = [&](char letter) {
    if (letter == '[' || letter == '{') ++depth;
    return letter == ']' || letter == '}' ? --depth < 0 : letter == ',' && depth == 0;
  };
  return std::ranges::find_if(text, ends_value) - text.begin();
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t capacity);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t capacity, unsigned seed) {
  std::minstd_rand random(seed);
  std::string text(data, size);
  const std::size_t mark = text.find_first_of(random() % 4 == 0 ? "[" : ":", random() % (size + 1));
  if (mark == std::string::npos || random() % 2 == 0) return LLVMFuzzerMutate(data, size, capacity);
  text.replace(mark + 1, value_size(std::string_view(text).substr(mark + 1)),
               AWKWARD_VALUES[random() % AWKWARD_VALUES.size()]);
  return text.copy(data, capacity);
}
