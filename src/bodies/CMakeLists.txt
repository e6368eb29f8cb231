octosph_library(bodies
  SOURCES bodies.cpp flight.cpp mass.cpp mesh_moments.cpp path.cpp posed_scene.cpp
  LINK octosph_geometry)
