find_package(hwy REQUIRED)

octosph_library(backend
  SOURCES backends.cpp cpu/cpu_device.cpp cpu/pair_loops.cpp cpu/plain_loops.cpp cpu/radix_sort.cpp cpu/search.cpp
  LINK octosph_core hwy::hwy OpenMP::OpenMP_CXX)
# `real` wraps a vector in a struct, which rules out those of no fixed size. The other two would add only build time.
target_compile_definitions(octosph_backend PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3|HWY_AVX3_DL)")
target_compile_options(octosph_backend PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-ffp-contract=fast;-Wno-psabi>")
