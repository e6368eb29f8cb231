octosph_library(sph SOURCES solver.cpp step_control.cpp LINK octosph_tree)
