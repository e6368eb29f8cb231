octosph_library(bodies
  SOURCES
    bodies.cpp broad_phase.cpp collider.cpp contact_solver.cpp contacts.cpp flight.cpp holding.cpp hollow.cpp mass.cpp
    mesh_moments.cpp narrow_phase.cpp nearest.cpp patch.cpp path.cpp posed_scene.cpp
  LINK octosph_checkpoint octosph_geometry octosph_walls)
