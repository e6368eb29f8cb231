octosph_library(import
  SOURCES bodies.cpp emitters.cpp fluids.cpp load.cpp materials.cpp settings.cpp splishsplash.cpp
  LINK octosph_models)
octosph_optimise_lightly(octosph_import)
target_link_libraries(octosph_import PRIVATE nlohmann_json::nlohmann_json)
