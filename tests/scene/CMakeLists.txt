octosph_test(scene SOURCES csv_reader_test.cpp scene_test.cpp refusal_test.cpp LINK octosph_scene)
