find_package(PNG REQUIRED)

octosph_test(render SOURCES framing_test.cpp motion_test.cpp particle_renderer_test.cpp LINK octosph_render PNG::PNG)
