octosph_library(core SOURCES coordinates.cpp host_memory.cpp LINK fmt::fmt)
