#pragma once

#include <cstddef>
#include <cstdint>

namespace octosph {

/// The machine's physical memory.
std::uint64_t host_memory_bytes();

/// Asks for large pages, where the system has them. They spare a sweep over a big array most of its address lookups.
void prefer_huge_pages(void* memory, std::size_t bytes);

}  // namespace octosph
