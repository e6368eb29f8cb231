octosph_library(core SOURCES coordinates.cpp file.cpp host_memory.cpp LINK fmt::fmt)
