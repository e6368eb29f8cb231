octosph_library(sph LINK octosph_domain octosph_bodies OpenMP::OpenMP_CXX)
octosph_passes(sph NAMESPACE octosph::sph)
# Particles::run completes a pass, so callers name only some of its members.
target_compile_options(octosph_sph PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-missing-field-initializers>)
