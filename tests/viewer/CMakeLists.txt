octosph_test(viewer SOURCES kept_frames_test.cpp)
target_include_directories(viewer_test PRIVATE ${PROJECT_SOURCE_DIR}/apps)
