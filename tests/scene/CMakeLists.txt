octosph_test(scene SOURCES scene_test.cpp refusal_test.cpp LINK octosph_scene)
