octosph_library(scene
  SOURCES
    checks.cpp csv_reader.cpp document.cpp identity.cpp input_file.cpp json_places.cpp motion_columns.cpp motion_file.cpp
    names.cpp nozzle.cpp read.cpp read_shape.cpp read_solid.cpp text.cpp validate.cpp validate_emitter.cpp
    validate_shape.cpp validate_solid.cpp value.cpp write.cpp
  LINK octosph_core)
target_link_libraries(octosph_scene PRIVATE nlohmann_json::nlohmann_json)
