octosph_library(sph SOURCES effort.cpp seal.cpp solver.cpp step_control.cpp LINK octosph_tree)
