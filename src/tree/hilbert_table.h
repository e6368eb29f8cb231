#pragma once

#include <span>

#include "core/shared.h"

namespace octosph {

/// What `hilbert_key` of tree/curve_keys.h looks up.
std::span<const uint> hilbert_table();

}  // namespace octosph
