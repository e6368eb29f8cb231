octosph_library(core SOURCES coordinates.cpp LINK fmt::fmt)
