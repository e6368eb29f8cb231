// The ways in which a VTK XML file stores the numbers of an array.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "octosph/vec3.h"

namespace octosph::formats {

struct VtuArray {
  enum class Encoding { ascii, base64, raw };

  std::string_view data;  ///< From the array's start. Binary data may run on past its end.
  Encoding encoding = Encoding::ascii;
  std::string_view type;     ///< Such as "Float32".
  bool wide_header = false;  ///< Sizes have 64 bits, not 32.
  bool compressed = false;   ///< With zlib.
};

/// VTK's name for the numbers of a field.
template <class Number>
constexpr std::string_view VTK_TYPE = std::is_same_v<Number, std::uint32_t>   ? "UInt32"
                                      : std::is_same_v<Number, std::uint64_t> ? "UInt64"
                                      : std::is_same_v<Number, float>         ? "Float32"
                                                                              : "Float64";

/// Sets `bytes` to the contents of an array that is not ASCII, which must come to `size`, and returns how much of its
/// `data` held them. Throws InputError with the cause alone.
std::size_t read_binary(const VtuArray& array, std::uint64_t size, std::string& bytes);

/// Appends the array's `count` vectors, and returns how much of its `data` held them. Memory is taken only as data
/// turns up, whatever the headers promise. Throws InputError with the cause alone.
std::size_t append_vectors(const VtuArray& array, std::uint64_t count, std::vector<Vec3>& vectors);

}  // namespace octosph::formats
