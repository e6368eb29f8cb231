octosph_library(checkpoint SOURCES carrier.cpp checkpoint.cpp LINK octosph_core)
target_link_libraries(octosph_checkpoint PRIVATE ZLIB::ZLIB)
