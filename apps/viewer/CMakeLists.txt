octosph_library(viewer SOURCES live_run.cpp view.cpp window.cpp LINK octosph_io)
target_include_directories(octosph_viewer PUBLIC ${PROJECT_SOURCE_DIR}/apps)
