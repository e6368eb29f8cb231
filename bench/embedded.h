// Files that are built into the program, so that it runs without a checkout.
#pragma once

#include <string_view>

namespace octosph::embedded {

extern const std::string_view SPEED_DAM_BREAK;
extern const std::string_view MARIN;
extern const std::string_view DEMO;
extern const std::string_view PYTHON_NEIGHBORS_SCRIPT;
extern const std::string_view SPLASHSURF_SCRIPT;
extern const std::string_view SPLISHSPLASH_SCRIPT;

}  // namespace octosph::embedded
