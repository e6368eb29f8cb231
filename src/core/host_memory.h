#pragma once

#include <cstddef>
#include <cstdint>

namespace octosph {

/// The machine's physical memory, or less where a container, a batch job or `ulimit` allows the process less.
std::uint64_t host_memory_bytes();

/// Asks for large pages, where the system has them. They spare a sweep over a big array most of its address lookups.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// Fresh memory costs a fault for each page, which with small pages takes longer than filling it.
template <class Values>
void reserve_in_huge_pages(Values& values, std::size_t count) {
  values.reserve(count);
  prefer_huge_pages(values.data(), count * sizeof(typename Values::value_type));
}

template <class Values>
void resize_in_huge_pages(Values& values, std::size_t count) {
  reserve_in_huge_pages(values, count);
  values.resize(count);
}

}  // namespace octosph
