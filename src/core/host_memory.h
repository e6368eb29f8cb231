#pragma once

#include <cstdint>

namespace octosph {

/// The machine's physical memory.
std::uint64_t host_memory_bytes();

}  // namespace octosph
