octosph_test(scene
  SOURCES acceleration_test.cpp
    csv_reader_test.cpp description_test.cpp identity_test.cpp import_test.cpp links_test.cpp motion_file_test.cpp
    moving_parts_test.cpp scene_test.cpp refusal_test.cpp
  LINK octosph_import nlohmann_json::nlohmann_json)
