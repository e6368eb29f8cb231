#pragma once

#include "core/device.h"

namespace octosph {

/// Device::sort_pairs, on the CPU.
void radix_sort(int threads, Buffer<uint>& keys, Buffer<uint>& values, Buffer<uint>& spare_keys,
                Buffer<uint>& spare_values, uint count, int bits);

}  // namespace octosph
