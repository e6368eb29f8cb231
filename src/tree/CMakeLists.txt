octosph_library(tree SOURCES octree.cpp LINK octosph_core)
