octosph_library(sph SOURCES effort.cpp seal.cpp solver.cpp step_control.cpp surface_tension_force.cpp LINK octosph_tree)
