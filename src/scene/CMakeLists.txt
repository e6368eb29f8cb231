octosph_library(scene
  SOURCES csv_reader.cpp document.cpp input_file.cpp names.cpp read.cpp text.cpp validate.cpp value.cpp write.cpp
  LINK octosph_core)
target_link_libraries(octosph_scene PRIVATE nlohmann_json::nlohmann_json)
target_sources(octosph_scene PRIVATE nozzle.cpp)
