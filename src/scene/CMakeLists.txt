octosph_library(scene SOURCES document.cpp names.cpp read.cpp validate.cpp value.cpp write.cpp LINK octosph_core)
target_link_libraries(octosph_scene PRIVATE nlohmann_json::nlohmann_json)
