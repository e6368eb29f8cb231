octosph_library(simulation
  SOURCES exact_lists.cpp exchange.cpp instability.cpp neighbor_search.cpp nozzles.cpp poor_fits.cpp probes.cpp
          renderer.cpp search_records.cpp setup.cpp simulation.cpp snapshot.cpp surface.cpp
  LINK octosph_backend octosph_render octosph_sph octosph_walls octosph_geometry octosph_scene)
