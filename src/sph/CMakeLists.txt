octosph_library(sph
  SOURCES
    effort.cpp emitters.cpp foam.cpp gauges.cpp implicit_viscosity.cpp moving_solids.cpp seal.cpp solver.cpp
    solver_state.cpp step_control.cpp surface_tension_force.cpp touches.cpp watchdog.cpp workspace.cpp
  LINK octosph_tree octosph_bodies octosph_walls octosph_scene)
