octosph_test(scene
  SOURCES csv_reader_test.cpp import_test.cpp motion_file_test.cpp moving_parts_test.cpp scene_test.cpp refusal_test.cpp
  LINK octosph_import)
